/* The output of `perf script`: for each sample a header, and then its stack from the leaf up. */
#include "base/number.h"
#include "model/profile_builder.h"
#include "read/reader.h"
#include "read/text/lines.h"
#include "read/v8/code_name.h"

/* "COMM PID/TID [CPU] TIME: PERIOD EVENT: REST". What is absent is TT_NONE or empty. */
struct perf_header {
    struct tt_str comm, event, rest;
    int64_t pid, tid, ts, period;
};

/* "ADDRESS SYMBOL+OFFSET (OBJECT)" */
struct perf_frame {
    struct tt_str symbol, object;
};

/* Android's simpleperf puts tabs between some fields. */
static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static struct tt_str trim(struct tt_str text)
{
    while (text.len && is_blank(text.ptr[0]))
        text = tt_str_after(text, 1);
    while (text.len && is_blank(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

static struct tt_str parse_first_word(struct tt_str *text)
{
    *text = trim(*text);
    struct tt_str word = {text->ptr, 0};
    while (word.len < text->len && !is_blank(word.ptr[word.len]))
        word.len++;
    *text = tt_str_after(*text, word.len);
    return word;
}

static struct tt_str last_word(struct tt_str text)
{
    size_t start = text.len;
    while (start && !is_blank(text.ptr[start - 1]))
        start--;
    return tt_str_after(text, start);
}

static struct tt_str without_last_word(struct tt_str text)
{
    return trim((struct tt_str){text.ptr, text.len - last_word(text).len});
}

static bool parse_ids(struct tt_str word, struct perf_header *header)
{
    struct tt_str first = {0};
    tt_str_split(&word, '/', &first);
    if (!word.len)
        return tt_parse_integer(first, &header->tid);
    return tt_parse_integer(first, &header->pid) && tt_parse_integer(word, &header->tid);
}

/* From the right, since a thread's name may hold spaces, digits and brackets. */
static bool parse_thread(struct tt_str text, struct perf_header *header)
{
    int64_t cpu;
    struct tt_str word = last_word(text);
    if (tt_str_matches(word, "[*]") &&
        tt_parse_integer((struct tt_str){word.ptr + 1, word.len - 2}, &cpu))
        text = without_last_word(text);
    bool has_ids = parse_ids(last_word(text), header);
    header->comm = has_ids ? without_last_word(text) : text;
    return has_ids;
}

/* With no time before it, a period is told from a thread's id by its column, which is ten wide. */
static struct tt_str parse_period_from_end(struct tt_str text, int64_t *period)
{
    enum { PERIOD_WIDTH = 10 };
    struct tt_str before = without_last_word(text);
    bool is_period =
        text.len - before.len > PERIOD_WIDTH && tt_parse_integer(last_word(text), period);
    return is_period ? before : text;
}

static void parse_after_time(struct tt_str text, struct perf_header *header)
{
    struct tt_str rest = text, word = parse_first_word(&rest);
    /* An address, which may come next instead, stands in a column that is sixteen wide. */
    if (text.len - rest.len < 16 && tt_parse_integer(word, &header->period)) {
        text = rest;
        word = parse_first_word(&rest);
    }
    bool is_event = tt_str_ends_with(word, ":");
    if (is_event)
        header->event = (struct tt_str){word.ptr, word.len - 1};
    header->rest = is_event ? rest : text;
}

/* A header with neither a time nor an event looks like much else, so it counts only if `is_due`. */
static bool parse_header(struct tt_str line, bool is_due, struct perf_header *header)
{
    const struct perf_header blank = {
        .pid = TT_NONE, .tid = TT_NONE, .ts = TT_NONE, .period = TT_NONE};
    line = trim(line);
    for (struct tt_str rest = line, word; (word = parse_first_word(&rest)).len;) {
        if (!tt_str_ends_with(word, ":"))
            continue;
        *header = blank;
        word.len--;
        struct tt_str before = trim((struct tt_str){line.ptr, (size_t)(word.ptr - line.ptr)});
        if (tt_str_find(word, ".") && tt_parse_scaled(word, 9, &header->ts)) {
            parse_thread(before, header);
            parse_after_time(rest, header);
            return header->period == TT_NONE || header->period >= 0;
        }
        header->event = word;
        header->rest = rest;
        bool is_name = word.len && (word.ptr[0] < '0' || word.ptr[0] > '9');
        if (is_name && parse_thread(parse_period_from_end(before, &header->period), header))
            return header->period == TT_NONE || header->period >= 0;
    }
    *header = blank;
    return is_due && parse_thread(parse_period_from_end(line, &header->period), header) &&
           (header->period == TT_NONE || header->period >= 0);
}

/* The index of the bracket that opens the last group, as in "f(int) (/lib/a.so (deleted))". */
static size_t find_object(struct tt_str text)
{
    size_t open = 0;
    for (size_t at = text.len; tt_str_ends_with(text, ")") && at-- > 0;) {
        open += text.ptr[at] == ')';
        if (text.ptr[at] == '(' && --open == 0)
            return !at || is_blank(text.ptr[at - 1]) ? at : text.len;
    }
    return text.len;
}

static struct tt_str without_offset(struct tt_str symbol)
{
    size_t start = symbol.len;
    while (start && symbol.ptr[start - 1] != '+')
        start--;
    uint64_t offset;
    struct tt_str tail = tt_str_after(symbol, start);
    if (start && tt_str_starts_with(tail, "0x") && tt_parse_hex(tt_str_after(tail, 2), &offset))
        symbol.len = start - 1;
    return symbol;
}

static bool parse_frame(struct tt_str line, struct perf_frame *frame)
{
    uint64_t address;
    if (!tt_parse_hex(parse_first_word(&line), &address))
        return false;
    line = trim(line);
    size_t open = find_object(line);
    frame->symbol = without_offset(trim((struct tt_str){line.ptr, open}));
    frame->object = open < line.len ? (struct tt_str){line.ptr + open + 1, line.len - open - 2}
                                    : (struct tt_str){0};
    return true;
}

struct perf {
    struct tt_lines lines;
    struct tt_profile_builder profile_builder;
    struct tt_map threads;
    bool has_event;
    uint32_t event;      /* the one that is read */
    uint32_t last_event; /* of the last sample that was read, which may be a part of `event` */

    /* The same few lines fill the file, so each is parsed once. */
    struct tt_pool frame_lines;
    tt_ids frame_of_line;

    enum { BETWEEN_SAMPLES, IN_SAMPLE, IN_OTHER_EVENT } state;
    struct tt_sample sample;
    uint32_t thread;
    uint32_t header_frame; /* stands in for a stack, if none follows */
    tt_ids frames;

    size_t first_stack; /* of this file's, in the trace */
    bool has_stacks;    /* some sample had frames under its header */
};

static bool is_comment(struct tt_str line)
{
    return tt_str_starts_with(line, "#");
}

bool tt_perf_sniff(struct tt_str head)
{
    enum { MOST_STRAY_LINES = 20 };
    struct perf_header header;
    struct perf_frame frame;
    bool follows_header = false;
    struct tt_str line;
    for (int strays = 0; strays < MOST_STRAY_LINES && tt_lines_peek(&head, false, &line);) {
        if (!line.len || is_comment(line))
            continue;
        if (follows_header && parse_frame(line, &frame) &&
            (line.ptr[0] == '\t' || frame.object.len))
            return true;
        follows_header = parse_header(line, true, &header);
        if (follows_header && header.ts != TT_NONE && header.tid != TT_NONE &&
            (header.event.len || parse_frame(header.rest, &frame)))
            return true;
        strays++;
    }
    return false;
}

/* The name of a JIT's map holds the process's id, which would keep two runs from matching. */
static uint32_t make_frame(struct tt_trace *trace, struct perf_frame parsed)
{
    uint32_t compiled = tt_v8_perf_frame(trace, parsed.symbol);
    if (compiled)
        return compiled;
    bool is_kernel = tt_str_matches(parsed.object, "[kernel*,[guest*,*vmlinux*,*.ko,*.ko.*");
    bool is_file = !tt_str_matches(parsed.object, "*perf-*.map,*jitted-*.so,[unknown],inlined");
    struct tt_frame frame = {
        .name = tt_trace_intern(trace, parsed.symbol.len ? parsed.symbol : tt_str_of("[unknown]")),
        .category =
            tt_trace_intern(trace, tt_str_of(is_kernel ? TT_CATEGORY_KERNEL : TT_CATEGORY_NATIVE)),
        .url = is_file ? tt_trace_intern(trace, parsed.object) : 0,
        .type = TT_FRAME_FUNCTION,
    };
    return tt_trace_frame(trace, frame);
}

/* 0 if the line is no frame. */
static uint32_t frame_of(struct perf *perf, struct tt_str line)
{
    struct tt_trace *trace = perf->lines.builder->trace;
    uint32_t id = 0;
    if (!tt_trace_allocated(trace, tt_pool_intern(&perf->frame_lines, line, &id) &&
                                       TT_EXTEND(&perf->frame_of_line, (size_t)id + 1)))
        return 0;
    struct perf_frame parsed;
    if (!perf->frame_of_line.items[id] && parse_frame(line, &parsed))
        perf->frame_of_line.items[id] = make_frame(trace, parsed);
    return perf->frame_of_line.items[id];
}

static uint32_t thread_of(struct perf *perf, const struct perf_header *header)
{
    struct tt_builder *builder = perf->lines.builder;
    uint32_t comm = tt_trace_intern(builder->trace, header->comm);
    struct tt_key key = {(uint64_t)header->pid, (uint64_t)header->tid, comm};
    uint32_t thread = tt_map_get(&perf->threads, key);
    if (!thread) {
        uint32_t process = tt_builder_process(builder, (struct tt_os_id){header->pid});
        thread = tt_builder_new_thread(builder, process, (struct tt_os_id){header->tid, comm});
        tt_trace_allocated(builder->trace, tt_map_put(&perf->threads, key, thread));
    }
    return thread;
}

/* With several kinds of core, perf splits an event such as "cycles:P" into one for each kind, such
 * as "cpu_atom/cycles/P". Gives the whole event's name. */
static uint32_t whole_event(struct tt_trace *trace, struct tt_str event)
{
    if (!tt_str_matches(event, "cpu_*/*/*,armv*/*/*,apple_*/*/*"))
        return tt_trace_intern(trace, event);
    struct tt_str core, name;
    tt_str_split(&event, '/', &core);
    tt_str_split(&event, '/', &name);
    return tt_trace_intern_format(trace, "%.*s%s%.*s", TT_STR_ARGS(name), event.len ? ":" : "",
                                  TT_STR_ARGS(event));
}

static bool offer(struct perf *perf, uint32_t event)
{
    struct tt_str name = tt_trace_text(perf->lines.builder->trace, event);
    return event && tt_profile_builder_offer(&perf->profile_builder, name);
}

/* A clock's periods are nanoseconds. */
static void choose_event(struct perf *perf, uint32_t event, bool has_period)
{
    struct tt_str name = tt_trace_text(perf->lines.builder->trace, event);
    perf->has_event = true;
    perf->event = event;
    if (!has_period)
        tt_profile_builder_set_unit(&perf->profile_builder, tt_str_of(TT_UNIT_SAMPLES));
    else if (!tt_str_matches(name, "cpu-clock*,task-clock*"))
        tt_profile_builder_set_unit(&perf->profile_builder, event ? name : tt_str_of("events"));
}

/* The event that was asked for, or else the first. */
static bool is_chosen(struct perf *perf, const struct perf_header *header)
{
    struct tt_trace *trace = perf->lines.builder->trace;
    if (perf->has_event && tt_str_equal(tt_trace_text(trace, perf->last_event), header->event))
        return true;
    const char *asked = perf->lines.builder->needs.metric;
    bool takes_first = !asked || tt_str_matches(tt_str_of(asked), "wall,samples");
    uint32_t part = tt_trace_intern(trace, header->event);
    uint32_t whole = whole_event(trace, header->event);
    bool wants_whole = offer(perf, whole) || takes_first;
    bool wants_part = part != whole && offer(perf, part);
    if (!perf->has_event && (wants_whole || wants_part))
        choose_event(perf, wants_part ? part : whole, header->period != TT_NONE);
    if (perf->has_event && (perf->event == whole || perf->event == part)) {
        perf->last_event = part;
        return true;
    }
    tt_warn(&trace->warnings, TT_WARN_OTHER_EVENTS, 1, "first %.*s", TT_STR_ARGS(header->event));
    return false;
}

static void end_sample(struct perf *perf)
{
    if (perf->state == IN_SAMPLE) {
        perf->sample.stack =
            !perf->frames.count && perf->header_frame
                ? tt_profile_builder_stack(&perf->profile_builder, 0, perf->header_frame)
                : tt_profile_builder_stack_from_leaf(&perf->profile_builder, &perf->frames);
        tt_profile_builder_add(&perf->profile_builder, perf->thread, perf->sample);
    }
    perf->has_stacks |= perf->state == IN_SAMPLE && perf->frames.count;
    perf->frames.count = 0;
    perf->state = BETWEEN_SAMPLES;
}

static void begin_sample(struct perf *perf, const struct perf_header *header)
{
    end_sample(perf);
    perf->state = IN_OTHER_EVENT;
    if (tt_str_starts_with(trim(header->rest), "PERF_RECORD_LOST"))
        tt_lines_reject(&perf->lines, "perf lost samples here; record with a larger -m");
    if (tt_str_starts_with(trim(header->rest), "PERF_RECORD_") ||
        tt_str_starts_with(header->event, "PERF_RECORD_") || !is_chosen(perf, header))
        return;
    perf->state = IN_SAMPLE;
    perf->thread = thread_of(perf, header);
    perf->sample =
        (struct tt_sample){header->ts, header->period == TT_NONE ? 1 : header->period, .count = 1};
    struct perf_frame parsed;
    perf->header_frame =
        parse_frame(header->rest, &parsed) ? make_frame(perf->lines.builder->trace, parsed) : 0;
}

static void parse_line(struct perf *perf, struct tt_str line)
{
    struct perf_header header;
    bool is_between = perf->state == BETWEEN_SAMPLES;
    if (line.ptr[0] != '\t' && parse_header(line, is_between, &header)) {
        begin_sample(perf, &header);
        return;
    }
    bool is_source_line = line.len > 2 && tt_str_starts_with(line, "  ") && line.ptr[2] != ' ' &&
                          !tt_str_find(tt_str_after(line, 2), " (/");
    if (!is_between && is_source_line)
        return;
    uint32_t frame = is_between ? 0 : frame_of(perf, line);
    if (frame)
        tt_trace_allocated(perf->lines.builder->trace, TT_PUSH(&perf->frames, frame));
    else
        tt_lines_reject(&perf->lines, "neither a sample's header nor a frame under one");
}

/* perf ends every line, but a whole file may have lost its last newline on the way here. */
static bool is_whole_line(const struct perf *perf, struct tt_str line)
{
    return !perf->lines.is_unended || find_object(line) < line.len;
}

/* For a last stack with no blank line after it: whether the file's other stacks show that more
 * frames should have followed. */
static bool lacks_callers(const struct perf *perf)
{
    const struct tt_trace *trace = perf->lines.builder->trace;
    if (!perf->frames.count)
        return perf->has_stacks && !perf->header_frame;
    bool has_caller = false;
    for (size_t id = perf->first_stack; id < trace->stacks.count; id++) {
        if (trace->stacks.items[id].frame != TT_LAST(&perf->frames))
            continue;
        if (!trace->stacks.items[id].parent)
            return false;
        has_caller = true;
    }
    return has_caller;
}

/* A stack that is cut has lost its outer frames, so it is left out. */
static void end_last_sample(struct perf *perf)
{
    bool is_cut = perf->lines.is_cut || perf->lines.in->cut_short;
    if (perf->state == IN_SAMPLE && (lacks_callers(perf) || (is_cut && perf->frames.count)))
        perf->lines.is_cut = true;
    else
        end_sample(perf);
}

const char *tt_perf_read(struct tt_builder *builder, struct tt_input *in)
{
    struct perf perf = {{builder, in}, {builder}, .first_stack = builder->trace->stacks.count};
    for (struct tt_str line; tt_lines_next(&perf.lines, &line);) {
        if (is_comment(line))
            continue;
        if (!is_whole_line(&perf, line))
            perf.lines.is_cut = true;
        else if (line.len)
            parse_line(&perf, line);
        else
            end_sample(&perf);
    }
    end_last_sample(&perf);
    tt_profile_builder_end(&perf.profile_builder);
    tt_map_release(&perf.threads);
    tt_pool_release(&perf.frame_lines);
    free(perf.frame_of_line.items);
    free(perf.frames.items);
    return tt_lines_finish(&perf.lines, "perf-script");
}
