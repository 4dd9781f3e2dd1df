#include "runtime/program.h"

#include "runtime/node.h"
#include "runtime/workerd/workerd.h"

enum {
    LAUNCH_SAMPLES = 20,  /* a profile that saw Node start has the loader among its first */
    FEWEST_TIMERS = 10,   /* that make a program one that timers drive */
    READY_NS = 500000000, /* a server that waits this long has finished starting */
};

/* Every row that matches counts. */
static const struct {
    const char *names, *urls;
    int signs;
} functions[] = {
    {"*", "node:*", TT_SIGN_NODE},
    {"*",
     "node:internal/modules/*,node:internal/main/*,node:internal/bootstrap/realm,"
     "node:internal/bootstrap/loaders,node:internal/process/pre_execution,"
     "node:internal/process/esm_loader,internal/modules/*",
     TT_SIGN_LOADER},
    {"wrapSafe,*_compile", "*internal/modules/cjs/loader*", TT_SIGN_REQUIRE},
    {"parserOnIncoming,connectionListener*,onParserExecute*", "node:_http_server", TT_SIGN_SERVING},
    {"onconnection", "node:net", TT_SIGN_SERVING},
    {"onServerStream", "node:internal/http2/compat", TT_SIGN_SERVING},
    {"processTimers", "node:internal/timers", TT_SIGN_TIMER},
};

static const struct {
    const char *names, *categories;
    int signs;
} slices[] = {
    {"*", "node,node.*", TT_SIGN_NODE},           {"RunTimers", "node.environment", TT_SIGN_TIMER},
    {"loopExit", "node.bootstrap", TT_SIGN_EXIT}, {"*", "workerd,workerd.*", TT_SIGN_WORKERD},
    {TT_WORKERD_START_UP, "*", TT_SIGN_LOADER},
};

static int signs_of(const struct tt_trace *trace, const struct tt_frame *frame)
{
    struct tt_str name = tt_trace_text(trace, frame->name);
    int signs = 0;
    if (frame->type == TT_FRAME_EVENT) {
        for (size_t i = 0; i < TT_COUNT(slices); i++)
            if (tt_str_matches(name, slices[i].names) &&
                tt_list_matches(tt_trace_text(trace, frame->category), slices[i].categories))
                signs |= slices[i].signs;
    } else if (frame->kind == TT_KIND_RUNTIME) {
        for (size_t i = 0; i < TT_COUNT(functions); i++)
            if (tt_str_matches(tt_trace_text(trace, frame->url), functions[i].urls) &&
                tt_str_matches(name, functions[i].names))
                signs |= functions[i].signs;
    } else if (tt_is_top_level(frame)) {
        signs = TT_SIGN_TOP_LEVEL;
    }
    return signs;
}

struct stack_signs {
    uint32_t module; /* the frame that the innermost loader called, if it has called one */
    uint16_t signs;  /* of all its frames */
};

/* Counted in busy samples of the current thread. */
struct module_run {
    int64_t samples, last;
};

struct recognizer {
    const struct tt_trace *trace;
    struct tt_programs *programs;
    struct stack_signs *stacks;
    struct module_run *runs; /* by frame */
    int64_t *first_requests; /* by process */
};

/* What one thread did. Times are INT64_MAX if it never came to that. */
struct history {
    int signs;
    bool was_launched;
    int64_t samples, idle_samples, work_samples, timer_samples, timer_events;
    int64_t first_served, first_timer, first_long_wait;
};

static void mark_stacks(const struct recognizer *recognizer)
{
    const struct tt_trace *trace = recognizer->trace;
    for (size_t id = 1; id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        struct stack_signs marked = recognizer->stacks[stack.parent];
        uint16_t signs = recognizer->programs->signs[stack.frame];
        enum tt_kind kind = trace->frames.items[stack.frame].kind;
        if (signs & TT_SIGN_LOADER)
            marked.module = 0;
        else if (!marked.module && marked.signs & TT_SIGN_LOADER &&
                 (kind == TT_KIND_CODE || kind == TT_KIND_DEPENDENCY))
            marked.module = stack.frame;
        marked.signs |= signs;
        recognizer->stacks[id] = marked;
    }
}

static void read_work(const struct recognizer *recognizer, const struct tt_sample *sample,
                      struct history *history)
{
    struct stack_signs stack = recognizer->stacks[sample->stack];
    history->signs |= stack.signs;
    history->was_launched |= history->samples < LAUNCH_SAMPLES && stack.signs & TT_SIGN_LOADER;
    history->work_samples += stack.module || !(stack.signs & TT_SIGN_LOADER);
    history->samples++;
    if (stack.signs & TT_SIGN_SERVING)
        history->first_served = TT_MIN(history->first_served, sample->ts);
    if (stack.signs & TT_SIGN_TIMER) {
        history->first_timer = TT_MIN(history->first_timer, sample->ts);
        history->timer_samples++;
    }
    recognizer->runs[stack.module].samples++;
    recognizer->runs[stack.module].last = history->samples;
}

static void read_samples(const struct recognizer *recognizer, const tt_samples *samples,
                         struct history *history)
{
    const struct tt_trace *trace = recognizer->trace;
    int64_t waited = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const struct tt_sample *sample = &samples->items[i];
        const struct tt_frame *leaf =
            &trace->frames.items[trace->stacks.items[sample->stack].frame];
        if (leaf->kind == TT_KIND_IDLE) {
            history->idle_samples++;
            waited = tt_add(waited, sample->dur);
            if (waited >= READY_NS)
                history->first_long_wait = TT_MIN(history->first_long_wait, sample->ts);
        } else if (!(leaf->traits & TT_TRAIT_PSEUDO)) {
            waited = 0;
            read_work(recognizer, sample, history);
        }
    }
}

/* A module that sets up tables and one that is the whole program have the same stacks. But little
 * is left to do once the second has returned. */
static void mark_main_modules(const struct recognizer *recognizer, const tt_samples *samples,
                              int64_t all)
{
    for (size_t i = 0; i < samples->count; i++) {
        uint32_t module = recognizer->stacks[samples->items[i].stack].module;
        struct module_run *run = &recognizer->runs[module];
        if (module && all - run->last < run->samples / 4)
            recognizer->programs->signs[module] |= TT_SIGN_MAIN_MODULE;
        *run = (struct module_run){0};
    }
}

static void read_events(const struct recognizer *recognizer, const tt_events *events,
                        struct history *history)
{
    for (size_t i = 0; i < events->count; i++) {
        int signs = recognizer->programs->signs[events->items[i].frame];
        history->signs |= signs;
        history->timer_events += (signs & TT_SIGN_TIMER) != 0;
    }
}

static enum tt_program kind_of_node(const struct tt_process *process, const struct history *history)
{
    if (history->first_served != INT64_MAX)
        return TT_PROGRAM_SERVER;
    bool runs_on_timers = history->samples ? history->timer_samples >= FEWEST_TIMERS &&
                                                 history->timer_samples > history->work_samples / 2
                                           : history->timer_events >= FEWEST_TIMERS;
    bool waits_for_work = process->was_stopped && history->idle_samples > history->samples / 4;
    bool is_whole = history->was_launched || history->signs & TT_SIGN_EXIT;
    return is_whole && !runs_on_timers && !waits_for_work ? TT_PROGRAM_COMMAND : TT_PROGRAM_SERVICE;
}

static struct tt_thread_program recognize(const struct recognizer *recognizer,
                                          const struct tt_thread *thread)
{
    const struct tt_trace *trace = recognizer->trace;
    struct tt_str name = tt_trace_text(trace, thread->name);
    if (tt_str_is(name, "CrRendererMain"))
        return (struct tt_thread_program){TT_PROGRAM_PAGE, TT_NONE};
    if (thread->runs_workers || thread->is_workerd_profile)
        return (struct tt_thread_program){TT_PROGRAM_WORKERS, TT_NONE};

    struct history history = {
        .first_served = thread->is_main ? recognizer->first_requests[thread->process] : INT64_MAX,
        .first_timer = INT64_MAX,
        .first_long_wait = INT64_MAX};
    read_events(recognizer, &trace->tracks.items[thread->track].events, &history);
    read_samples(recognizer, &thread->samples, &history);
    mark_main_modules(recognizer, &thread->samples, history.samples);
    if (history.signs & TT_SIGN_WORKERD)
        return (struct tt_thread_program){TT_PROGRAM_WORKERS, TT_NONE};
    if (!(history.signs & TT_SIGN_NODE || tt_str_matches(name, TT_NODE_MAIN_THREAD)))
        return (struct tt_thread_program){TT_PROGRAM_UNKNOWN, TT_NONE};

    enum tt_program program = kind_of_node(&trace->processes.items[thread->process], &history);
    if (!thread->is_main && !thread->samples.count) /* the pool, or one of V8's helpers */
        program = TT_PROGRAM_UNKNOWN;
    int64_t ready =
        TT_MIN(history.first_long_wait,
               program == TT_PROGRAM_SERVER ? history.first_served : history.first_timer);
    bool has_phases = program != TT_PROGRAM_COMMAND && history.was_launched && ready != INT64_MAX &&
                      tt_trace_has_clock(trace);
    return (struct tt_thread_program){program, has_phases ? ready : TT_NONE};
}

static void find_first_requests(const struct recognizer *recognizer, const tt_requests *requests)
{
    const struct tt_trace *trace = recognizer->trace;
    for (size_t id = 0; id < trace->processes.count; id++)
        recognizer->first_requests[id] = INT64_MAX;
    for (size_t i = 0; i < requests->count; i++) {
        const struct tt_request *request = &requests->items[i];
        int64_t *first = &recognizer->first_requests[trace->tracks.items[request->track].process];
        if (!request->outgoing)
            *first = TT_MIN(*first, request->ts);
    }
}

bool tt_recognize_programs(const struct tt_trace *trace, const tt_requests *requests,
                           struct tt_programs *programs)
{
    programs->signs = tt_allocate(trace->frames.count, sizeof *programs->signs);
    programs->threads = tt_allocate(trace->threads.count, sizeof *programs->threads);
    struct recognizer recognizer = {trace, programs,
                                    tt_allocate(trace->stacks.count, sizeof *recognizer.stacks),
                                    tt_allocate(trace->frames.count, sizeof *recognizer.runs),
                                    tt_allocate(trace->processes.count, sizeof(int64_t))};
    bool ok = programs->signs && programs->threads && recognizer.stacks && recognizer.runs &&
              recognizer.first_requests;
    if (ok) {
        for (size_t id = 1; id < trace->frames.count; id++)
            programs->signs[id] = (uint16_t)signs_of(trace, &trace->frames.items[id]);
        mark_stacks(&recognizer);
        find_first_requests(&recognizer, requests);
        for (size_t id = 1; id < trace->threads.count; id++)
            programs->threads[id] = recognize(&recognizer, &trace->threads.items[id]);
    }
    free(recognizer.stacks);
    free(recognizer.runs);
    free(recognizer.first_requests);
    return ok;
}

void tt_programs_release(struct tt_programs *programs)
{
    free(programs->signs);
    free(programs->threads);
}

const char *tt_program_name(enum tt_program program)
{
    static const char *const names[TT_PROGRAMS] = {
        [TT_PROGRAM_COMMAND] = "command", [TT_PROGRAM_SERVICE] = "service",
        [TT_PROGRAM_SERVER] = "server",   [TT_PROGRAM_WORKERS] = "workers",
        [TT_PROGRAM_PAGE] = "page",
    };
    return names[program];
}
