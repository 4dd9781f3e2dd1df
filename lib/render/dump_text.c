/* The dump that people read: aligned columns, with names indented by depth. */
#include "io/escape.h"
#include "model/args.h"
#include "render/dump_record.h"
#include "render/units.h"
#include "runtime/classify.h"
#include "json/writer.h"

enum { DURATION_WIDTH = 8 };

void tt_dump_text_layout(struct tt_dump *dump, struct tt_trace *trace, const tt_entries *entries,
                         struct tt_dump_title *titles)
{
    size_t widest = tt_dump_titles(trace, entries, dump->style, titles);
    dump->title_width = TT_MAX(widest, strlen("track"));
    struct tt_digits digits;
    dump->time_width = tt_milliseconds_text(tt_subtract(trace->end, trace->start), &digits).len;
}

static void write_right_aligned(struct tt_output *out, struct tt_str text, size_t width)
{
    tt_write_spaces(out, width - TT_MIN(width, text.len));
    tt_write(out, text);
    tt_write_text(out, "  ");
}

void tt_dump_text_header(struct tt_dump *dump)
{
    tt_write_color(dump->out, dump->style, TT_BOLD);
    write_right_aligned(dump->out, tt_str_of("time"), dump->time_width);
    write_right_aligned(dump->out, tt_str_of("duration"), DURATION_WIDTH);
    tt_write_format(dump->out, "%-*s  name [category] arguments", (int)dump->title_width, "track");
    tt_write_color(dump->out, dump->style, TT_RESET);
    tt_write_char(dump->out, '\n');
}

static bool needs_quotes(struct tt_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.ptr[i] <= ' ' || text.ptr[i] == '"' || text.ptr[i] == '{' ||
            text.ptr[i] == '}')
            return true;
    return text.len == 0;
}

void tt_dump_text_value(struct tt_output *out, struct tt_str text)
{
    if (!needs_quotes(text)) {
        tt_write_log_text(out, text);
    } else if (!tt_str_find(text, "##[")) {
        tt_write_json_string(out, text);
    } else {
        struct tt_output quoted = {.descriptor = TT_TO_MEMORY};
        tt_write_json_string(&quoted, text);
        tt_write_log_text(out, tt_output_text(&quoted));
        out->failure = out->failure ? out->failure : quoted.failure;
        tt_output_release(&quoted);
    }
}

static void write_args(struct tt_output *out, struct tt_dump *dump, uint32_t first, bool keyed)
{
    const struct tt_trace *trace = dump->trace;
    for (uint32_t id = first; id; id = trace->args.items[id].next) {
        const struct tt_arg *arg = &trace->args.items[id];
        if (id != first)
            tt_write_char(out, ' ');
        if (keyed) {
            tt_write_cached(out, &dump->names, arg->key);
            tt_write_char(out, '=');
        }
        if (tt_arg_is_container(arg)) {
            tt_write_char(out, arg->type == TT_ARG_OBJECT ? '{' : '[');
            write_args(out, dump, arg->first, arg->type == TT_ARG_OBJECT);
            tt_write_char(out, arg->type == TT_ARG_OBJECT ? '}' : ']');
        } else if (arg->type == TT_ARG_STRING) {
            tt_write_cached(out, &dump->values, arg->string);
        } else if (arg->type == TT_ARG_INTEGER) {
            tt_write_integer(out, arg->integer);
        } else {
            struct tt_digits digits;
            tt_write(out, tt_arg_text(trace, arg, &digits));
        }
    }
}

static void write_run(struct tt_output *out, const struct tt_record *record)
{
    struct tt_digits digits;
    tt_write_text(out, " (");
    tt_write_unsigned(out, record->run.length);
    tt_write_text(out, " slices within ");
    tt_write(out, tt_duration_text(record->run.span, &digits));
    tt_write_char(out, ')');
}

/* Everything after the name. */
static void write_details(struct tt_output *out, struct tt_dump *dump,
                          const struct tt_record *record)
{
    const struct tt_trace *trace = dump->trace;
    uint32_t category = trace->frames.items[record->frame].category;
    if (record->run.length)
        write_run(out, record);
    if (record->type == TT_COUNTER) {
        tt_write_text(out, " = ");
        tt_write_double(out, record->value);
    }
    for (size_t i = 1; record->stack && i < record->stack->count; i++) {
        tt_write_text(out, " < ");
        tt_write_cached_frame(out, &dump->names, record->stack->items[i]);
    }
    if (category) {
        tt_write_text(out, " [");
        tt_write_cached(out, &dump->names, category);
        tt_write_char(out, ']');
    }
    if (record->detail->args) {
        tt_write_char(out, ' ');
        write_args(out, dump, record->detail->args, true);
    }
    for (uint32_t id = record->detail->flows; id; id = trace->flows.items[id].next) {
        tt_write_text(out, trace->flows.items[id].terminates ? " (ends flow " : " (flow ");
        tt_write_unsigned(out, trace->flows.items[id].id);
        tt_write_char(out, ')');
    }
    if (record->clipped)
        tt_write_text(out, " (clipped)");
}

static struct tt_str duration_text(const struct tt_record *record, struct tt_digits *digits)
{
    static const char *const kinds[] = {[TT_INSTANT] = "instant",
                                        [TT_COUNTER] = "counter",
                                        [TT_FLOW] = "flow",
                                        [TT_RECORD_SAMPLE] = "sample"};
    if (record->type != TT_SLICE)
        return tt_str_of(kinds[record->type]);
    return record->dur == TT_NONE ? tt_str_of("no end") : tt_duration_text(record->dur, digits);
}

static void write_title(struct tt_dump *dump, struct tt_dump_title title)
{
    struct tt_output *out = dump->out;
    tt_write_color(out, dump->style, TT_CYAN);
    tt_write_cached(out, &dump->names, title.string);
    tt_write_color(out, dump->style, TT_RESET);
    tt_write_spaces(out, dump->title_width - title.width + 2);
}

static struct tt_str name_of(const struct tt_dump *dump, const struct tt_record *record)
{
    return record->run.has_several_names
               ? tt_str_of(tt_repeated_event_glob(dump->trace, record->frame))
               : tt_frame_name(dump->trace, record->frame);
}

/* In a terminal a line is cut at the edge, since wrapped lines would hide the nesting. */
static void write_fitted_rest(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    size_t used = dump->time_width + DURATION_WIDTH + dump->title_width + 6 +
                  tt_indent_width(record->depth, TT_DEEPEST_INDENT);
    size_t room = dump->style.width - TT_MIN(dump->style.width, used);
    room -= tt_write_fitted(out, name_of(dump, record), room, false);
    dump->scratch.buffer.count = 0;
    write_details(&dump->scratch, dump, record);
    tt_write_color(out, dump->style, TT_DIM);
    tt_write_fitted(out, tt_output_text(&dump->scratch), room, false);
}

void tt_dump_text(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    const struct tt_trace *trace = dump->trace;
    struct tt_digits digits;
    write_right_aligned(out, tt_milliseconds_text(tt_subtract(record->ts, trace->start), &digits),
                        dump->time_width);
    write_right_aligned(out, duration_text(record, &digits), DURATION_WIDTH);
    write_title(dump, dump->titles[record->track]);
    tt_write_indent(out, record->depth, TT_DEEPEST_INDENT);
    if (dump->style.width) {
        write_fitted_rest(dump, record);
    } else {
        if (record->run.has_several_names)
            tt_write_log_text(out, name_of(dump, record));
        else
            tt_write_cached_frame(out, &dump->names, record->frame);
        tt_write_color(out, dump->style, TT_DIM);
        write_details(out, dump, record);
    }
    tt_write_color(out, dump->style, TT_RESET);
    tt_write_char(out, '\n');
}
