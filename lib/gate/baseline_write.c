/* Written by hand, a subject a line and in order, so that a change to the file reads well in a
 * review. */
#include "base/sort.h"
#include "gate/baseline.h"
#include "render/escape.h"

static void write_member(struct tt_output *out, const char *key, struct tt_str text)
{
    tt_write_format(out, "\"%s\": ", key);
    tt_write_json_string(out, text);
    tt_write_text(out, ", ");
}

static void write_runs(struct tt_output *out, const struct tt_summary *summary)
{
    tt_write_text(out, "  \"runs\": [");
    for (size_t i = 0; i < summary->runs.count; i++) {
        const struct tt_run *run = &summary->runs.items[i];
        tt_write_text(out, i ? ",\n    {" : "\n    {");
        write_member(out, "name", tt_summary_text(summary, run->name));
        tt_write_format(out,
                        "\"files\": %u, \"empty\": %s, \"cpu_throttling\": ", (unsigned)run->files,
                        run->is_empty ? "true" : "false");
        tt_write_double(out, run->throttling);
        tt_write_char(out, '}');
    }
    tt_write_text(out, "\n  ],\n");
}

static void write_damage(struct tt_output *out, const struct tt_warnings *warnings)
{
    const char *separator = "";
    tt_write_text(out, "  \"damage\": {");
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
        if (!warnings->of[code].count || tt_warning_severity(code) != TT_DAMAGE)
            continue;
        tt_write_format(out, "%s\"%s\": ", separator, tt_warning_name(code));
        tt_write_integer(out, warnings->of[code].count);
        separator = ", ";
    }
    tt_write_text(out, "},\n");
}

static void write_values(struct tt_output *out, const struct tt_entity *entity, size_t runs,
                         enum tt_measure measure)
{
    tt_write_format(out, "\"%s\": [", tt_measure_name(measure));
    for (size_t run = 0; run < runs; run++) {
        int64_t value = tt_entity_value(entity, run, measure);
        tt_write_text(out, run ? "," : "");
        if (value == TT_NONE || !tt_entity_is_present(entity, (struct tt_side){run, 1}))
            tt_write_text(out, "null");
        else
            tt_write_integer(out, value);
    }
    tt_write_char(out, ']');
}

static void write_entity(struct tt_output *out, const struct tt_summary *summary,
                         const struct tt_entity *entity)
{
    const struct tt_entity_key *key = &entity->key;
    if (key->name)
        write_member(out, "name", tt_summary_text(summary, key->name));
    if (key->script)
        write_member(out, "script", tt_summary_text(summary, key->script));
    if (key->line)
        tt_write_format(out, "\"line\": %u, ", (unsigned)key->line);
    if (key->caller)
        write_member(out, "caller", tt_summary_text(summary, key->caller));
    const char *separator = "";
    for (enum tt_measure measure = 0; measure < TT_MEASURES; measure++) {
        if (!tt_entity_kind_has(key->kind, measure))
            continue;
        tt_write_text(out, separator);
        write_values(out, entity, summary->runs.count, measure);
        separator = ", ";
    }
}

static void write_view(struct tt_output *out, const struct tt_summary *summary,
                       const struct tt_entity *const *sorted, uint32_t view)
{
    tt_write_text(out, "\"unit\": ");
    tt_write_json_string(out, tt_str_of(tt_summary_unit(summary, view, TT_MEASURE_TOTAL)));
    for (uint32_t kind = 0; kind < TT_ENTITY_KINDS; kind++) {
        const char *separator = "";
        tt_write_format(out, ",\n      \"%s\": [", tt_entity_kind_name(kind));
        for (size_t i = 0; i < summary->entities.count; i++) {
            if (sorted[i]->key.view != view || sorted[i]->key.kind != kind)
                continue;
            tt_write_format(out, "%s\n        {", separator);
            write_entity(out, summary, sorted[i]);
            tt_write_char(out, '}');
            separator = ",";
        }
        tt_write_text(out, *separator ? "\n      ]" : "]");
    }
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
        tt_write_format(out, "{\n  \"format\": %s,\n  \"version\": %d,\n", TT_BASELINE_FORMAT,
                        TT_BASELINE_VERSION);
        write_runs(out, summary);
        write_damage(out, &summary->warnings);
        tt_write_text(out, "  \"views\": [");
        for (uint32_t view = 0; view < views->count; view++) {
            tt_write_text(out, view ? ",\n    {" : "\n    {");
            write_member(out, "options", tt_str_of(views->items[view].options));
            write_view(out, summary, sorted, view);
            tt_write_text(out, "\n    }");
        }
        tt_write_text(out, "\n  ]\n}\n");
    }
    free(sorted);
    return ok;
}
