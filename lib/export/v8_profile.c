#include "export/v8_profile.h"

#include "model/args.h"
#include "render/units.h"
#include "json/writer.h"

/* These nodes come first. The others are numbered by their stack's id. */
enum { ROOT_NODE = 1, IDLE_NODE, COLLECTOR_NODE };

struct tick {
    int64_t ts;
    int64_t node;
};

struct chunk {
    struct tt_json_writer json;
    const struct tt_export_timeline *timeline;
    const struct tt_trace *trace;
    TT_VECTOR(struct tick) ticks;
    bool *used; /* by stack */
};

static int64_t node_of(uint32_t stack)
{
    return stack ? (int64_t)stack + COLLECTOR_NODE : ROOT_NODE;
}

int64_t tt_v8_chunk_start(const struct tt_export_timeline *timeline)
{
    const struct tt_window *window = &timeline->selection->window;
    const tt_samples *samples = tt_track_samples(timeline->trace, timeline->track);
    for (size_t i = 0; samples && i < samples->count; i++)
        if (tt_window_touches(window, tt_sample_interval(&samples->items[i])))
            return tt_window_clip(window, tt_sample_interval(&samples->items[i])).start;
    return TT_NONE;
}

/* DevTools knows one node for each state of the engine, and only under the root. */
static int64_t use_stack(struct chunk *chunk, uint32_t leaf)
{
    const struct tt_frame *frame =
        &chunk->trace->frames.items[chunk->trace->stacks.items[leaf].frame];
    if (frame->traits & TT_TRAIT_PSEUDO &&
        (frame->kind == TT_KIND_IDLE || frame->kind == TT_KIND_GC))
        return frame->kind == TT_KIND_IDLE ? IDLE_NODE : COLLECTOR_NODE;
    for (uint32_t stack = leaf; stack && !chunk->used[stack];
         stack = chunk->trace->stacks.items[stack].parent)
        chunk->used[stack] = true;
    return node_of(leaf);
}

/* A sample lasts until the next, so an idle one goes wherever time is left out. */
static bool list_ticks(struct chunk *chunk)
{
    const struct tt_window *window = &chunk->timeline->selection->window;
    const tt_samples *samples = tt_track_samples(chunk->trace, chunk->timeline->track);
    int64_t end = TT_NONE;
    bool ok = true;
    for (size_t i = 0; ok && i < samples->count; i++) {
        const struct tt_sample *sample = &samples->items[i];
        if (!tt_window_touches(window, tt_sample_interval(sample)))
            continue;
        struct tt_interval interval = tt_window_clip(window, tt_sample_interval(sample));
        ok = (end == TT_NONE || end >= interval.start ||
              TT_PUSH(&chunk->ticks, (struct tick){end, IDLE_NODE})) &&
             TT_PUSH(&chunk->ticks, (struct tick){interval.start, use_stack(chunk, sample->stack)});
        end = interval.end;
    }
    return ok && (!window->is_set || TT_PUSH(&chunk->ticks, (struct tick){end, IDLE_NODE}));
}

/* An event names the exact stack at its start by a number among its arguments. */
static void write_trace_ids(struct chunk *chunk)
{
    const struct tt_export_timeline *timeline = chunk->timeline;
    const struct tt_trace *trace = chunk->trace;
    const struct tt_thread *thread =
        &trace->threads.items[trace->tracks.items[timeline->track].thread];
    struct tt_json_writer *json = &chunk->json;
    tt_json_open(json, "trace_ids", '{');
    for (size_t i = 0, hint = 0; i < timeline->events.count; i++) {
        const struct tt_export_event *event = &timeline->events.items[i];
        while (hint < thread->hints.count && thread->hints.items[hint].ts < event->interval.start)
            hint++;
        if (hint == thread->hints.count || thread->hints.items[hint].ts != event->interval.start)
            continue;
        const struct tt_arg *id = tt_args_find(trace, trace->details.items[event->detail].args,
                                               tt_str_of("sampleTraceId"));
        if (!id || (id->type != TT_ARG_INTEGER && id->type != TT_ARG_UNSIGNED))
            continue;
        struct tt_digits digits;
        tt_json_put_string(json, NULL, tt_unsigned_text(id->bits, &digits));
        tt_json_end_key(json);
        tt_json_put_integer(json, NULL, use_stack(chunk, thread->hints.items[hint++].stack));
    }
    tt_json_close(json, '}');
}

static void write_node(struct chunk *chunk, int64_t id, int64_t parent, struct tt_str name,
                       const struct tt_frame *frame)
{
    struct tt_json_writer *json = &chunk->json;
    tt_json_open(json, NULL, '{');
    tt_json_put_integer(json, "id", id);
    if (parent)
        tt_json_put_integer(json, "parent", parent);
    tt_json_open(json, "callFrame", '{');
    tt_json_put_string(json, "functionName", name);
    tt_json_put_string(json, "url", tt_trace_text(chunk->trace, frame->url));
    tt_json_put_integer(json, "scriptId", frame->url);
    tt_json_put_integer(json, "lineNumber", (int64_t)frame->line - 1);
    tt_json_put_integer(json, "columnNumber", (int64_t)frame->column - 1);
    if (frame->type == TT_FRAME_WASM)
        tt_json_put_string(json, "codeType", tt_str_of("wasm"));
    tt_json_close(json, '}');
    tt_json_close(json, '}');
}

static void write_nodes(struct chunk *chunk)
{
    const struct tt_trace *trace = chunk->trace;
    tt_json_open(&chunk->json, "nodes", '[');
    write_node(chunk, ROOT_NODE, 0, tt_str_of("(root)"), trace->frames.items);
    write_node(chunk, IDLE_NODE, ROOT_NODE, tt_str_of("(idle)"), trace->frames.items);
    write_node(chunk, COLLECTOR_NODE, ROOT_NODE, tt_str_of("(garbage collector)"),
               trace->frames.items);
    for (uint32_t id = 1; id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        const struct tt_frame *frame = &trace->frames.items[stack.frame];
        if (chunk->used[id])
            write_node(chunk, node_of(id), node_of(stack.parent), tt_trace_text(trace, frame->name),
                       frame);
    }
    tt_json_close(&chunk->json, ']');
}

static void write_chunk(struct chunk *chunk)
{
    struct tt_json_writer *json = &chunk->json;
    const struct tick *ticks = chunk->ticks.items;
    tt_json_open(json, NULL, '{');
    tt_json_open(json, "cpuProfile", '{');
    write_trace_ids(chunk);
    write_nodes(chunk);
    tt_json_open(json, "samples", '[');
    for (size_t i = 0; i < chunk->ticks.count; i++)
        tt_json_put_integer(json, NULL, ticks[i].node);
    tt_json_close(json, ']');
    tt_json_close(json, '}');
    tt_json_open(json, "timeDeltas", '[');
    for (size_t i = 0; i < chunk->ticks.count; i++)
        tt_write_scaled(tt_json_put(json, NULL), i ? tt_subtract(ticks[i].ts, ticks[i - 1].ts) : 0,
                        TT_MICROSECOND_DECIMALS);
    tt_json_close(json, ']');
    tt_json_close(json, '}');
}

bool tt_write_v8_chunk(struct tt_output *out, const struct tt_export_timeline *timeline)
{
    struct chunk chunk = {{out},
                          timeline,
                          timeline->trace,
                          .used = tt_allocate(timeline->trace->stacks.count, sizeof(bool))};
    bool ok = chunk.used && list_ticks(&chunk);
    if (ok)
        write_chunk(&chunk);
    free(chunk.ticks.items);
    free(chunk.used);
    return ok;
}
