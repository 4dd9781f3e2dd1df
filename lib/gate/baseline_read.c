/* Strict about everything it uses: a value that went missing in a merge must not read as 0. */
#include "gate/baseline.h"
#include "gate/mangled.h"
#include "io/decode.h"
#include "symbols/demangle.h"
#include "json/dom.h"

struct reader {
    struct tt_input *in;
    struct tt_summary *summary;
};

bool tt_baseline_sniff(struct tt_input *in)
{
    enum { SNIFF_BYTES = 4096 };
    if (!tt_decode_detected(in))
        return false;
    tt_input_need(in, SNIFF_BYTES);
    struct tt_str head = tt_input_unread(in);
    head.len = TT_MIN(head.len, SNIFF_BYTES);
    return tt_str_starts_with(tt_str_trim(head), "{") && tt_str_find(head, "\"format\"") &&
           tt_str_find(head, TT_BASELINE_FORMAT);
}

static bool fail_damaged(const struct reader *reader, const char *key)
{
    return tt_fail_input(reader->in->err, reader->in->name, TT_NO_OFFSET,
                         "the baseline is damaged: \"%s\" is missing or wrong; write it again with "
                         "`trace-tool check --summarize`",
                         key);
}

static struct tt_str text_of(const json_t *value)
{
    return json_is_string(value)
               ? (struct tt_str){json_string_value(value), json_string_length(value)}
               : tt_str_of("");
}

static bool is_count(const json_t *value, json_int_t max)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= max;
}

static bool read_benchmark(const struct reader *reader, const json_t *run,
                           struct tt_benchmark *benchmark)
{
    for (enum tt_fact fact = 0; fact < TT_FACTS; fact++) {
        const json_t *text = json_object_get(run, tt_fact_name(fact));
        if (text && !json_is_string(text))
            return fail_damaged(reader, tt_fact_name(fact));
        benchmark->facts[fact] = tt_summary_intern(reader->summary, text_of(text));
    }
    for (enum tt_figure figure = 0; figure < TT_FIGURES; figure++) {
        const json_t *number = json_object_get(run, tt_figure_name(figure));
        if (number && (!json_is_number(number) || json_number_value(number) < 0))
            return fail_damaged(reader, tt_figure_name(figure));
        if (number)
            tt_benchmark_set(benchmark, figure, json_number_value(number));
    }
    return true;
}

static bool read_runs(const struct reader *reader, const json_t *runs)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i), *name = json_object_get(run, "name");
        const json_t *files = json_object_get(run, "files"), *empty = json_object_get(run, "empty");
        const json_t *interval = json_object_get(run, "sample_interval");
        double throttling = json_number_value(json_object_get(run, "cpu_throttling"));
        if (!json_is_string(name) || !is_count(files, UINT32_MAX) || !json_is_boolean(empty) ||
            throttling < 1 || (interval && !is_count(interval, INT64_MAX)))
            return fail_damaged(reader, "runs");
        struct tt_run record = {tt_summary_intern(reader->summary, text_of(name)),
                                (uint32_t)json_integer_value(files), throttling,
                                json_is_true(empty), json_integer_value(interval)};
        if (!read_benchmark(reader, run, &record.benchmark))
            return false;
        if (!TT_PUSH(&reader->summary->runs, record))
            return tt_fail_memory(reader->in->err);
    }
    return json_array_size(runs) || fail_damaged(reader, "runs");
}

/* A kind that only a later release knows still counts as damage. */
static enum tt_warning_code damage_code_of(const char *name)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        if (tt_warning_severity(code) == TT_DAMAGE && strcmp(tt_warning_name(code), name) == 0)
            return code;
    return TT_WARN_BROKEN_EVENTS;
}

static bool read_damage(const struct reader *reader, json_t *damage)
{
    for (void *at = json_object_iter(damage); at; at = json_object_iter_next(damage, at)) {
        const json_t *count = json_object_iter_value(at);
        if (!is_count(count, INT64_MAX / TT_WARNING_KINDS / UINT16_MAX))
            return fail_damaged(reader, "damage");
        tt_warn(&reader->summary->warnings, damage_code_of(json_object_iter_key(at)),
                json_integer_value(count), "in the runs summarized by %s", reader->in->name);
    }
    return json_is_object(damage) || fail_damaged(reader, "damage");
}

/* An entity is in a run if it has a total there. Then only the trace may have null values. */
static bool read_values(const struct reader *reader, const json_t *row, struct tt_entity *entity,
                        enum tt_measure measure)
{
    const json_t *totals = json_object_get(row, tt_measure_name(TT_MEASURE_TOTAL));
    const json_t *list = json_object_get(row, tt_measure_name(measure));
    bool is_trace = entity->key.kind == TT_ENTITY_TRACE;
    if (json_array_size(list) != reader->summary->runs.count)
        return fail_damaged(reader, tt_measure_name(measure));
    for (size_t run = 0; run < json_array_size(list); run++) {
        const json_t *value = json_array_get(list, run);
        bool is_present = is_trace || !json_is_null(json_array_get(totals, run));
        bool may_be_null = !is_present || (is_trace && measure != TT_MEASURE_TOTAL);
        if (json_is_null(value) ? !may_be_null : !is_present || !is_count(value, INT64_MAX))
            return fail_damaged(reader, tt_measure_name(measure));
        if (!is_present)
            continue;
        struct tt_run_values *values = tt_summary_values(reader->summary, entity, run);
        if (!values)
            return tt_fail_memory(reader->in->err);
        values->of[measure] = json_is_null(value) ? TT_NONE : json_integer_value(value);
    }
    return true;
}

static bool read_capped(const struct reader *reader, const json_t *row, struct tt_entity *entity,
                        enum tt_measure measure)
{
    const char *key = tt_baseline_capped_key(entity->key.kind, measure);
    if (!key || !tt_summary_has_capped_times(reader->summary))
        return true;
    for (size_t run = 0; run < entity->runs.count; run++) {
        const json_t *value = json_array_get(json_object_get(row, key), run);
        if (!is_count(value, INT64_MAX))
            return fail_damaged(reader, key);
        tt_entity_capped(entity, run)[measure] = json_integer_value(value);
    }
    return true;
}

static bool read_entity(const struct reader *reader, const json_t *row, struct tt_entity_key key)
{
    struct tt_summary *summary = reader->summary;
    const json_t *line = json_object_get(row, "line"), *column = json_object_get(row, "column");
    key.name = tt_summary_intern(summary, text_of(json_object_get(row, "name")));
    key.script = tt_summary_intern(summary, text_of(json_object_get(row, "script")));
    key.caller = tt_summary_intern(
        summary,
        text_of(json_object_get(row, tt_entity_kind_is_caller(key.kind) ? "caller" : "method")));
    key.worker = tt_summary_intern(summary, text_of(json_object_get(row, "worker")));
    key.line = (uint32_t)json_integer_value(line);
    key.column = (uint32_t)json_integer_value(column);
    if (summary->out_of_memory)
        return tt_fail_memory(reader->in->err);
    if ((key.name == 0) != (key.kind == TT_ENTITY_TRACE) || tt_summary_find(summary, key) ||
        (line && !is_count(line, UINT32_MAX)) || (column && !is_count(column, UINT32_MAX)))
        return fail_damaged(reader, tt_entity_kind_name(key.kind));

    struct tt_entity *entity = tt_summary_entity(summary, key);
    if (!entity)
        return tt_fail_memory(reader->in->err);
    entity->url = key.script;
    entity->line = key.line;
    for (enum tt_measure measure = 0; measure < TT_MEASURES; measure++)
        if (tt_entity_kind_has(key.kind, measure) && !(read_values(reader, row, entity, measure) &&
                                                       read_capped(reader, row, entity, measure)))
            return false;
    return true;
}

/* The lists that need the same thing are all there, or none is. */
static unsigned find_lacks(const json_t *view)
{
    unsigned lacks = TT_LACKS_CPU_AFTER | TT_LACKS_ROUTES | TT_LACKS_ANONYMOUS;
    for (uint32_t kind = 0; kind < TT_ENTITY_KINDS; kind++)
        if (json_object_get(view, tt_entity_kind_name(kind)))
            lacks &= ~tt_entity_kind_needs(kind);
    /* No key announces the rows of Workers, but they came in the same release as these lists. */
    return lacks & TT_LACKS_ANONYMOUS ? lacks | TT_LACKS_WORKER_ROWS : lacks;
}

static bool read_view(const struct reader *reader, const json_t *view, uint32_t index,
                      unsigned lacks)
{
    struct tt_str unit = text_of(json_object_get(view, "unit"));
    if (!unit.len)
        return fail_damaged(reader, "unit");
    tt_summary_set_unit(reader->summary, index, unit);
    for (uint32_t kind = 0; kind < TT_ENTITY_KINDS; kind++) {
        const json_t *rows = json_object_get(view, tt_entity_kind_name(kind));
        if (lacks & tt_entity_kind_needs(kind))
            continue;
        if (!json_is_array(rows) || (kind == TT_ENTITY_TRACE && json_array_size(rows) != 1))
            return fail_damaged(reader, tt_entity_kind_name(kind));
        for (size_t i = 0; i < json_array_size(rows); i++)
            if (!read_entity(reader, json_array_get(rows, i), (struct tt_entity_key){index, kind}))
                return false;
    }
    struct tt_entity_key whole = {index, TT_ENTITY_TRACE};
    struct tt_entity *trace = tt_summary_entity(reader->summary, whole);
    for (size_t run = 0; trace && run < trace->runs.count; run++)
        tt_entity_run(trace, run)->lacks = (uint8_t)lacks;
    return true;
}

static const json_t *find_view(const json_t *stored, const char *member, const char *options)
{
    for (size_t i = 0; i < json_array_size(stored); i++) {
        const json_t *key = json_object_get(json_array_get(stored, i), member);
        if (json_is_string(key) && tt_str_is(text_of(key), options))
            return json_array_get(stored, i);
    }
    return NULL;
}

/* Adding a route pattern to a budget must not cost its other rules their baseline. */
static const json_t *find_view_with_other_routes(const json_t *stored, const struct tt_view *wanted)
{
    const char *options =
        wanted->options_without_routes ? wanted->options_without_routes : wanted->options;
    const json_t *view = find_view(stored, "options", options);
    return view ? view : find_view(stored, "options_without_routes", options);
}

static bool read_views(const struct reader *reader, const json_t *stored, const tt_views *views,
                       bool is_base)
{
    if (!json_array_size(stored))
        return fail_damaged(reader, "views");
    for (uint32_t index = 0; index < views->count; index++) {
        const struct tt_view *wanted = &views->items[index];
        const json_t *same = find_view(stored, "options", wanted->options);
        const json_t *view = same ? same : find_view_with_other_routes(stored, wanted);
        if (view &&
            !read_view(reader, view, index, find_lacks(view) | (same ? 0 : TT_LACKS_ROUTES)))
            return false;
        if (!view && (wanted->is_compared || !is_base))
            return tt_fail(reader->in->err, TT_ERROR_USAGE,
                           "%s was not summarized with %s; write it again, giving `trace-tool "
                           "check --summarize` the same options and budget",
                           reader->in->name,
                           *wanted->options ? wanted->options : "the default selection");
    }
    return true;
}

static bool read_symbols(const struct reader *reader, const json_t *list, const tt_views *views)
{
    struct tt_summary *summary = reader->summary;
    tt_ids symbols = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        uint32_t symbol = tt_summary_intern(summary, text_of(json_array_get(list, i)));
        if (tt_looks_mangled(tt_summary_text(summary, symbol)))
            summary->out_of_memory |= !TT_PUSH(&symbols, symbol);
    }
    tt_summary_demangle(summary, views, &symbols, reader->in->name);
    free(symbols.items);
    return !summary->out_of_memory || tt_fail_memory(reader->in->err);
}

static bool read_version(const struct reader *reader, const json_t *version)
{
    if (json_integer_value(version) > TT_BASELINE_VERSION)
        return tt_fail_input(reader->in->err, reader->in->name, TT_NO_OFFSET,
                             "this baseline has version %" JSON_INTEGER_FORMAT
                             ", which needs a later trace-tool",
                             json_integer_value(version));
    return json_integer_value(version) > 0 || fail_damaged(reader, "version");
}

bool tt_baseline_read(struct tt_input *in, const tt_views *views, bool is_base,
                      struct tt_summary *summary)
{
    tt_input_need(in, SIZE_MAX);
    struct tt_json_dom tree =
        tt_json_dom_load(tt_input_unread(in), JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL);
    json_t *root = tree.root;
    if (tree.out_of_memory)
        return tt_fail_memory(in->err);
    if (!root)
        return tt_fail_input(in->err, in->name, TT_NO_OFFSET,
                             "the baseline is damaged: line %d, column %d: %s", tree.error.line,
                             tree.error.column, tree.error.text);
    struct reader reader = {in, summary};
    bool ok = in->err->code == TT_OK && read_version(&reader, json_object_get(root, "version")) &&
              read_runs(&reader, json_object_get(root, "runs")) &&
              read_damage(&reader, json_object_get(root, "damage")) &&
              read_views(&reader, json_object_get(root, "views"), views, is_base) &&
              read_symbols(&reader, json_object_get(root, "symbols"), views);
    json_decref(root);
    return ok;
}
