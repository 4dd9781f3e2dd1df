#include "budget.h"

#include <math.h>
#include <stdio.h>

#include "base/duration.h"
#include "base/nearest.h"

struct reader {
    struct tt_budget *budget;
    struct tt_yaml *yaml;
    struct cli_views *views;
    const struct cli_shared *defaults;
    struct tt_error *err;
};

typedef struct tt_yaml_node node;

/* Keys */

/* The words that may stand somewhere, joined by ", ". */
struct words {
    char text[640];
};

static void add_word(struct words *words, const char *word)
{
    size_t used = strlen(words->text);
    snprintf(words->text + used, sizeof words->text - used, "%s%s", used ? ", " : "", word);
    for (char *dash; (dash = strchr(words->text + used, '-'));)
        *dash = '_';
}

/* The place of a scalar among the words, or -1 after failing with the nearest of them. */
static int choose(const struct reader *reader, const node *scalar, const char *what,
                  const char *words)
{
    struct tt_nearest nearest = {.typed = tt_str_of(scalar->text)};
    struct tt_str rest = tt_str_of(words), word;
    for (int index = 0; tt_str_split(&rest, ',', &word); index++) {
        if (tt_str_equal(tt_str_trim(word), nearest.typed))
            return index;
        tt_nearest_consider(&nearest, tt_str_trim(word));
    }
    if (nearest.count)
        tt_yaml_fail(reader->yaml, scalar, "unknown %s '%s'; did you mean '%.*s'?", what,
                     scalar->text, TT_STR_ARGS(nearest.words[0]));
    else
        tt_yaml_fail(reader->yaml, scalar, "unknown %s '%s'; expected one of: %s", what,
                     scalar->text, words);
    return -1;
}

static bool list_members(const struct reader *reader, const node *mapping, const char *example,
                         tt_yaml_members *members)
{
    return (mapping->type != TT_YAML_MAPPING ||
            tt_yaml_list_members(reader->yaml, mapping, members)) &&
           (members->count || tt_yaml_fail(reader->yaml, mapping, "expected %s", example));
}

static bool has_text(const struct reader *reader, const node *key, const node *value)
{
    return *value->text ||
           tt_yaml_fail(reader->yaml, value,
                        "'%s' needs a value; quote one that starts with [, { or #", key->text);
}

static bool read_bool(const struct reader *reader, const node *value, bool *flag)
{
    int index = choose(reader, value, "value", "false, true, False, True, FALSE, TRUE");
    *flag = index % 2 == 1;
    return index >= 0;
}

/* Passes on an error of the option parser or of a pattern, with its place in the file. */
static bool fail_as(const struct reader *reader, const node *at, const struct tt_error *cause)
{
    return cause->code == TT_ERROR_MEMORY ? tt_fail_memory(reader->err)
                                          : tt_yaml_fail(reader->yaml, at, "%s", cause->message);
}

/* What a rule is about */

static bool read_exact_name(const struct reader *reader, const node *mapping, const char **name)
{
    tt_yaml_members members = {0};
    bool ok = list_members(reader, mapping, "{exact: NAME}", &members);
    for (size_t i = 0; ok && i < members.count; i++) {
        ok = choose(reader, members.items[i].key, "key", "exact") >= 0 &&
             has_text(reader, members.items[i].key, members.items[i].value);
        *name = members.items[i].value->text;
    }
    free(members.items);
    return ok;
}

static bool read_names(const struct reader *reader, struct tt_yaml_member member,
                       struct tt_rule *rule)
{
    const node *value = member.value;
    rule->name = value->text;
    if (value->type == TT_YAML_MAPPING ? !read_exact_name(reader, value, &rule->name)
                                       : !has_text(reader, member.key, value))
        return false;
    bool is_pattern = value->type == TT_YAML_SCALAR && tt_reads_as_pattern(tt_str_of(rule->name));
    const char *source = is_pattern ? cli_views_format(reader->views, "%.*s",
                                                       (int)strlen(rule->name) - 2, rule->name + 1)
                                    : rule->name;
    const char *index = cli_views_format(reader->views, "%s:%u:%u", reader->budget->path,
                                         (unsigned)value->line, (unsigned)value->column);
    rule->title = cli_views_format(reader->views, "%s: %s", member.key->text, rule->name);
    if (!source || !index || !rule->title)
        return tt_fail_memory(reader->err);
    rule->names = tt_pattern_new(index, source, !is_pattern, reader->err);
    return rule->names != NULL;
}

static bool read_entity(const struct reader *reader, struct tt_yaml_member member,
                        enum tt_entity_kind kind, struct tt_rule *rule)
{
    if (rule->title)
        return tt_yaml_fail(reader->yaml, member.key,
                            "this rule is about '%s' already; start another with a dash",
                            rule->title);
    rule->kind = kind;
    if (kind != TT_ENTITY_TRACE)
        return read_names(reader, member, rule);
    rule->title = tt_entity_kind_name(kind);
    return (!member.value->children.count &&
            tt_str_matches(tt_str_of(member.value->text), ",~,null")) ||
           tt_yaml_fail(reader->yaml, member.value,
                        "'trace' takes no value; indent the rule's other keys as far as it");
}

/* Selection */

static const struct cli_option *selection_option(size_t index)
{
    for (size_t i = 0; i < TT_COUNT(cli_view_groups); i++)
        for (const struct cli_option *at = cli_group_options(cli_view_groups[i]); at->name; at++)
            if (index-- == 0)
                return at;
    return NULL;
}

static bool set_option(const struct reader *reader, const struct cli_option *option,
                       const node *key, const node *value, struct cli_shared *shared)
{
    if (!has_text(reader, key, value))
        return false;
    char *word = cli_views_format(reader->views, "--%s=%s", option->name, value->text);
    struct cli_binding binding = {(const struct cli_option[]){*option, {0}}, shared};
    struct tt_error cause = {0};
    if (!word)
        return tt_fail_memory(reader->err);
    return cli_parse(&binding, 1, (char *[]){word, NULL}, &(tt_texts){0}, &cause) ||
           fail_as(reader, value, &cause);
}

static bool read_option(const struct reader *reader, const struct cli_option *option,
                        struct tt_yaml_member member, struct cli_shared *shared)
{
    const node *value = member.value;
    if (option->value == CLI_FLAG)
        return read_bool(reader, value, (bool *)((char *)shared + option->offset));
    if (option->value != CLI_TEXTS || value->type != TT_YAML_LIST)
        return set_option(reader, option, member.key, value, shared);
    for (size_t i = 0; i < value->children.count; i++)
        if (!set_option(reader, option, member.key, tt_yaml_child(reader->yaml, value, i), shared))
            return false;
    return true;
}

/* Limits */

static const char *parse_amount(struct tt_str text, bool is_time, struct tt_threshold *threshold)
{
    if (tt_str_ends_with(text, "%")) {
        threshold->unit = TT_THRESHOLD_FRACTION;
        bool ok = tt_parse_double(tt_str_trim((struct tt_str){text.ptr, text.len - 1}),
                                  &threshold->value) &&
                  isfinite(threshold->value) && threshold->value >= 0;
        threshold->value /= 100;
        return ok ? NULL : "expected a percentage such as 10% or 2.5%";
    }
    int64_t amount = 0;
    const char *problem = is_time ? tt_parse_duration(text, &amount).problem
                          : tt_parse_integer(text, &amount) && amount >= 0
                              ? NULL
                              : "expected a whole number, with no unit";
    threshold->unit = is_time ? TT_THRESHOLD_NS : TT_THRESHOLD_NUMBER;
    threshold->value = (double)amount;
    return problem;
}

/* A bare number may be of bytes or samples, which only the runs will tell. */
static bool means_time(const struct tt_filters *filters, struct tt_str amount)
{
    int64_t number;
    return filters->metric != TT_METRIC_SAMPLES &&
           !(tt_parse_integer(amount, &number) && number >= 0);
}

static const char *find_share_problem(const struct tt_threshold *threshold)
{
    const struct tt_rule *rule = threshold->rule;
    bool is_fraction = threshold->unit == TT_THRESHOLD_FRACTION;
    bool is_share = threshold->is_growth ? rule->compares_shares : is_fraction;
    if (is_share && !tt_has_share(rule->kind, threshold->measure))
        return "only a function's self and total, and gc, are shares of a run";
    if (is_share && !is_fraction)
        return "the growth of a share must be a percentage";
    if (is_fraction && !threshold->is_growth && threshold->value > 1)
        return "no share can pass 100%";
    return NULL;
}

static bool read_threshold(const struct reader *reader, struct tt_yaml_member member,
                           struct tt_threshold threshold)
{
    struct words words = {""};
    enum tt_measure measures[TT_MEASURES];
    for (enum tt_measure measure = 0, count = 0; measure < TT_MEASURES; measure++) {
        if (tt_entity_kind_has(threshold.rule->kind, measure)) {
            measures[count++] = measure;
            add_word(&words, tt_measure_name(measure));
        }
    }
    int index = choose(reader, member.key, "key", words.text);
    if (index < 0 || !has_text(reader, member.key, member.value))
        return false;
    threshold.measure = measures[index];
    threshold.line = member.key->line;
    threshold.column = member.key->column;

    const struct tt_filters *filters = reader->views->list.items[threshold.rule->view].filters;
    struct tt_str text = tt_str_trim(tt_str_of(member.value->text));
    bool is_time = !tt_measure_counts(threshold.measure) && means_time(filters, text);
    const char *problem = parse_amount(text, is_time, &threshold);
    problem = problem ? problem : find_share_problem(&threshold);
    if (problem)
        return tt_yaml_fail(reader->yaml, member.value, "%s: '%s': %s", member.key->text,
                            member.value->text, problem);
    return TT_PUSH(&reader->budget->thresholds, threshold) || tt_fail_memory(reader->err);
}

static bool read_thresholds(const struct reader *reader, const node *mapping,
                            struct tt_threshold threshold)
{
    tt_yaml_members members = {0};
    bool ok = !mapping || list_members(reader, mapping, "limits such as {total: 50ms}", &members);
    for (size_t i = 0; ok && i < members.count; i++)
        ok = read_threshold(reader, members.items[i], threshold);
    free(members.items);
    return ok;
}

/* Rules */

/* The first keys are the families that a rule can be about; the selection options come last. */
enum rule_key { MAX = TT_ENTITY_CALLER, MAX_GROWTH, LEVEL, OPTIONAL, SINGLE_RUN, SHARES, OPTIONS };

static struct words rule_keys(void)
{
    struct words words = {""};
    for (enum tt_entity_kind kind = 0; kind < TT_ENTITY_CALLER; kind++)
        add_word(&words, tt_entity_kind_name(kind));
    add_word(&words, "max, max_growth, level, optional, single_run, shares");
    for (size_t i = 0; selection_option(i); i++)
        add_word(&words, selection_option(i)->name);
    return words;
}

struct draft {
    struct tt_rule *rule;
    struct cli_shared shared;
    const node *max, *max_growth;
};

static bool read_rule_member(const struct reader *reader, struct tt_yaml_member member,
                             struct draft *draft)
{
    struct words keys = rule_keys();
    struct tt_rule *rule = draft->rule;
    int key = choose(reader, member.key, "key", keys.text);
    switch (key) {
    case -1:
        return false;
    case MAX:
        draft->max = member.value;
        return true;
    case MAX_GROWTH:
        draft->max_growth = member.value;
        return true;
    case LEVEL:
        rule->only_warns = choose(reader, member.value, "level", "fail, warn") == 1;
        return reader->err->code == TT_OK;
    case OPTIONAL:
        return read_bool(reader, member.value, &rule->is_optional);
    case SINGLE_RUN:
        return read_bool(reader, member.value, &rule->allows_single_run);
    case SHARES:
        return read_bool(reader, member.value, &rule->compares_shares);
    default:
        return key < MAX ? read_entity(reader, member, (enum tt_entity_kind)key, rule)
                         : read_option(reader, selection_option((size_t)key - OPTIONS), member,
                                       &draft->shared);
    }
}

static bool finish_rule(const struct reader *reader, const node *at, const struct draft *draft)
{
    struct tt_rule *rule = draft->rule;
    if (!rule->title)
        return tt_yaml_fail(reader->yaml, at,
                            "a rule needs 'function', 'slice', 'request' or 'trace'");
    if (!draft->max && !draft->max_growth)
        return tt_yaml_fail(reader->yaml, at, "a rule needs 'max' or 'max_growth'");
    const char *origin = cli_views_format(reader->views, "%s:%u:%u", reader->budget->path,
                                          (unsigned)at->line, (unsigned)at->column);
    if (!origin || !cli_views_add(reader->views, &draft->shared, origin, &rule->view))
        return tt_fail_memory(reader->err);
    reader->views->list.items[rule->view].is_compared |= draft->max_growth != NULL;
    return read_thresholds(reader, draft->max, (struct tt_threshold){rule}) &&
           read_thresholds(reader, draft->max_growth,
                           (struct tt_threshold){rule, .is_growth = true});
}

static bool read_rule(const struct reader *reader, const node *mapping, struct tt_rule *rule)
{
    const tt_texts *given = &reader->defaults->filters.args;
    struct draft draft = {rule, *reader->defaults};
    tt_texts *args = &draft.shared.filters.args;
    tt_yaml_members members = {0};
    *args = (tt_texts){0};
    *rule = (struct tt_rule){.name = "", .line = mapping->line};
    bool ok = (TT_APPEND(args, given->items, given->count) || tt_fail_memory(reader->err)) &&
              list_members(reader, mapping, "a rule such as {function: NAME, max: {self: 50ms}}",
                           &members);
    for (size_t i = 0; ok && i < members.count; i++)
        ok = read_rule_member(reader, members.items[i], &draft);
    ok = ok && finish_rule(reader, mapping, &draft);
    free(members.items);
    free(args->items);
    return ok;
}

static bool read_rules(const struct reader *reader, const node *list)
{
    struct tt_budget *budget = reader->budget;
    if (list->type != TT_YAML_LIST || !list->children.count)
        return tt_yaml_fail(reader->yaml, list, "expected a list of rules, each after a dash");
    if (!TT_EXTEND(&budget->rules, list->children.count)) /* at once, since limits point to them */
        return tt_fail_memory(reader->err);
    for (size_t i = 0; i < list->children.count; i++)
        if (!read_rule(reader, tt_yaml_child(reader->yaml, list, i), &budget->rules.items[i]))
            return false;
    return true;
}

bool cli_budget_read(struct cli_budget *file, struct tt_input *in, const struct cli_shared *shared,
                     struct cli_views *views)
{
    static const char expected[] = "'rules:' and a list; `trace-tool check --init` writes one";
    struct reader reader = {&file->budget, &file->yaml, views, shared, in->err};
    tt_yaml_members members = {0};
    file->budget.path = in->name;
    bool ok = tt_yaml_read(&file->yaml, in) &&
              list_members(&reader, file->yaml.nodes.items, expected, &members);
    for (size_t i = 0; ok && i < members.count; i++) {
        const node *key = members.items[i].key;
        ok = tt_str_starts_with(tt_str_of(key->text), "x-") ||
             (choose(&reader, key, "key", "rules, x-ANYTHING") == 0 &&
              read_rules(&reader, members.items[i].value));
    }
    free(members.items);
    return ok && (file->budget.rules.count ||
                  tt_yaml_fail(&file->yaml, file->yaml.nodes.items, "expected %s", expected));
}

void cli_budget_release(struct cli_budget *file)
{
    for (size_t i = 0; i < file->budget.rules.count; i++)
        tt_pattern_free(file->budget.rules.items[i].names);
    free(file->budget.rules.items);
    free(file->budget.thresholds.items);
    tt_yaml_release(&file->yaml);
}
