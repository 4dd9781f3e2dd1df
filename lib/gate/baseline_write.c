/* Entities are written in order, one to a line, so that a change to the file is easy to review. */
#include "base/sort.h"
#include "gate/baseline.h"
#include "gate/mangled.h"
#include "json/writer.h"

static void open_on_new_line(struct tt_json_writer *json, const char *key, char bracket)
{
    tt_json_newline(json);
    tt_json_open(json, key, bracket);
}

static void close_on_new_line(struct tt_json_writer *json, char bracket)
{
    tt_json_newline(json);
    tt_json_close(json, bracket);
}

static void write_benchmark(struct tt_json_writer *json, const struct tt_summary *summary,
                            const struct tt_benchmark *benchmark)
{
    for (enum tt_fact fact = 0; fact < TT_FACTS; fact++)
        if (benchmark->facts[fact])
            tt_json_put_string(json, tt_fact_name(fact),
                               tt_summary_text(summary, benchmark->facts[fact]));
    for (enum tt_figure figure = 0; figure < TT_FIGURES; figure++)
        if (benchmark->has[figure])
            tt_json_put_double(json, tt_figure_name(figure), benchmark->figures[figure]);
}

static void write_runs(struct tt_json_writer *json, const struct tt_summary *summary)
{
    open_on_new_line(json, "runs", '[');
    for (size_t i = 0; i < summary->runs.count; i++) {
        const struct tt_run *run = &summary->runs.items[i];
        open_on_new_line(json, NULL, '{');
        tt_json_put_string(json, "name", tt_summary_text(summary, run->name));
        tt_json_put_integer(json, "files", run->files);
        tt_json_put_bool(json, "empty", run->is_empty);
        tt_json_put_double(json, "cpu_throttling", run->throttling);
        if (run->sample_interval)
            tt_json_put_integer(json, "sample_interval", run->sample_interval);
        write_benchmark(json, summary, &run->benchmark);
        tt_json_close(json, '}');
    }
    close_on_new_line(json, ']');
}

static void write_damage(struct tt_json_writer *json, const struct tt_warnings *warnings)
{
    open_on_new_line(json, "damage", '{');
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        if (warnings->of[code].count && tt_warning_severity(code) == TT_DAMAGE)
            tt_json_put_integer(json, tt_warning_name(code), warnings->of[code].count);
    tt_json_close(json, '}');
}

static void write_capped(struct tt_json_writer *json, const struct tt_summary *summary,
                         const struct tt_entity *entity, enum tt_measure measure)
{
    const char *key = tt_baseline_capped_key(entity->key.kind, measure);
    if (!key || !tt_summary_has_capped_times(summary))
        return;
    tt_json_open(json, key, '[');
    for (size_t run = 0; run < summary->runs.count; run++)
        tt_json_put_integer(json, NULL,
                            run < entity->runs.count ? tt_entity_capped(entity, run)[measure] : 0);
    tt_json_close(json, ']');
}

static void write_values(struct tt_json_writer *json, const struct tt_entity *entity, size_t runs,
                         enum tt_measure measure)
{
    tt_json_open(json, tt_measure_name(measure), '[');
    for (size_t run = 0; run < runs; run++) {
        int64_t value = tt_entity_value(entity, run, measure);
        if (value == TT_NONE || !tt_entity_is_present(entity, (struct tt_side){run, 1}))
            tt_json_put_null(json, NULL);
        else
            tt_json_put_integer(json, NULL, value);
    }
    tt_json_close(json, ']');
}

static void write_entity(struct tt_json_writer *json, const struct tt_summary *summary,
                         const struct tt_entity *entity)
{
    const struct tt_entity_key *key = &entity->key;
    open_on_new_line(json, NULL, '{');
    if (key->name)
        tt_json_put_string(json, "name", tt_summary_text(summary, key->name));
    if (key->script)
        tt_json_put_string(json, "script", tt_summary_text(summary, key->script));
    if (key->line)
        tt_json_put_integer(json, "line", key->line);
    if (key->column)
        tt_json_put_integer(json, "column", key->column);
    if (key->caller)
        tt_json_put_string(json, tt_entity_kind_is_caller(key->kind) ? "caller" : "method",
                           tt_summary_text(summary, key->caller));
    if (key->worker)
        tt_json_put_string(json, "worker", tt_summary_text(summary, key->worker));
    for (enum tt_measure measure = 0; measure < TT_MEASURES; measure++) {
        if (!tt_entity_kind_has(key->kind, measure))
            continue;
        write_values(json, entity, summary->runs.count, measure);
        write_capped(json, summary, entity, measure);
    }
    tt_json_close(json, '}');
}

static void write_view(struct tt_json_writer *json, const struct tt_summary *summary,
                       const struct tt_entity *const *sorted, uint32_t view)
{
    tt_json_put_string(json, "unit", tt_str_of(tt_summary_unit(summary, view, TT_MEASURE_TOTAL)));
    unsigned lacks = tt_summary_lacks(summary, view, (struct tt_side){0, summary->runs.count});
    for (uint32_t kind = 0; kind < TT_ENTITY_KINDS; kind++) {
        if (lacks & tt_entity_kind_needs(kind))
            continue;
        open_on_new_line(json, tt_entity_kind_name(kind), '[');
        for (size_t i = 0; i < summary->entities.count; i++) {
            if (sorted[i]->key.view == view && sorted[i]->key.kind == kind) {
                write_entity(json, summary, sorted[i]);
                tt_json_newline(json); /* before the bracket too, unless the list is empty */
            }
        }
        tt_json_close(json, ']');
    }
}

static bool write_symbols(struct tt_json_writer *json, const struct tt_summary *summary)
{
    tt_ids symbols = {0};
    bool ok = tt_summary_list_symbols(summary, &symbols);
    if (ok && symbols.count) {
        open_on_new_line(json, "symbols", '[');
        for (size_t i = 0; i < symbols.count; i++) {
            tt_json_newline(json);
            tt_json_put_string(json, NULL, tt_summary_text(summary, symbols.items[i]));
        }
        close_on_new_line(json, ']');
    }
    free(symbols.items);
    return ok;
}

static int by_name(const void *a, const void *b, const void *summary)
{
    return tt_entity_compare(summary, *(const struct tt_entity *const *)a,
                             *(const struct tt_entity *const *)b);
}

bool tt_baseline_write(struct tt_output *out, const struct tt_summary *summary,
                       const tt_views *views)
{
    const struct tt_entity **sorted = tt_allocate(summary->entities.count, sizeof *sorted);
    for (size_t i = 0; sorted && i < summary->entities.count; i++)
        sorted[i] = &summary->entities.items[i];
    bool ok = sorted && tt_sort(sorted, summary->entities.count, sizeof *sorted, by_name, summary);
    if (ok) {
        struct tt_json_writer json = {out, .is_spaced = true};
        tt_json_open(&json, NULL, '{');
        tt_json_newline(&json);
        tt_write_text(tt_json_put(&json, "format"), TT_BASELINE_FORMAT);
        tt_json_newline(&json);
        tt_json_put_integer(&json, "version", TT_BASELINE_VERSION);
        write_runs(&json, summary);
        write_damage(&json, &summary->warnings);
        open_on_new_line(&json, "views", '[');
        for (uint32_t view = 0; view < views->count; view++) {
            open_on_new_line(&json, NULL, '{');
            tt_json_put_string(&json, "options", tt_str_of(views->items[view].options));
            if (views->items[view].options_without_routes)
                tt_json_put_string(&json, "options_without_routes",
                                   tt_str_of(views->items[view].options_without_routes));
            write_view(&json, summary, sorted, view);
            close_on_new_line(&json, '}');
        }
        close_on_new_line(&json, ']');
        ok = write_symbols(&json, summary);
        close_on_new_line(&json, '}');
        tt_write_char(out, '\n');
    }
    free(sorted);
    return ok;
}
