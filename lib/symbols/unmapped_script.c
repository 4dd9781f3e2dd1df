/* What the text of a script without a source map tells: the names of some anonymous functions, and
 * whether the file on the disk is what ran. */
#include "symbols/anonymous.h"
#include "symbols/code_units.h"
#include "symbols/javascript.h"
#include "symbols/url.h"

/* Not the script's own code, nor the initializers of a class, such as "<static_initializer>". */
static bool is_written_function(const struct tt_trace *trace, const struct tt_frame *frame)
{
    return frame->kind == TT_KIND_CODE && frame->column && !tt_is_top_level(frame) &&
           !tt_str_starts_with(tt_trace_text(trace, frame->name), "<");
}

static struct tt_position position_of(const struct tt_frame *frame)
{
    return (struct tt_position){frame->line - 1, frame->column - 1};
}

static bool has_written_function(const struct tt_trace *trace, const struct tt_unit *unit)
{
    for (size_t i = 0; i < unit->frames.count; i++)
        if (is_written_function(trace, &trace->frames.items[unit->frames.items[i]]))
            return true;
    return false;
}

/* A function that shows the script not to be what ran, or 0. V8 places a few in ways of its own. */
static uint32_t find_misplaced(const struct tt_trace *trace, const struct tt_unit *unit,
                               const struct tt_script *script)
{
    enum { ALLOWED_ONE_IN = 10 };
    size_t written = 0, misplaced = 0;
    uint32_t example = 0;
    for (size_t i = 0; i < unit->frames.count; i++) {
        const struct tt_frame *frame = &trace->frames.items[unit->frames.items[i]];
        if (!is_written_function(trace, frame))
            continue;
        written++;
        if (!tt_script_has_parameters(script, position_of(frame))) {
            misplaced++;
            example = example && !frame->name ? example : unit->frames.items[i];
        }
    }
    return misplaced * ALLOWED_ONE_IN > written ? example : 0;
}

static void name_anonymous(struct tt_trace *trace, const struct tt_unit *unit,
                           const struct tt_script *script)
{
    for (size_t i = 0; i < unit->frames.count; i++) {
        struct tt_frame *frame = &trace->frames.items[unit->frames.items[i]];
        struct tt_position spelled;
        if (!frame->name && is_written_function(trace, frame))
            tt_name_anonymous(trace, frame,
                              tt_script_plain_name(script, position_of(frame), &spelled));
    }
}

/* Names functions from `text` if it is what ran. Otherwise returns a function that is not in it. */
static uint32_t use_text(struct tt_trace *trace, const struct tt_unit *unit, struct tt_str text)
{
    struct tt_script script = {0};
    uint32_t misplaced = 0;
    if (tt_trace_allocated(trace, tt_script_index(text, &script)) &&
        !(misplaced = find_misplaced(trace, unit, &script)))
        name_anonymous(trace, unit, &script);
    tt_script_release(&script);
    return misplaced;
}

static void check_file(struct tt_trace *trace, const struct tt_unit *unit, tt_chars *bytes)
{
    struct tt_output path = {.descriptor = TT_TO_MEMORY};
    bool is_local = tt_write_local_path(&path, tt_trace_text(trace, unit->url));
    tt_write_char(&path, '\0');
    if (is_local && tt_trace_allocated(trace, !path.failure) &&
        tt_symbols_read(trace, path.buffer.items, bytes)) {
        uint32_t id = use_text(trace, unit, tt_chars_text(bytes));
        if (id && !unit->mismatch)
            tt_warn(&trace->warnings, TT_WARN_SOURCE_DIFFERS, 1,
                    "%.400s has no function at %u:%u, where the profile has %.100s",
                    path.buffer.items, trace->frames.items[id].line, trace->frames.items[id].column,
                    tt_frame_name(trace, id).ptr);
    }
    tt_output_release(&path);
}

void tt_check_unmapped_script(struct tt_trace *trace, const struct tt_unit *unit)
{
    if (unit->is_wasm || unit->renamed || !has_written_function(trace, unit))
        return;
    tt_chars bytes = {0};
    uint32_t copy =
        unit->stored.count == 1 ? trace->stored_sources.items[unit->stored.items[0]].path : 0;
    if (unit->text)
        use_text(trace, unit, tt_trace_text(trace, unit->text));
    else if (copy && tt_symbols_read(trace, tt_trace_text(trace, copy).ptr, &bytes))
        use_text(trace, unit, tt_chars_text(&bytes));
    /* JavaScript that was kept has the right lines, however its file has been edited since. */
    struct tt_str url = tt_url_path(tt_trace_text(trace, unit->url));
    if (!(unit->text || unit->stored.count) || tt_str_matches(url, "*.ts,*.mts,*.cts,*.tsx,*.jsx"))
        check_file(trace, unit, &bytes);
    free(bytes.items);
}
