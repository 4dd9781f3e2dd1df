/* The log of `node --prof`: where V8 put its code, and ticks whose stacks are addresses. */
#include "base/path.h"
#include "base/utf8.h"
#include "model/builder.h"
#include "model/profile_builder.h"
#include "read/reader.h"
#include "read/text/code_map.h"
#include "read/text/lines.h"
#include "read/v8/code_name.h"

enum { STATE_GC = 1 };

struct tick_log {
    struct tt_trace *trace;
    struct tt_profile_builder profile_builder;
    struct tt_code_map code, libraries;
    TT_VECTOR(char) text;
    tt_ids frames;
    tt_samples samples;
};

bool tt_tick_log_sniff(struct tt_str head)
{
    return tt_str_starts_with(head, "v8-version,") || tt_str_starts_with(head, "shared-library,");
}

static struct tt_str handle(struct tt_str *fields)
{
    struct tt_str field = {0};
    tt_str_split(fields, ',', &field);
    return field;
}

static bool parse_address(struct tt_str field, uint64_t *address)
{
    return tt_parse_hex(tt_str_after(field, tt_str_starts_with(field, "0x") ? 2 : 0), address);
}

/* Reads one character, which V8 may have written as \\, \n, \x2C or \u2028. */
static size_t unescape_one(struct tt_str *field, char *to)
{
    size_t digits = tt_str_starts_with(*field, "\\x")   ? 2
                    : tt_str_starts_with(*field, "\\u") ? 4
                                                        : 0;
    uint64_t code;
    if (digits && field->len >= 2 + digits &&
        tt_parse_hex((struct tt_str){field->ptr + 2, digits}, &code)) {
        *field = tt_str_after(*field, 2 + digits);
        return tt_utf8_encode((uint32_t)code, to);
    }
    bool is_newline = tt_str_starts_with(*field, "\\n");
    *to = (char)(is_newline ? '\n' : field->ptr[0]);
    *field = tt_str_after(*field, is_newline || tt_str_starts_with(*field, "\\\\") ? 2 : 1);
    return 1;
}

static struct tt_str unescape(struct tick_log *log, struct tt_str field)
{
    if (!tt_str_find(field, "\\") ||
        !tt_trace_allocated(log->trace, TT_RESERVE(&log->text, field.len)))
        return field;
    size_t length = 0;
    while (field.len)
        length += unescape_one(&field, log->text.items + length);
    return (struct tt_str){log->text.items, length};
}

static uint32_t native_frame(struct tt_trace *trace, uint32_t name, uint32_t url)
{
    uint32_t category = tt_trace_intern(trace, tt_str_of(TT_CATEGORY_NATIVE));
    return tt_trace_frame(trace, (struct tt_frame){name, category, url, .type = TT_FRAME_FUNCTION});
}

static uint32_t state_frame(struct tt_trace *trace, const char *name)
{
    return tt_trace_frame(trace, (struct tt_frame){tt_trace_intern(trace, tt_str_of(name)),
                                                   .type = TT_FRAME_FUNCTION});
}

/* PATH,START,END. The log has no names for what is in it. */
static bool handle_library(struct tick_log *log, struct tt_str fields)
{
    uint32_t path = tt_trace_intern(log->trace, unescape(log, handle(&fields)));
    uint64_t start, end;
    if (!parse_address(handle(&fields), &start) || !parse_address(handle(&fields), &end) ||
        end < start)
        return false;
    const char *name = tt_base_name(tt_trace_text(log->trace, path).ptr);
    uint32_t frame =
        native_frame(log->trace, tt_trace_intern_format(log->trace, "[%s]", name), path);
    return tt_trace_allocated(log->trace,
                              tt_code_map_add(&log->libraries, start, end - start, frame));
}

static struct tt_str parse_last_field(struct tt_str *fields)
{
    size_t start = fields->len;
    while (start && fields->ptr[start - 1] != ',')
        start--;
    struct tt_str field = tt_str_after(*fields, start);
    fields->len = start ? start - 1 : 0;
    return field;
}

/* TYPE,KIND,TIME,START,SIZE,NAME and for a function also ADDRESS,TIER. V8 does not escape the
 * commas in the name of a JavaScript function, so those two are found from the end. */
static bool handle_code(struct tick_log *log, struct tt_str fields)
{
    struct tt_str type = handle(&fields);
    handle(&fields);
    handle(&fields);
    uint64_t start, size;
    if (!parse_address(handle(&fields), &start) || !tt_parse_unsigned(handle(&fields), &size))
        return false;
    struct tt_str before = fields, tier = parse_last_field(&before);
    bool has_tier = tt_str_starts_with(parse_last_field(&before), "0x");
    struct tt_str name = unescape(log, has_tier ? before : fields);
    uint32_t frame = tt_v8_log_frame(log->trace, type, name, has_tier ? &tier : NULL);
    if (!frame)
        frame = native_frame(
            log->trace,
            tt_trace_intern_format(log->trace, "%.*s: %.*s", TT_STR_ARGS(type), TT_STR_ARGS(name)),
            0);
    return tt_trace_allocated(log->trace, tt_code_map_add(&log->code, start, size, frame));
}

static bool handle_move(struct tick_log *log, struct tt_str fields)
{
    uint64_t from, to;
    return parse_address(handle(&fields), &from) && parse_address(handle(&fields), &to) &&
           tt_trace_allocated(log->trace, tt_code_map_move(&log->code, from, to));
}

static bool handle_deletion(struct tick_log *log, struct tt_str fields)
{
    uint64_t start;
    if (!parse_address(handle(&fields), &start))
        return false;
    tt_code_map_remove(&log->code, start);
    return true;
}

static uint32_t frame_at(struct tick_log *log, uint64_t address)
{
    uint32_t frame = tt_code_map_frame(&log->code, address);
    return frame ? frame : tt_code_map_frame(&log->libraries, address);
}

static void push_frame(struct tick_log *log, uint32_t frame)
{
    if (frame)
        tt_trace_allocated(log->trace, TT_PUSH(&log->frames, frame));
}

/* An address may be given as a step from the one before. */
static bool handle_callers(struct tick_log *log, struct tt_str fields, uint64_t address)
{
    for (struct tt_str field;
         tt_str_split(&fields, ',', &field) && !tt_str_is(field, "overflow");) {
        bool up = tt_str_starts_with(field, "+"), down = tt_str_starts_with(field, "-");
        uint64_t value;
        if (!parse_address(tt_str_after(field, up || down), &value))
            return false;
        address = up ? address + value : down ? address - value : value;
        push_frame(log, frame_at(log, address));
    }
    return true;
}

/* PC,TIME,IS_CALLBACK,TOP,STATE,CALLER... TOP is the native callback, or else the word on top of
 * the stack, which is the caller if the code has no frame of its own. */
static bool handle_tick(struct tick_log *log, struct tt_str fields)
{
    uint64_t pc, is_callback, top, state;
    struct tt_sample sample = {.count = 1};
    if (!parse_address(handle(&fields), &pc) || !tt_parse_scaled(handle(&fields), 3, &sample.ts) ||
        !tt_parse_unsigned(handle(&fields), &is_callback) ||
        !parse_address(handle(&fields), &top) || !tt_parse_unsigned(handle(&fields), &state))
        return false;
    uint32_t leaf = state == STATE_GC ? state_frame(log->trace, "(garbage collector)")
                                      : frame_at(log, is_callback ? top : pc);
    uint32_t caller = is_callback ? 0 : tt_code_map_frame(&log->code, top);
    log->frames.count = 0;
    push_frame(log, leaf ? leaf : state_frame(log->trace, "(unknown)"));
    push_frame(log, log->trace->frames.items[caller].line ? caller : 0);
    if (!handle_callers(log, fields, pc))
        return false;
    sample.stack = tt_profile_builder_stack_from_leaf(&log->profile_builder, &log->frames);
    return tt_trace_allocated(log->trace, TT_PUSH(&log->samples, sample));
}

/* Records of other kinds say nothing about where time went. */
static bool handle_record(struct tick_log *log, struct tt_str line)
{
    static const struct {
        const char *kind;
        bool (*handle)(struct tick_log *log, struct tt_str fields);
    } records[] = {
        {"tick", handle_tick},
        {"code-creation", handle_code},
        {"code-move", handle_move},
        {"code-delete", handle_deletion},
        {"shared-library", handle_library},
    };
    struct tt_str kind = handle(&line);
    for (size_t i = 0; i < TT_COUNT(records); i++)
        if (tt_str_is(kind, records[i].kind))
            return records[i].handle(log, line);
    return !tt_str_find(kind, " ");
}

const char *tt_tick_log_read(struct tt_builder *builder, struct tt_input *in)
{
    struct tt_lines lines = {builder, in};
    struct tick_log log = {builder->trace, {builder}};
    bool has_stopped = false; /* no tick follows, so it does not matter how the file ends */
    for (struct tt_str line; tt_lines_next(&lines, &line);) {
        has_stopped = tt_str_is(line, "profiler,end") ||
                      (has_stopped && !tt_str_starts_with(line, "profiler,"));
        if (lines.is_unended)
            lines.is_cut = !has_stopped;
        else if (!handle_record(&log, line))
            tt_lines_reject(&lines, "not a record of V8's log");
    }

    uint32_t thread = tt_profile_builder_thread(&log.profile_builder, 0);
    tt_samples_measure(log.trace, &log.samples, TT_NONE);
    tt_samples_give(log.trace, &log.samples, &log.trace->threads.items[thread].samples);
    tt_profile_builder_end(&log.profile_builder);
    tt_code_map_release(&log.code);
    tt_code_map_release(&log.libraries);
    free(log.text.items);
    free(log.frames.items);
    return tt_lines_finish(&lines, "v8-tick-log");
}
