#include "gate/measurer.h"

#include "gate/script_path.h"

static uint32_t intern_normalized(struct tt_summary *summary,
                                  void (*normalize)(struct tt_output *, struct tt_str),
                                  struct tt_str text)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    normalize(&out, text);
    summary->out_of_memory |= out.failure != 0;
    uint32_t id = tt_summary_intern(summary, tt_output_text(&out));
    tt_output_release(&out);
    return id;
}

struct tt_entity tt_entity_of_label(const struct tt_measurer *measurer, enum tt_entity_kind kind,
                                    uint32_t label)
{
    const struct tt_trace *trace = measurer->selection->trace;
    const struct tt_frame *frame = &trace->frames.items[label];
    struct tt_summary *summary = measurer->summary;
    enum tt_grouping by = measurer->selection->filters->by;
    struct tt_str name = tt_frame_name(trace, label);
    bool is_file = by == TT_BY_FILE && !tt_str_starts_with(name, "(");
    /* A Wasm function stays its module's, so runs with and without a source map compare. */
    struct tt_str url = is_file ? name : tt_trace_text(trace, tt_frame_script(frame));

    struct tt_entity_key key = {measurer->view, kind,
                                .script = intern_normalized(summary, tt_write_script_path, url),
                                .line = by == TT_BY_LINE ? frame->line : 0};
    struct tt_str file_name = tt_script_name(tt_summary_text(summary, key.script));
    if (is_file)
        name = file_name.len ? file_name : tt_str_of("/");
    if (by == TT_BY_THREAD || by == TT_BY_PACKAGE)
        key.name = intern_normalized(summary, tt_write_group_name, name);
    else
        key.name = tt_summary_intern(summary, name);
    bool has_line = (tt_frame_has_source_line(frame) && !frame->module) || by == TT_BY_LINE;
    return (struct tt_entity){key, tt_summary_intern(summary, url), has_line ? frame->line : 0};
}

bool tt_narrow_to_anonymous(const struct tt_measurer *measurer, uint32_t label,
                            struct tt_entity_key *key)
{
    const struct tt_frame *frame = &measurer->selection->trace->frames.items[label];
    enum tt_grouping by = measurer->selection->filters->by;
    if ((by != TT_BY_FUNCTION && by != TT_BY_ROUTE) || !key->script ||
        !tt_str_is(tt_summary_text(measurer->summary, key->name), TT_ANONYMOUS))
        return false;
    key->kind = TT_ENTITY_ANONYMOUS;
    key->line = frame->line;
    key->column = frame->column;
    return true;
}

uint32_t tt_measurer_add(const struct tt_measurer *measurer, struct tt_entity seen)
{
    struct tt_summary *summary = measurer->summary;
    struct tt_entity *entity = tt_summary_entity(summary, seen.key);
    if (!entity)
        return 0;
    entity->line = !entity->runs.count || entity->line == seen.line ? seen.line : 0;
    entity->url = seen.url;
    return tt_summary_values(summary, entity, 0) ? (uint32_t)(entity - summary->entities.items) + 1
                                                 : 0;
}

int64_t *tt_measurer_values(const struct tt_measurer *measurer, uint32_t index)
{
    const struct tt_entity *entity = &measurer->summary->entities.items[index - 1];
    return measurer->is_capped ? tt_entity_capped(entity, 0) : tt_entity_run(entity, 0)->of;
}
