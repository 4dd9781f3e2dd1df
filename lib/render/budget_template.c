#include "render/budget_template.h"

#include "base/sort.h"
#include "gate/evaluate.h"
#include "gate/request_rows.h"
#include "render/units.h"
#include "json/writer.h"

enum { MAX_RULES = 5, MAX_REQUEST_RULES = 10, MIN_PERCENT = 5 };

struct writer {
    struct tt_output *out;
    const struct tt_summary *summary;
};

/* Whether a rule for `entity` applies to `other` too. */
static bool shares_rule(const struct tt_entity *entity, const struct tt_entity *other)
{
    const struct tt_entity_key *a = &entity->key, *b = &other->key;
    if (a->kind == TT_ENTITY_METHOD)
        return b->kind == a->kind && b->name == a->name && b->method == a->method;
    bool are_requests = tt_entity_kind_is_request(a->kind) && tt_entity_kind_is_request(b->kind);
    return b->name == a->name && (are_requests ? b->kind != TT_ENTITY_METHOD : b->kind == a->kind);
}

/* The largest value in any run, of anything that the rule applies to. */
static int64_t worst(const struct tt_summary *summary, const struct tt_entity *entity,
                     enum tt_measure measure)
{
    int64_t largest = TT_NONE;
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *other = &summary->entities.items[i];
        if (!shares_rule(entity, other))
            continue;
        for (size_t run = 0; run < summary->runs.count; run++)
            largest = TT_MAX(largest, tt_entity_value(other, run, measure));
    }
    return largest;
}

/* 1.5 times the value, rounded up to two significant digits. */
static int64_t with_headroom(int64_t value)
{
    int64_t limit = tt_add(value, value - value / 2), step = 1;
    while (limit / step >= 100)
        step *= 10;
    return tt_add(limit, step - 1) / step * step;
}

static void write_limit(const struct writer *writer, const struct tt_entity *entity,
                        enum tt_measure measure)
{
    int64_t seen = worst(writer->summary, entity, measure);
    const char *unit = tt_summary_unit(writer->summary, 0, measure);
    struct tt_digits limit_digits, seen_digits;
    if (seen == TT_NONE)
        return;
    struct tt_str limit = tt_amount_text(with_headroom(seen), unit, &limit_digits);
    struct tt_str value = tt_amount_text(seen, unit, &seen_digits);
    tt_write_format(writer->out, "      %s: %.*s  # at most %.*s so far\n",
                    tt_measure_name(measure), TT_STR_ARGS(limit), TT_STR_ARGS(value));
}

static bool write_rule(const struct writer *writer, const struct tt_entity *entity,
                       enum tt_measure measure)
{
    enum tt_entity_kind kind = entity->key.kind;
    struct tt_output name = {TT_TO_MEMORY};
    tt_write_rule_name(&name, writer->summary, entity);
    bool needs_exact = tt_reads_as_pattern(tt_output_text(&name)), ok = !name.failure;
    tt_write_format(writer->out, "  - %s: %s",
                    tt_entity_kind_name(tt_entity_kind_is_request(kind) ? TT_ENTITY_REQUEST : kind),
                    needs_exact ? "{exact: " : "");
    tt_write_json_string(writer->out, tt_output_text(&name));
    tt_write_format(writer->out, "%s\n    max:\n", needs_exact ? "}" : "");
    write_limit(writer, entity, measure);
    tt_output_release(&name);
    return ok;
}

struct candidate {
    int64_t key; /* its smallest time in a run, negated */
    const struct tt_entity *entity;
};

/* Ranks by the smallest time in any run. A rule for something that is missing from some runs, as an
 * inlined function can be, would fail at random. */
static struct candidate candidate_of(const struct tt_summary *summary,
                                     const struct tt_entity *entity)
{
    bool is_function = entity->key.kind == TT_ENTITY_FUNCTION;
    int64_t smallest = INT64_MAX;
    for (size_t run = 0; run < summary->runs.count; run++) {
        int64_t time =
            tt_entity_value(entity, run, is_function ? TT_MEASURE_SELF : TT_MEASURE_TOTAL);
        bool matters = tt_entity_kind_is_request(entity->key.kind) ||
                       time >= tt_summary_total(summary, 0, run) / 100 * MIN_PERCENT;
        smallest = matters ? TT_MIN(smallest, time) : 0;
    }
    bool is_served = tt_entity_kind_is_request(entity->key.kind) && !entity->key.script;
    if (is_served && smallest) /* before the program's own calls, however long those take */
        smallest = tt_add(smallest, INT64_MAX / 2);
    return (struct candidate){-smallest, entity};
}

/* A budget cannot spell such a name. */
static bool holds_nul(const struct tt_summary *summary, uint32_t string)
{
    struct tt_str text = tt_summary_text(summary, string);
    return strlen(text.ptr) < text.len;
}

/* A route gets a rule for each method where those are recorded, and otherwise one rule. */
static bool is_candidate(const struct tt_summary *summary, const struct tt_entity *entity,
                         enum tt_entity_kind kind)
{
    const struct tt_entity_key *key = &entity->key;
    struct tt_side all = {0, summary->runs.count};
    if (holds_nul(summary, key->name) || holds_nul(summary, key->method))
        return false;
    if (kind != TT_ENTITY_REQUEST)
        return key->kind == kind;
    if (tt_str_is(tt_summary_text(summary, key->name), TT_UNKNOWN_ROUTE))
        return false;
    if (tt_summary_lacks(summary, 0, all) & TT_LACKS_ROUTES)
        return key->kind == TT_ENTITY_REQUEST;
    return key->kind == TT_ENTITY_METHOD || key->kind == TT_ENTITY_WORKER_EVENT;
}

static const struct tt_entity *subject_of(const struct tt_summary *summary,
                                          const struct tt_entity *entity)
{
    const struct tt_entity_key *key = &entity->key;
    struct tt_entity_key route = {0, TT_ENTITY_ROUTE, key->name, key->script};
    const struct tt_entity *whole =
        key->kind == TT_ENTITY_METHOD && !key->method ? tt_summary_find(summary, route) : NULL;
    return whole ? whole : entity;
}

static bool write_heaviest(const struct writer *writer, enum tt_entity_kind kind,
                           enum tt_measure measure, const char *comment)
{
    const struct tt_summary *summary = writer->summary;
    const struct tt_entity *written[MAX_REQUEST_RULES];
    size_t count = 0, limit = kind == TT_ENTITY_REQUEST ? MAX_REQUEST_RULES : MAX_RULES;
    TT_VECTOR(struct candidate) list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < summary->entities.count; i++)
        if (is_candidate(summary, &summary->entities.items[i], kind))
            ok = TT_PUSH(&list,
                         candidate_of(summary, subject_of(summary, &summary->entities.items[i])));
    ok = ok && tt_sort_by_key(list.items, list.count, sizeof *list.items);
    for (size_t i = 0; ok && count < limit && i < list.count && list.items[i].key; i++) {
        bool has_rule = false;
        for (size_t j = 0; j < count; j++)
            has_rule |= shares_rule(written[j], list.items[i].entity);
        if (has_rule)
            continue;
        if (!count)
            tt_write_format(writer->out, "\n  # %s\n", comment);
        written[count++] = list.items[i].entity;
        ok = write_rule(writer, list.items[i].entity, measure);
    }
    free(list.items);
    return ok;
}

static void write_trace_rule(const struct writer *writer)
{
    const struct tt_entity *trace =
        tt_summary_find(writer->summary, (struct tt_entity_key){0, TT_ENTITY_TRACE});
    tt_write_text(writer->out, "  # The run as a whole.\n  - trace:\n    max:\n");
    for (enum tt_measure measure = 0; measure < TT_MEASURES; measure++)
        if (measure == TT_MEASURE_LONG_TASKS || (tt_entity_kind_has(TT_ENTITY_TRACE, measure) &&
                                                 worst(writer->summary, trace, measure)))
            write_limit(writer, trace, measure);
}

static bool has_total(const struct tt_summary *summary)
{
    for (size_t run = 0; run < summary->runs.count; run++)
        if (!tt_summary_total(summary, 0, run))
            return false;
    return true;
}

bool tt_budget_template_has_requests(const struct tt_summary *summary)
{
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (is_candidate(summary, entity, TT_ENTITY_REQUEST) &&
            candidate_of(summary, subject_of(summary, entity)).key)
            return true;
    }
    return false;
}

static void write_route_rules(struct tt_output *out, const struct tt_route_rules *rules)
{
    if (rules->exact)
        tt_write_text(out, "exact_routes: true\n");
    for (size_t i = 0; i < rules->patterns.count; i++) {
        tt_write_text(out, i ? "  - " : "route_pattern:\n  - ");
        tt_write_json_string(out, tt_str_of(rules->patterns.items[i]));
        tt_write_char(out, '\n');
    }
}

/* Those who have recorded enough runs to judge growth get the rule without the comment signs. */
static void write_growth_rule(const struct writer *writer, const char *subject, const char *measure)
{
    const char *indent = writer->summary->runs.count >= TT_MIN_RUNS ? "  " : "  # ";
    tt_write_format(writer->out, "%s- %s\n", indent, subject);
    if (tt_str_starts_with(tt_str_of(subject), "request"))
        tt_write_format(writer->out, "%s  per: route\n", indent);
    tt_write_format(writer->out, "%s  max_growth: {%s: 10%%}\n%s  skip_without_baseline: true\n",
                    indent, measure, indent);
}

static void write_growth_rules(const struct writer *writer, bool has_requests)
{
    const struct tt_summary *summary = writer->summary;
    bool lacks_routes =
        tt_summary_lacks(summary, 0, (struct tt_side){0, summary->runs.count}) & TT_LACKS_ROUTES;
    tt_write_text(writer->out,
                  "\n  # With --baseline and 3 runs a side or more, these catch what grows.\n");
    if (has_total(summary)) {
        write_growth_rule(writer, "function: /.*/", "self");
        write_growth_rule(writer, "trace:", "total");
    }
    if (has_requests && !lacks_routes)
        write_growth_rule(writer, "request: /.*/", "p50");
}

bool tt_budget_template_write(struct tt_output *out, const struct tt_summary *summary,
                              const struct tt_view *view)
{
    const char *options =
        view->options_without_routes ? view->options_without_routes : view->options;
    bool has_requests = tt_budget_template_has_requests(summary);
    struct writer writer = {out, summary};
    tt_write_format(out,
                    "# A budget for `trace-tool check`; `man trace-tool-budget` explains it.\n"
                    "# Each limit is about 1.5 times the worst of %zu run%s, and applies to the\n"
                    "# median of the runs that are checked. Keep what matters, and tighten it.\n",
                    summary->runs.count, TT_PLURAL(summary->runs.count));
    if (*options)
        tt_write_format(out, "# Check with the same options: %s\n", options);
    if (view->options_without_routes)
        write_route_rules(out, &view->filters.routes);
    tt_write_text(out, "rules:\n");
    if (has_total(summary))
        write_trace_rule(&writer);
    bool ok = write_heaviest(
                  &writer, TT_ENTITY_REQUEST, TT_MEASURE_P95,
                  "The routes that take the most time. They also have p50, p99, max and count.") &&
              write_heaviest(&writer, TT_ENTITY_FUNCTION, TT_MEASURE_SELF,
                             "What takes the most time itself. A share, as in 40%, works too.") &&
              write_heaviest(&writer, TT_ENTITY_SLICE, TT_MEASURE_P95,
                             "The longest slices. They also have p50, p99, max, count and total.");
    write_growth_rules(&writer, has_requests);
    return ok;
}
