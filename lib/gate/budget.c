#include "gate/budget.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/nearest.h"
#include "runtime/route_pattern.h"
#include "select/filter_keys.h"

struct reader {
    struct tt_budget *budget;
    struct tt_yaml *yaml;
    tt_views *views;
    const struct tt_view *defaults;
    struct tt_error *err;
};

typedef struct tt_yaml_node node;

/* Text that lasts as long as the budget. NULL when memory runs out. */
TT_PRINTF(2) static const char *format_text(const struct reader *reader, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = tt_arena_format(&reader->budget->memory, format, args).ptr;
    va_end(args);
    return text;
}

static const char *format_position(const struct reader *reader, const node *at)
{
    return format_text(reader, "%s:%u:%u", reader->budget->path, (unsigned)at->line,
                       (unsigned)at->column);
}

/* Keys */

/* The words that are allowed somewhere, as "a|b|c". Keys have _ where options have -. */
struct words {
    char text[640];
};

static void add_word(struct words *words, const char *word)
{
    size_t used = strlen(words->text);
    snprintf(words->text + used, sizeof words->text - used, "%s%s", used ? "|" : "", word);
    for (char *dash; (dash = strchr(words->text + used, '-'));)
        *dash = '_';
}

/* The index of a scalar among the words, or -1 after an error that suggests the nearest one. */
static int choose(const struct reader *reader, const node *scalar, const char *what,
                  const char *words)
{
    struct tt_nearest nearest = {.typed = tt_str_of(scalar->text)};
    struct tt_str rest = tt_str_of(words), word;
    for (int index = 0; tt_str_split(&rest, '|', &word); index++) {
        if (tt_str_equal(word, nearest.typed))
            return index;
        tt_nearest_consider(&nearest, word);
    }
    if (nearest.count)
        tt_yaml_fail(reader->yaml, scalar, "unknown %s '%s'; did you mean '%.*s'?", what,
                     scalar->text, TT_STR_ARGS(nearest.words[0]));
    else
        tt_yaml_fail(reader->yaml, scalar, "unknown %s '%s'; expected one of %s", what,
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
                        "'%s' needs a value; put it in quotes if it starts with [, { or #",
                        key->text);
}

static bool read_bool(const struct reader *reader, const node *value, bool *flag)
{
    int index = choose(reader, value, "value", "false|true|False|True|FALSE|TRUE");
    *flag = index % 2 == 1;
    return index >= 0;
}

static bool fail_value(const struct reader *reader, struct tt_yaml_member member,
                       const char *problem)
{
    return tt_yaml_fail(reader->yaml, member.value, "%s: '%s': %s", member.key->text,
                        member.value->text, problem);
}

/* For a valid time. */
static bool note_minutes(const struct reader *reader, const node *time)
{
    return !tt_str_ends_with(tt_str_trim(tt_str_of(time->text)), "m") ||
           TT_PUSH(&reader->budget->minutes, time) || tt_fail_memory(reader->err);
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
    const char *source =
        is_pattern ? format_text(reader, "%.*s", (int)strlen(rule->name) - 2, rule->name + 1)
                   : rule->name;
    const char *position = format_position(reader, value);
    rule->is_pattern = is_pattern;
    rule->title = format_text(reader, "%s: %s", member.key->text, rule->name);
    if (!source || !position || !rule->title)
        return tt_fail_memory(reader->err);
    rule->names = tt_pattern_new(position, source, !is_pattern, reader->err);
    return rule->names != NULL;
}

static bool read_entity(const struct reader *reader, struct tt_yaml_member member,
                        enum tt_entity_kind kind, struct tt_rule *rule)
{
    if (rule->title)
        return tt_yaml_fail(reader->yaml, member.key,
                            "this rule already applies to '%s'; start a new rule with a dash",
                            rule->title);
    rule->kind = kind;
    if (kind != TT_ENTITY_TRACE)
        return read_names(reader, member, rule);
    rule->title = tt_entity_kind_name(kind);
    return (!member.value->children.count &&
            tt_str_matches(tt_str_of(member.value->text), ",~,null")) ||
           tt_yaml_fail(reader->yaml, member.value,
                        "'trace' takes no value; indent the rule's other keys to the same level");
}

/* Filters */

/* Adds one text or a list of them. The old list is the command line's, so this makes a new one. */
static bool read_texts(const struct reader *reader, struct tt_yaml_member member, tt_texts *texts)
{
    bool is_list = member.value->type == TT_YAML_LIST;
    size_t added = is_list ? member.value->children.count : 1;
    const char **items =
        tt_arena_allocate(&reader->budget->memory, (texts->count + added) * sizeof *items);
    if (!items)
        return tt_fail_memory(reader->err);
    for (size_t i = 0; i < texts->count; i++)
        items[i] = texts->items[i];
    texts->items = items;
    for (size_t i = 0; i < added; i++) {
        const node *value = is_list ? tt_yaml_child(reader->yaml, member.value, i) : member.value;
        if (!has_text(reader, member.key, value))
            return false;
        const char *problem = tt_str_is(tt_str_of(member.key->text), "route_pattern")
                                  ? tt_route_pattern_check(tt_str_of(value->text)).problem
                                  : NULL;
        if (problem)
            return fail_value(reader, (struct tt_yaml_member){member.key, value}, problem);
        items[texts->count++] = value->text;
    }
    return true;
}

static bool read_filter(const struct reader *reader, const struct tt_filter_key *key,
                        struct tt_yaml_member member, struct tt_filters *filters)
{
    void *target = (char *)filters + key->offset;
    const char *text = member.value->text, *problem = NULL;
    switch (key->type) {
    case TT_FILTER_FLAG:
        return read_bool(reader, member.value, target);
    case TT_FILTER_TEXTS:
        return read_texts(reader, member, target);
    case TT_FILTER_CHOICE:
        return has_text(reader, member.key, member.value) &&
               (*(int *)target = choose(reader, member.value, "value", key->argument)) >= 0;
    case TT_FILTER_TEXT:
        *(const char **)target = text;
        break;
    case TT_FILTER_METRIC:
        tt_filters_set_metric(filters, text);
        break;
    case TT_FILTER_DURATION:
        problem = tt_parse_duration(tt_str_of(text), target).problem;
        break;
    case TT_FILTER_TIME_POINT:
        problem = tt_parse_time_point(tt_str_of(text), target).problem;
        break;
    }
    bool is_time = key->type == TT_FILTER_DURATION || key->type == TT_FILTER_TIME_POINT;
    return has_text(reader, member.key, member.value) &&
           (!problem || fail_value(reader, member, problem)) &&
           (!is_time || note_minutes(reader, member.value));
}

/* Limits */

static const char *parse_size(struct tt_str text, struct tt_threshold *threshold)
{
    static const struct {
        const char *suffix;
        double bytes;
    } units[] = {{"kB", 1e3},     {"KB", 1e3},     {"MB", 1e6},     {"GB", 1e9},
                 {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"B", 1}};
    size_t unit = 0;
    while (!tt_str_ends_with(text, units[unit].suffix))
        unit++;
    text.len -= strlen(units[unit].suffix);
    double number = 0;
    bool ok = tt_parse_double(tt_str_trim(text), &number) && number >= 0 &&
              number * units[unit].bytes < 0x1p62;
    threshold->unit = TT_THRESHOLD_BYTES;
    threshold->value = round(number * units[unit].bytes);
    return ok ? NULL : "expected a size such as 50MB, in B, kB, MB, GB, KiB, MiB or GiB";
}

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
    if (tt_str_ends_with(text, "B"))
        return parse_size(text, threshold);
    int64_t amount = 0;
    const char *problem = is_time ? tt_parse_duration(text, &amount).problem
                          : tt_parse_integer(text, &amount) && amount >= 0
                              ? NULL
                              : "expected a whole number, with no unit";
    threshold->unit = is_time ? TT_THRESHOLD_NS : TT_THRESHOLD_NUMBER;
    threshold->value = (double)amount;
    return problem;
}

/* A number with no unit may mean bytes or samples, which is not known until the runs are read. */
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
        return "only gc and a function's self and total time can be given as a share of the run";
    if (is_share && !is_fraction)
        return "the growth of a share must be a percentage";
    if (is_fraction && !threshold->is_growth && threshold->value > 1)
        return "a share cannot be more than 100%";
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

    const struct tt_filters *filters = &reader->views->items[threshold.rule->view].filters;
    struct tt_str text = tt_str_trim(tt_str_of(member.value->text));
    bool is_time = !tt_measure_counts(threshold.measure) && means_time(filters, text);
    const char *problem = parse_amount(text, is_time, &threshold);
    problem = problem ? problem : find_share_problem(&threshold);
    if (problem)
        return fail_value(reader, member, problem);
    return note_minutes(reader, member.value) &&
           (TT_PUSH(&reader->budget->thresholds, threshold) || tt_fail_memory(reader->err));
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

/* The first keys are the entity kinds that a rule can be about, and the last are the filters. */
enum rule_key {
    MAX = TT_ENTITY_CALLER,
    MAX_GROWTH,
    LEVEL,
    OPTIONAL,
    SINGLE_RUN,
    SKIP_WITHOUT_BASELINE,
    SHARES,
    PER,
    FILTERS
};

static struct words rule_keys(void)
{
    struct words words = {""};
    for (enum tt_entity_kind kind = 0; kind < TT_ENTITY_CALLER; kind++)
        add_word(&words, tt_entity_kind_name(kind));
    add_word(&words, "max|max_growth|level|optional|single_run|skip_without_baseline|shares|per");
    for (const struct tt_filter_key *key = tt_filter_keys; key->name; key++)
        add_word(&words, key->name);
    return words;
}

struct pending_rule {
    struct tt_rule *rule;
    struct tt_view view;
    const node *max, *max_growth;
};

static bool read_rule_member(const struct reader *reader, struct tt_yaml_member member,
                             struct pending_rule *pending)
{
    struct words keys = rule_keys();
    struct tt_rule *rule = pending->rule;
    int key = choose(reader, member.key, "key", keys.text);
    switch (key) {
    case -1:
        return false;
    case MAX:
        pending->max = member.value;
        return true;
    case MAX_GROWTH:
        pending->max_growth = member.value;
        return true;
    case LEVEL:
        rule->only_warns = choose(reader, member.value, "level", "fail|warn") == 1;
        return reader->err->code == TT_OK;
    case OPTIONAL:
        return read_bool(reader, member.value, &rule->is_optional);
    case SINGLE_RUN:
        return read_bool(reader, member.value, &rule->allows_single_run);
    case SKIP_WITHOUT_BASELINE:
        return read_bool(reader, member.value, &rule->skips_without_baseline);
    case SHARES:
        return read_bool(reader, member.value, &rule->compares_shares);
    case PER:
        rule->per =
            choose(reader, member.value, "value", "path|route") ? TT_PER_ROUTE : TT_PER_PATH;
        return reader->err->code == TT_OK;
    default:
        return key < MAX ? read_entity(reader, member, (enum tt_entity_kind)key, rule)
                         : read_filter(reader, &tt_filter_keys[key - FILTERS], member,
                                       &pending->view.filters);
    }
}

static bool finish_rule(const struct reader *reader, const node *at,
                        const struct pending_rule *pending)
{
    struct tt_rule *rule = pending->rule;
    if (!rule->title)
        return tt_yaml_fail(reader->yaml, at,
                            "a rule needs 'function', 'slice', 'request' or 'trace'");
    if (!pending->max && !pending->max_growth)
        return tt_yaml_fail(reader->yaml, at, "a rule needs 'max' or 'max_growth'");
    if (rule->per && rule->kind != TT_ENTITY_REQUEST)
        return tt_yaml_fail(reader->yaml, at, "only a 'request' rule can have 'per'");
    struct tt_view view = pending->view;
    rule->has_route_patterns = view.filters.routes.patterns.count > 0;
    view.origin = format_position(reader, at);
    view.is_compared = pending->max_growth != NULL;
    view.compares_functions = view.is_compared && rule->kind == TT_ENTITY_FUNCTION;
    if (!view.origin || !tt_views_add(reader->views, view, &rule->view))
        return tt_fail_memory(reader->err);
    return read_thresholds(reader, pending->max, (struct tt_threshold){rule}) &&
           read_thresholds(reader, pending->max_growth,
                           (struct tt_threshold){rule, .is_growth = true});
}

static bool read_rule(const struct reader *reader, const node *mapping, struct tt_rule *rule)
{
    struct pending_rule pending = {rule, *reader->defaults};
    tt_yaml_members members = {0};
    *rule = (struct tt_rule){.name = "", .line = mapping->line};
    bool ok = list_members(reader, mapping, "a rule such as {function: NAME, max: {self: 50ms}}",
                           &members);
    for (size_t i = 0; ok && i < members.count; i++)
        ok = read_rule_member(reader, members.items[i], &pending);
    ok = ok && finish_rule(reader, mapping, &pending);
    free(members.items);
    return ok;
}

static bool read_rules(const struct reader *reader, const node *list)
{
    struct tt_budget *budget = reader->budget;
    if (list->type != TT_YAML_LIST || !list->children.count)
        return tt_yaml_fail(reader->yaml, list,
                            "expected a list of rules, each starting with a dash");
    if (!TT_EXTEND(&budget->rules, list->children.count)) /* at once, since limits point to them */
        return tt_fail_memory(reader->err);
    for (size_t i = 0; i < list->children.count; i++)
        if (!read_rule(reader, tt_yaml_child(reader->yaml, list, i), &budget->rules.items[i]))
            return false;
    return true;
}

static bool read_top_member(const struct reader *reader, struct tt_yaml_member member,
                            struct tt_route_rules *routes, const node **rules)
{
    if (tt_str_starts_with(tt_str_of(member.key->text), "x-"))
        return true;
    switch (choose(reader, member.key, "key", "rules|route_pattern|exact_routes|x-ANYTHING")) {
    case 0:
        *rules = member.value;
        return true;
    case 1:
        return read_texts(reader, member, &routes->patterns);
    case 2:
        return read_bool(reader, member.value, &routes->exact);
    default:
        return false;
    }
}

bool tt_budget_read(struct tt_budget *budget, struct tt_input *in, const struct tt_view *defaults,
                    tt_views *views)
{
    static const char expected[] =
        "'rules:' followed by a list; `trace-tool check --init` writes a budget template";
    struct tt_view view = *defaults;
    struct reader reader = {budget, &budget->yaml, views, &view, in->err};
    const node *rules = NULL;
    tt_yaml_members members = {0};
    budget->path = in->name;
    bool ok = tt_yaml_read(&budget->yaml, in) &&
              list_members(&reader, budget->yaml.nodes.items, expected, &members);
    for (size_t i = 0; ok && i < members.count; i++)
        ok = read_top_member(&reader, members.items[i], &view.filters.routes, &rules);
    ok = ok && (!rules || read_rules(&reader, rules));
    free(members.items);
    return ok && (budget->rules.count ||
                  tt_yaml_fail(&budget->yaml, budget->yaml.nodes.items, "expected %s", expected));
}

void tt_budget_warn(const struct tt_budget *budget, struct tt_warnings *warnings)
{
    for (size_t i = 0; i < budget->minutes.count; i++) {
        const node *time = budget->minutes.items[i];
        tt_warn(warnings, TT_WARN_MINUTES, 1, "first %s at %s:%u:%u", time->text, budget->path,
                (unsigned)time->line, (unsigned)time->column);
    }
}

void tt_budget_release(struct tt_budget *budget)
{
    for (size_t i = 0; i < budget->rules.count; i++)
        tt_pattern_free(budget->rules.items[i].names);
    free(budget->rules.items);
    free(budget->thresholds.items);
    free(budget->minutes.items);
    tt_yaml_release(&budget->yaml);
    tt_arena_release(&budget->memory);
}
