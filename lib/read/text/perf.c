/* The output of `perf script`: for each sample a header, and then its stack from the leaf up. */
#include "model/profile_builder.h"
#include "read/text/lines.h"
#include "read/text/perf_line.h"
#include "read/text/text.h"
#include "read/v8/code_name.h"

struct perf {
    struct tt_lines lines;
    struct tt_profile_builder profile_builder;
    struct tt_map threads;
    bool has_event;
    uint32_t event; /* the one that is read */

    /* The same few lines fill the file, so each is parsed once. */
    struct tt_pool frame_lines;
    tt_ids frame_of_line;

    enum { BETWEEN_SAMPLES, IN_SAMPLE, IN_OTHER_EVENT } state;
    struct tt_sample sample;
    uint32_t thread;
    uint32_t header_frame; /* stands in for a stack, if none follows */
    tt_ids frames;
};

static bool is_remark(struct tt_str line)
{
    return tt_str_starts_with(line, "#");
}

bool tt_perf_sniff(struct tt_str head)
{
    enum { MOST_STRAY_LINES = 20 };
    struct tt_perf_header header;
    struct tt_perf_frame frame;
    bool follows_header = false;
    struct tt_str line;
    for (int strays = 0; strays < MOST_STRAY_LINES && tt_lines_peek(&head, false, &line);) {
        if (!line.len || is_remark(line))
            continue;
        if (follows_header && tt_perf_parse_frame(line, &frame) &&
            (line.ptr[0] == '\t' || frame.object.len))
            return true;
        follows_header = tt_perf_parse_header(line, true, &header);
        if (follows_header && header.ts != TT_NONE && header.tid != TT_NONE &&
            (header.event.len || tt_perf_parse_frame(header.rest, &frame)))
            return true;
        strays++;
    }
    return false;
}

/* The name of a JIT's map holds the process's id, which would keep two runs from matching. */
static uint32_t make_frame(struct tt_trace *trace, struct tt_perf_frame parsed)
{
    struct tt_str name = parsed.symbol, type;
    uint32_t script = tt_str_split(&name, ':', &type) && name.len && name.ptr[0] != ':'
                          ? tt_v8_code_frame(trace, type, name)
                          : 0;
    if (script)
        return script;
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
    struct tt_perf_frame parsed;
    if (!perf->frame_of_line.items[id] && tt_perf_parse_frame(line, &parsed))
        perf->frame_of_line.items[id] = make_frame(trace, parsed);
    return perf->frame_of_line.items[id];
}

static uint32_t thread_of(struct perf *perf, const struct tt_perf_header *header)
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

/* The event that was asked for, or else the first. A clock's periods are nanoseconds. */
static bool is_chosen(struct perf *perf, const struct tt_perf_header *header)
{
    struct tt_builder *builder = perf->lines.builder;
    if (perf->has_event && tt_str_equal(tt_trace_text(builder->trace, perf->event), header->event))
        return true;
    const char *asked = builder->needs.metric;
    bool takes_first = !asked || tt_str_matches(tt_str_of(asked), "wall,samples");
    bool is_asked =
        header->event.len && tt_profile_builder_offer(&perf->profile_builder, header->event);
    if (perf->has_event || !(is_asked || takes_first)) {
        tt_warn(&builder->trace->warnings, TT_WARN_OTHER_EVENTS, 1, "first %.*s",
                TT_STR_ARGS(header->event));
        return false;
    }
    perf->has_event = true;
    perf->event = tt_trace_intern(builder->trace, header->event);
    if (header->period == TT_NONE)
        tt_profile_builder_set_unit(&perf->profile_builder, tt_str_of(TT_UNIT_SAMPLES));
    else if (!tt_str_matches(header->event, "cpu-clock*,task-clock*"))
        tt_profile_builder_set_unit(&perf->profile_builder,
                                    header->event.len ? header->event : tt_str_of("events"));
    return true;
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
    perf->frames.count = 0;
    perf->state = BETWEEN_SAMPLES;
}

static void begin_sample(struct perf *perf, const struct tt_perf_header *header)
{
    end_sample(perf);
    perf->state = IN_OTHER_EVENT;
    if (tt_str_starts_with(tt_str_trim(header->rest), "PERF_RECORD_LOST"))
        tt_lines_reject(&perf->lines, "perf lost samples here; record with a larger -m");
    if (tt_str_starts_with(tt_str_trim(header->rest), "PERF_RECORD_") ||
        tt_str_starts_with(header->event, "PERF_RECORD_") || !is_chosen(perf, header))
        return;
    perf->state = IN_SAMPLE;
    perf->thread = thread_of(perf, header);
    perf->sample =
        (struct tt_sample){header->ts, header->period == TT_NONE ? 1 : header->period, .count = 1};
    struct tt_perf_frame parsed;
    perf->header_frame = tt_perf_parse_frame(header->rest, &parsed)
                             ? make_frame(perf->lines.builder->trace, parsed)
                             : 0;
}

static void parse_line(struct perf *perf, struct tt_str line)
{
    struct tt_perf_header header;
    bool is_between = perf->state == BETWEEN_SAMPLES;
    if (line.ptr[0] != '\t' && tt_perf_parse_header(line, is_between, &header)) {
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

const char *tt_perf_read(struct tt_builder *builder, struct tt_input *in)
{
    struct perf perf = {{builder, in}, {builder}};
    for (struct tt_str line; tt_lines_next(&perf.lines, &line);) {
        if (!line.len)
            end_sample(&perf);
        else if (!is_remark(line))
            parse_line(&perf, line);
    }
    end_sample(&perf);
    tt_profile_builder_end(&perf.profile_builder);
    tt_map_release(&perf.threads);
    tt_pool_release(&perf.frame_lines);
    free(perf.frame_of_line.items);
    free(perf.frames.items);
    return tt_lines_finish(&perf.lines, "perf-script");
}
