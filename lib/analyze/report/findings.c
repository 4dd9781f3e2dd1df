#include "analyze/report/findings.h"

#include <assert.h>

#define MS(count) (INT64_C(1000000) * (count))

struct test;

/* What a test is given, and fills in. */
struct test_context {
    const struct tt_trace *trace;
    const struct tt_report *report;
    const struct test *test;
    struct tt_finding *finding;
};

/* It passes if it has evidence whose `time` reaches both thresholds. */
struct test {
    bool (*measure)(struct test_context in);
    int subject; /* a topic or a part, for a function that serves several rules */
    int64_t least_ns;
    int least_percent; /* of the evidence's `whole` */
};

struct rule {
    struct test test;
    struct tt_wording wording;
};

static struct tt_str name_of(const struct tt_trace *trace, uint32_t frame)
{
    return frame ? tt_frame_name(trace, frame) : tt_str_of("");
}

static bool topic(struct test_context in)
{
    const struct tt_topic_time *time = &in.report->topics[in.test->subject];
    in.finding->time = time->total;
    in.finding->whole = in.report->script_busy;
    in.finding->peak = time->peak;
    in.finding->name = name_of(in.trace, time->frame);
    in.finding->caller = name_of(in.trace, time->caller);
    return time->total > 0;
}

static bool dominant_function(struct test_context in)
{
    for (size_t i = 0; i < in.report->threads.count; i++) {
        const struct tt_split *split = &in.report->threads.items[i].split;
        struct tt_hot_spot spot = split->hottest[in.test->subject];
        in.finding->whole =
            tt_add(TT_MAX(in.finding->whole, 0),
                   tt_add(split->parts[TT_PART_JS],
                          tt_add(split->parts[TT_PART_WASM], split->parts[TT_PART_BOUNDARY])));
        const struct tt_frame *frame = &in.trace->frames.items[spot.frame];
        if (spot.self > in.finding->time && frame->type != TT_FRAME_EVENT) {
            in.finding->time = spot.self;
            in.finding->name = name_of(in.trace, spot.frame);
            in.finding->caller = tt_trace_text(in.trace, frame->name ? 0 : frame->url);
        }
    }
    return in.finding->time > 0;
}

static bool wasm_boundary(struct test_context in)
{
    bool found = topic(in);
    in.finding->other = in.report->parts[TT_PART_WASM];
    in.finding->whole = tt_add(in.finding->time, in.finding->other);
    return found;
}

static bool gc_churn(struct test_context in)
{
    enum { FEWEST_PAUSES = 10 };
    const struct tt_tally *pauses = &in.report->minor_gc;
    topic(in);
    in.finding->time = pauses->total;
    in.finding->peak = pauses->max;
    in.finding->count = pauses->count;
    return pauses->count >= FEWEST_PAUSES;
}

static bool awaited_worker(struct test_context in)
{
    const struct tt_thread_report *threads = in.report->threads.items, *worker = NULL;
    for (size_t i = 0; i < in.report->threads.count; i++)
        if (threads[i].awaited > (worker ? worker->awaited : 0))
            worker = &threads[i];
    for (size_t i = 0; worker && i < in.report->threads.count; i++) {
        const struct tt_thread *thread = &in.trace->threads.items[threads[i].thread];
        if (!thread->is_main || thread->process != in.trace->threads.items[worker->thread].process)
            continue;
        in.finding->time = worker->awaited;
        in.finding->whole =
            tt_add(tt_split_busy(&threads[i].split), threads[i].split.parts[TT_PART_IDLE]);
        in.finding->name = name_of(in.trace, tt_split_hottest(in.trace, &worker->split).frame);
    }
    return worker != NULL;
}

static bool slow_first_interaction(struct test_context in)
{
    const struct tt_first_interaction *interaction = &in.report->interaction;
    in.finding->time = interaction->first - interaction->later_mean;
    in.finding->whole = in.finding->peak = interaction->first;
    in.finding->other = interaction->later_mean;
    in.finding->count = interaction->later_count;
    in.finding->name = tt_trace_text(in.trace, interaction->type);
    return interaction->type;
}

static bool blocked_loop(struct test_context in)
{
    const tt_tasks *blocks = &in.report->blocks;
    if (!blocks->count)
        return false;
    const struct tt_task *longest = blocks->items;
    in.finding->time = 0;
    for (size_t i = 0; i < blocks->count; i++)
        in.finding->time = tt_add(in.finding->time, tt_split_busy(&blocks->items[i].split));
    in.finding->count = (int64_t)blocks->count;
    in.finding->peak = tt_subtract(longest->interval.end, longest->interval.start);
    in.finding->interval = longest->interval;
    in.finding->caller = tt_trace_text(in.trace, longest->trigger);
    return true;
}

static bool blocked_by_gc(struct test_context in)
{
    for (size_t i = 0; i < in.report->blocks.count; i++) {
        const struct tt_split *split = &in.report->blocks.items[i].split;
        int64_t gc = split->parts[TT_PART_GC], busy = tt_split_busy(split);
        if (gc > in.finding->time && gc >= tt_portion(busy, in.test->least_percent, 100)) {
            in.finding->time = gc;
            in.finding->whole = in.finding->other = busy;
            in.finding->interval = in.report->blocks.items[i].interval;
        }
    }
    return in.finding->time > 0;
}

static bool many_promises(struct test_context in)
{
    enum { FEWEST = 10000, FEWEST_FOR_A_REQUEST = 100 };
    int64_t promises = in.report->promises;
    in.finding->count = promises;
    return promises >= FEWEST &&
           promises / FEWEST_FOR_A_REQUEST >= (int64_t)in.report->requests.count;
}

static bool pool_queue(struct test_context in)
{
    const struct tt_pool_use *pool = &in.report->pool;
    in.finding->time = pool->queued;
    in.finding->whole = tt_add(pool->queued, pool->ran);
    in.finding->other = pool->ran;
    in.finding->peak = pool->longest_queued;
    in.finding->count = pool->jobs;
    in.finding->name = tt_trace_text(in.trace, pool->longest_name);
    return pool->jobs > 0;
}

static bool slow_startup(struct test_context in)
{
    const struct tt_tally *startup = &in.report->startup;
    in.finding->time = startup->max;
    in.finding->name = tt_trace_text(in.trace, startup->name);
    return startup->count > 0;
}

/* The time in which its callees ran counts as its running, not as its waiting. */
static int64_t time_in(const struct tt_request *request, enum tt_request_part part)
{
    int64_t ns = TT_MAX(request->parts[part], 0);
    int64_t in_callees = TT_MIN(request->callee_cpu, TT_MAX(request->parts[TT_REQUEST_FETCH], 0));
    if (part != TT_REQUEST_FETCH)
        return part == TT_REQUEST_CPU ? tt_add(ns, in_callees) : ns;
    for (int wait = TT_REQUEST_TIMER; wait < TT_REQUEST_PARTS; wait++)
        ns = tt_add(ns, TT_MAX(request->parts[wait], 0));
    return ns - in_callees;
}

static bool is_from_client(const struct tt_request *request)
{
    return !request->caller && !request->outgoing && !tt_request_is_timed_job(request);
}

/* Measures the long requests among the slowest 5% of those from outside. TT_REQUEST_FETCH stands
 * for every kind of waiting. */
static bool slow_requests(struct test_context in)
{
    const tt_requests *requests = &in.report->requests;
    struct tt_finding *finding = in.finding;
    int64_t served = 0;
    for (size_t i = 0; i < requests->count; i++)
        served += is_from_client(&requests->items[i]);
    finding->time = finding->whole = finding->count = 0;
    for (size_t i = 0; i < requests->count && finding->count * 20 < served; i++) {
        const struct tt_request *request = &requests->items[i];
        if (!is_from_client(request) || request->dur <= in.report->long_task_ns)
            continue;
        int64_t ns = time_in(request, (enum tt_request_part)in.test->subject);
        finding->count++;
        finding->time = tt_add(finding->time, ns);
        finding->whole = tt_add(finding->whole, request->dur);
        if (ns > finding->peak) {
            finding->peak = ns;
            finding->name = tt_trace_text(in.trace, request->route);
            if (in.test->subject == TT_REQUEST_CPU)
                finding->caller = name_of(in.trace, request->hottest.frame);
        }
    }
    return finding->time > 0;
}

/* Also names the route that used the most CPU time. */
static bool queued_requests(struct test_context in)
{
    for (size_t i = 0; i < in.report->requests.count; i++) {
        const struct tt_request *request = &in.report->requests.items[i];
        if (request->parts[TT_REQUEST_CPU] > in.finding->other) {
            in.finding->other = request->parts[TT_REQUEST_CPU];
            in.finding->caller = tt_trace_text(in.trace, request->route);
        }
    }
    return slow_requests(in);
}

/* Problems that make the other findings misleading come first. trace-tool-report(1) lists all. */
static const struct rule rules[] = {
    {{topic, TT_TOPIC_EXTENSION, MS(1), 0},
     {"browser-extension",
      "Browser extensions ran for {time} ({share} of busy time), and skew the other numbers.",
      "Record again in a browser profile without extensions.", "top --by package"}},
    {{topic, TT_TOPIC_UNNAMED_WASM, 0, 0},
     {"wasm-names-missing", "{time} is in Wasm functions without names, such as {name}.",
      "Give --symbols the unstripped module, or keep names: emcc --profiling-funcs; wasm-bindgen "
      "--keep-debug and no strip in Cargo's profile; wasm-opt -g.",
      "top --symbols UNSTRIPPED.wasm"}},
    {{dominant_function, TT_PART_WASM, MS(50), 30},
     {"wasm-hot-function",
      "{name}[ in {caller}] has {time} of self time, {share} of all Wasm and JavaScript.",
      "It is a candidate for SIMD or a better algorithm.", "tree --focus {name}"}},
    {{dominant_function, TT_PART_JS, MS(50), 30},
     {"hot-function", "{name}[ in {caller}] has {time} of self time, {share} of all script.",
      "Call it less often, cache its result, or find a better algorithm.",
      "tree --reverse --focus {name}"}},
    {{wasm_boundary, TT_TOPIC_BOUNDARY, MS(10), 10},
     {"wasm-boundary",
      "The JavaScript around Wasm calls took {time}, likely to copy data, while Wasm took {other}; "
      "{name} took {peak}.",
      "Keep the data in linear memory, and cross the boundary less often.", "tree --focus {name}"}},
    {{topic, TT_TOPIC_COMPILE, MS(50), 5},
     {"main-thread-compile",
      "Compiling took {time} on the main thread ({share} of busy time), {peak} of it in {name}.",
      "Use WebAssembly.instantiateStreaming(), and load less script before it is needed.",
      "tree --reverse --all-events --focus {name}"}},
    {{topic, TT_TOPIC_LAYOUT, MS(10), 2},
     {"forced-layout", "Script forced {time} of style and layout[, the most from {caller}].",
      "Read sizes before changing the DOM, not after.", "tree --reverse --focus {name}"}},
    {{gc_churn, TT_TOPIC_GC, MS(20), 4},
     {"gc-churn",
      "{count} collections, likely of short-lived objects, took {time} ({share} of busy time)[, "
      "the most under {name}].",
      "Allocate less in hot loops: reuse objects, or use typed arrays.", "tree --by kind"}},
    {{awaited_worker, 0, MS(100), 25},
     {"waiting-on-worker",
      "The main thread was idle, likely waiting, for {time} ({share} of its time) while a worker "
      "ran[ {name}].",
      "Speed up the worker, or share its job among several.", "top --thread Worker"}},
    {{slow_first_interaction, 0, MS(50), 50},
     {"slow-first-interaction",
      "The first {name} took {peak}, and later ones {other} on average: likely lazy compiling or "
      "set-up.",
      "Warm that path up while the page is idle.", "txt --arg type={name}"}},

    {{blocked_loop, 0, 1, 0},
     {"event-loop-blocked",
      "The event loop was likely blocked for {time} in all (blocks: {count}), at worst for {peak} "
      "without a pause[, in {caller}].",
      "Other work waits meanwhile: split this up, or move it to a worker thread.",
      "top --since @{since} --until @{until}"}},
    {{blocked_by_gc, 0, MS(10), 25},
     {"event-loop-gc",
      "Garbage collection took {time} ({share}) of an event-loop block that lasted {other}.",
      "Allocate less for each request, or raise --max-semi-space-size.",
      "top --since @{since} --until @{until}"}},
    {{topic, TT_TOPIC_BACKTRACKING, MS(20), 5},
     {"regex-backtracking",
      "{name} took {peak}[ under {caller}], and its shape makes backtracking likely.",
      "Remove the nested or overlapping repetition, or bound the input's length.",
      "tree --reverse --focus {name}"}},
    {{topic, TT_TOPIC_SYNC_CALL, MS(10), 2},
     {"sync-call",
      "Synchronous calls after start-up took {time} ({share} of busy time); {name} took {peak}[ "
      "under {caller}].",
      "Use the asynchronous form, or do it once at start-up.", "tree --reverse --focus {name}"}},
    {{topic, TT_TOPIC_JSON, MS(20), 3},
     {"json-serialization",
      "{time} ({share} of busy time) likely went to JSON, judging by the name of {name}.",
      "Send less, cache the text, or compile a serializer from a schema.",
      "tree --reverse --focus {name}"}},
    {{topic, TT_TOPIC_BUFFER_CONCAT, MS(20), 3},
     {"buffer-concat",
      "Buffer.concat() took {time} ({share} of busy time)[, the most under {caller}].",
      "Collect the chunks and join them once, or stream them.", "tree --reverse --focus {name}"}},
    {{topic, TT_TOPIC_PROMISES, MS(20), 10},
     {"promise-churn",
      "Promise handling took {time} ({share} of busy time), {peak} of it in {name}.",
      "Await in batches, not for each item, and turn async hooks off.",
      "tree --reverse --focus {name}"}},
    {{many_promises, 0, TT_NONE, 0},
     {"promise-count", "{count} promises were made.", "Await in batches, not for each item.",
      "stats --sort count"}},
    {{topic, TT_TOPIC_LOGGING, MS(20), 5},
     {"logging", "Logging took {time} ({share} of busy time)[, the most under {caller}].",
      "Log less on hot paths, or through a buffered, asynchronous logger.",
      "tree --reverse --focus {name}"}},
    {{topic, TT_TOPIC_SOURCE_MAP_HOOK, MS(20), 3},
     {"source-map-hook",
      "Source-map support took {time} ({share} of busy time)[, the most under {caller}].",
      "Read Error.stack less often, or map stacks afterwards, not in the process.",
      "tree --reverse --focus {name}"}},
    {{pool_queue, 0, MS(50), 30},
     {"thread-pool-queue",
      "Thread-pool jobs ({count}) waited {time} in all for a thread, and ran for {other}; one "
      "{name} job waited {peak}.",
      "Raise UV_THREADPOOL_SIZE, or limit slow jobs: file I/O and DNS wait behind them.",
      "txt --category 'node.threadpoolwork*'"}},

    {{slow_startup, 0, MS(50), 0},
     {"slow-startup", "Starting the Worker[ {name}] took {time}, which each cold start pays.",
      "Ship less code, and move set-up out of the global scope.",
      "tree --focus factory_new_worker"}},
    {{queued_requests, TT_REQUEST_QUEUE, 0, 40},
     {"requests-queue",
      "The slowest requests ({count}) spent {share} of their time queued behind others[; {caller} "
      "ran longest, for {other}].",
      "One thread runs them all: cut the CPU time of requests, or run more processes.",
      "requests"}},
    {{slow_requests, TT_REQUEST_CPU, 0, 40},
     {"requests-compute",
      "The slowest requests ({count}) spent {share} of their time running; one for {name} ran for "
      "{peak}[, the most in {caller}].",
      "See the route's functions, which takes the CPU profiles of the same run beside the trace.",
      "top --route {name}"}},
    {{slow_requests, TT_REQUEST_FETCH, 0, 40},
     {"requests-wait",
      "The slowest requests ({count}) spent {share} of their time waiting for calls, timers or "
      "I/O; one for {name} waited {peak}.",
      "Start independent calls together, or cache their results.", "requests"}},
};

static_assert(TT_COUNT(rules) <= TT_MOST_FINDINGS, "every rule may fire");

void tt_find(const struct tt_trace *trace, const struct tt_report *report,
             struct tt_findings *findings)
{
    findings->count = 0;
    for (const struct rule *rule = rules; rule < rules + TT_COUNT(rules); rule++) {
        const struct test *test = &rule->test;
        struct tt_finding found = {&rule->wording, TT_NONE, TT_NONE, TT_NONE, TT_NONE, TT_NONE};
        if (test->measure((struct test_context){trace, report, test, &found}) &&
            found.time >= test->least_ns &&
            (!test->least_percent ||
             found.time >= tt_portion(found.whole, test->least_percent, 100)))
            findings->items[findings->count++] = found;
    }
}
