#include "analyze/report/findings.h"

#include <assert.h>

#include "analyze/report/evidence.h"

#define MS(count) (INT64_C(1000000) * (count))

/* Sets of programs. One of unknown kind is tested for whatever it might have. */
enum {
    UNKNOWN = 1 << TT_PROGRAM_UNKNOWN,
    COMMAND = 1 << TT_PROGRAM_COMMAND,
    SERVER = 1 << TT_PROGRAM_SERVER | 1 << TT_PROGRAM_SERVICE,
    WORKERS = 1 << TT_PROGRAM_WORKERS,
    PAGE = 1 << TT_PROGRAM_PAGE,
    NODE = UNKNOWN | COMMAND | SERVER,
    ANY = NODE | WORKERS | PAGE,
};

/* What the files may hold. */
enum {
    SAMPLES = 1 << 0,
    TASKS = 1 << 1,
    LOOP = 1 << 2,
    PAUSES = 1 << 3,
    HEAP_SIZES = 1 << 4,
    POOL_JOBS = 1 << 5,
    REQUEST_PARTS = 1 << 6,
    START = 1 << 7,
    SOURCES = 1 << 8,
};

/* Findings come in this order. Only causes are ranked by their cost. */
enum group { CAVEAT, LEAK, CAUSE, SYMPTOM };

/* Of the rules that share a `subject` or a code, only the first that passes counts. */
struct rule {
    struct {
        enum group group;
        int programs;
        const char *subject; /* for the list of what was checked, or NULL */
        int shown_by;        /* any of which makes that check possible */
    } scope;
    struct tt_test test;
    struct tt_wording wording;
};

#define CALLERS_OF_NAME "tree --reverse --focus {name}"
#define CALLERS_OF_CULPRITS "tree --reverse --focus {culprits}"
#define CALLERS_OF_GC "tree --reverse --focus 'garbage collector|^M(in|aj)orGC$'"
#define HEAP_AFTER_GC "txt --name '^M(in|aj)orGC$'"
#define WORST_BLOCK "top --since @{since} --until @{until}"
#define GC_TOOK "Garbage collection took {time} ({share} of {busy})[, the most under {name}]."
#define SHORT_LIVED                                                                          \
    {                                                                                        \
        "gc-churn", GC_TOOK " Nearly all objects were short-lived.",                         \
            "Allocate less in hot loops: reuse objects, or use typed arrays.", CALLERS_OF_GC \
    }
#define GC_HEAVY_ADVICE \
    "Keep fewer objects alive, or give the heap more room, as with --max-semi-space-size."
#define STARVED_ADVICE                                                                             \
    "Its times are too long, so findings that may be due only to waiting for a CPU are left out. " \
    "Record again on a quieter machine."
#define LEAK_ADVICE                                                                        \
    "Look for a cache or a list that only grows. `record --allocations` shows which code " \
    "allocates."
#define JSON_ADVICE "Convert less data, cache the result, or compile a serializer from a schema."
#define LOADING_ADVICE \
    "Load each package only when it is needed, bundle the program, or set NODE_COMPILE_CACHE."
#define LOADED_PACKAGES "top --by package --sort total --focus node:internal/modules"
#define ALL_SCRIPT "the time in JavaScript and Wasm."
#define SLOWEST "{count|The slowest request spent|The # slowest requests spent} {share} of the time"

/* trace-tool-report(1) lists all. */
static const struct rule rules[] = {
    {{CAVEAT, ANY},
     {tt_measure_starvation, true, TT_NONE, 0},
     {"cpu-starved",
      "The thread[ {name}] was busy for {whole} but had only {other} of CPU time, so the machine "
      "was likely overloaded.",
      STARVED_ADVICE, "top --metric cpu --source slices"}},
    {{CAVEAT, ANY},
     {tt_measure_starvation, false, TT_NONE, 0},
     {"cpu-starved",
      "The thread[ {name}] was busy for {whole} but has samples for only {other} of it, so the "
      "machine was likely overloaded.",
      STARVED_ADVICE, "top --metric samples --source samples"}},
    {{CAVEAT, PAGE | UNKNOWN},
     {tt_measure_topic, TT_TOPIC_EXTENSION, MS(1), 0},
     {"browser-extension",
      "Browser extensions ran for {time} ({share} of {busy}), and skew the other numbers.",
      "Record again in a browser profile without extensions.", "top --by package"}},
    {{CAVEAT, ANY},
     {tt_measure_topic, TT_TOPIC_UNNAMED_WASM, 0, 2},
     {"wasm-names-missing", "{time} is in Wasm functions without names, such as {name}.",
      "Give --symbols the unstripped module, or keep names: emcc --profiling-funcs; wasm-bindgen "
      "--keep-debug and no strip in Cargo's profile; wasm-opt -g.",
      "top --name 'wasm-function'"}},

    {{LEAK, ANY & ~COMMAND, "heap growth", HEAP_SIZES},
     {tt_measure_heap_growth, 0, TT_NONE, 0},
     {"heap-grows",
      "The heap size after garbage collection grew from {from} to {to} in {other}, and had not "
      "levelled off[, though {caller}].",
      LEAK_ADVICE, HEAP_AFTER_GC}},
    /* A command may keep all that it makes, as a compiler does, so long as that costs little. */
    {{LEAK, COMMAND, "heap growth", HEAP_SIZES},
     {tt_measure_heap_growth_with_gc, 0, MS(100), 25},
     {"heap-grows",
      "The heap size after garbage collection grew from {from} to {to}, and collecting took "
      "{time} ({share} of {busy}).",
      LEAK_ADVICE, HEAP_AFTER_GC}},

    {{CAUSE, ANY, "hot functions", SAMPLES},
     {tt_measure_hot_function, TT_TOPIC_SCRIPT, MS(50), 40},
     {"hot-function", "{name} has {time} of self time{under}, which is {share} of " ALL_SCRIPT,
      "Call it less often, cache its result, or find a better algorithm.", CALLERS_OF_NAME}},
    {{CAUSE, ANY},
     {tt_measure_hot_function, TT_TOPIC_WASM, MS(50), 30},
     {"wasm-hot-function", "{name} has {time} of self time{under}, which is {share} of " ALL_SCRIPT,
      "Give it less work. If you build it, it is a candidate for SIMD or a better algorithm.",
      CALLERS_OF_NAME}},
    {{CAUSE, NODE, "slow plugins", SAMPLES},
     {tt_measure_plugin, 0, MS(100), 25},
     {"slow-plugin",
      "The plugin {name} took {time} with all that it calls ({share} of {busy}).[ Its hottest "
      "function is {caller}.]",
      "Turn off the parts of it that you do not need, or run it on fewer files.",
      "top --sort total --focus {package}"}},
    {{CAUSE, ANY},
     {tt_measure_wasm_boundary, 0, MS(20), 15},
     {"wasm-boundary",
      "Beside {other} in Wasm, the JavaScript around its calls took {time}{culprits}.",
      "If that time goes to copying, keep the data in linear memory. Cross the boundary less "
      "often.",
      "tree --focus {culprits}"}},
    {{CAUSE, PAGE | UNKNOWN, "compiling on the main thread", TASKS},
     {tt_measure_topic, TT_TOPIC_COMPILE, MS(50), 5},
     {"main-thread-compile",
      "Compiling took {time} on the main thread ({share} of {busy}), {peak} of it in {name}.",
      "Use WebAssembly.instantiateStreaming(), and load less script before it is needed.",
      "tree --reverse --all-events --focus {name}"}},
    {{CAUSE, PAGE | UNKNOWN, "forced layout", TASKS},
     {tt_measure_topic_by_caller, TT_TOPIC_LAYOUT, MS(10), 2},
     {"forced-layout", "Script forced {time} of style and layout[, {peak} of it from {caller}].",
      "Read sizes before changing the DOM, not after.", CALLERS_OF_NAME}},
    /* Much of a page's busy time is the browser's, and a short pause can cost it a frame. */
    {{CAUSE, PAGE, "costly garbage collection", PAUSES},
     {tt_measure_short_lived, 0, MS(50), 5},
     SHORT_LIVED},
    {{CAUSE, ANY, "costly garbage collection", PAUSES},
     {tt_measure_short_lived, 0, MS(50), 10},
     SHORT_LIVED},
    {{CAUSE, ANY & ~COMMAND, "costly garbage collection", PAUSES},
     {tt_measure_sampled_gc, 0, MS(50), 10},
     {"gc-churn", GC_TOOK " This file does not say whether the objects were kept.",
      "Allocate less in hot loops, or keep fewer objects.", CALLERS_OF_GC}},
    {{CAUSE, ANY, "costly garbage collection", PAUSES},
     {tt_measure_gc_without_pauses, 0, MS(100), 20},
     {"gc-heavy", GC_TOOK, GC_HEAVY_ADVICE, "tree --reverse --focus {caller}"}},
    {{CAUSE, ANY, "costly garbage collection", PAUSES},
     {tt_measure_gc, 0, MS(100), 20},
     {"gc-heavy", GC_TOOK " The longest pause was {peak}.", GC_HEAVY_ADVICE, CALLERS_OF_GC}},
    {{CAUSE, ANY, "backtracking regular expressions", SAMPLES},
     {tt_measure_topic, TT_TOPIC_BACKTRACKING, MS(20), 5},
     {"regex-backtracking",
      "Regular expressions whose shape makes backtracking likely took {time} ({share} of {busy})"
      "{culprits}.",
      "Remove the nested or overlapping repetition, or bound the input's length.",
      CALLERS_OF_CULPRITS}},
    {{CAUSE, SERVER | UNKNOWN, "synchronous calls", SAMPLES},
     {tt_measure_topic, TT_TOPIC_SYNC_CALL, MS(10), 2},
     {"sync-call", "Synchronous calls took {time} ({share} of {busy}){culprits}.",
      "Use the asynchronous form, or do it once at start-up.", CALLERS_OF_CULPRITS}},
    {{CAUSE, COMMAND, "synchronous calls", SAMPLES},
     {tt_measure_topic, TT_TOPIC_SYNC_WAIT, MS(100), 30},
     {"sync-call", "Synchronous calls took {time} ({share} of {busy}){culprits}.",
      "Make fewer of them, or make several at once with the asynchronous form.",
      CALLERS_OF_CULPRITS}},
    {{CAUSE, ANY, "costly JSON", SOURCES},
     {tt_measure_topic, TT_TOPIC_JSON_LINES, MS(20), 15},
     {"json-serialization",
      "Lines that call JSON.stringify() or JSON.parse() took {time} ({share} of {busy}){culprits}.",
      JSON_ADVICE, "list {culprits}"}},
    {{CAUSE, ANY, "costly JSON", SOURCES},
     {tt_measure_topic, TT_TOPIC_JSON, MS(20), 15},
     {"json-serialization",
      "JSON.stringify() and JSON.parse() took {time} ({share} of {busy}){culprits}.", JSON_ADVICE,
      CALLERS_OF_CULPRITS}},
    {{CAUSE, NODE},
     {tt_measure_topic_by_caller, TT_TOPIC_BUFFER_CONCAT, MS(20), 3},
     {"buffer-concat",
      "Buffer.concat() took {time} ({share} of {busy})[, {peak} of it under {caller}].",
      "Collect the chunks and join them once, or stream them.", CALLERS_OF_NAME}},
    {{CAUSE, ANY},
     {tt_measure_topic, TT_TOPIC_PROMISES, MS(20), 20},
     {"promise-churn", "Promise handling took {time} ({share} of {busy}), {peak} of it in {name}.",
      "Await in batches, not for each item, and turn async hooks off.", CALLERS_OF_NAME}},
    {{CAUSE, NODE, "costly logging", SAMPLES},
     {tt_measure_topic_by_caller, TT_TOPIC_LOGGING, MS(20), 15},
     {"logging", "Logging took {time} ({share} of {busy})[, {peak} of it under {caller}].",
      "Log less on hot paths, or through a buffered, asynchronous logger.", CALLERS_OF_NAME}},
    {{CAUSE, NODE},
     {tt_measure_topic_by_caller, TT_TOPIC_SOURCE_MAP_HOOK, MS(20), 3},
     {"source-map-hook",
      "Source-map support took {time} ({share} of {busy})[, {peak} of it under {caller}].",
      "Read Error.stack less often, or map stacks afterwards, not in the process.",
      CALLERS_OF_NAME}},
    {{CAUSE, SERVER | UNKNOWN, "a full thread pool", POOL_JOBS},
     {tt_measure_pool_queue, 0, MS(50), 30},
     {"thread-pool-queue",
      "{count|One job|# jobs} waited {time} in all for the thread pool, and ran for {other}. One "
      "{name} job waited {peak}.",
      "Raise UV_THREADPOOL_SIZE, or limit slow jobs: file I/O and DNS wait behind them.",
      "txt --category 'node.threadpoolwork*'"}},
    {{CAUSE, COMMAND, "slow start-up", START},
     {tt_measure_startup, 0, MS(500), 50},
     {"slow-start-up", "Loading modules took {time} ({share} of {busy}){culprits}.", LOADING_ADVICE,
      LOADED_PACKAGES}},
    {{CAUSE, WORKERS, "slow start-up", START},
     {tt_measure_worker_start, 0, MS(200), 0},
     {"slow-start-up", "Starting the Worker[ {name}] took {time}, which each cold start pays.",
      "Ship less code, and move set-up out of the global scope.",
      "tree --all-events --focus 'factory_new_worker|makeWorker'", "slow-startup"}},
    {{CAUSE, WORKERS, "slow start-up", START},
     {tt_measure_startup, 0, MS(200), 0},
     {"slow-start-up", "The global scope ran for {time}, which each cold start pays{culprits}.",
      "Ship less code, and move set-up out of the global scope.", "tree"}},

    {{SYMPTOM, SERVER | WORKERS | UNKNOWN, "a blocked event loop", LOOP | REQUEST_PARTS},
     {tt_measure_blocks, 0, TT_NONE, 0},
     {"event-loop-blocked",
      "The event loop was likely blocked {count|for|# times, at worst for} {peak} without a "
      "pause[, "
      "in {name}][, after a request for {caller}].",
      "Other work waits meanwhile, so make this cheaper or split it up.", WORST_BLOCK}},
    {{SYMPTOM, ANY & ~COMMAND},
     {tt_measure_gc_in_block, 0, MS(10), 25},
     {"event-loop-gc",
      "Garbage collection took {time} ({share}) of an event-loop block that lasted {other}.",
      "Allocate less in one callback, or raise --max-semi-space-size.", WORST_BLOCK}},
    {{SYMPTOM, PAGE | UNKNOWN},
     {tt_measure_awaited_worker, 0, MS(100), 25},
     {"waiting-on-worker",
      "The main thread was idle, likely waiting, for {time} ({share} of its time) while a worker "
      "ran[ {name}].",
      "Speed up the worker, or share its job among several.", "top --thread {caller}"}},
    {{SYMPTOM, PAGE | UNKNOWN, "a slow first interaction", TASKS},
     {tt_measure_first_interaction, 0, MS(50), 50},
     {"slow-first-interaction",
      "The first {name} took {peak}, and later ones {other} on average, likely because of lazy "
      "compiling or set-up.",
      "Warm that path up while the page is idle.", "txt --arg type={name}"}},
    {{SYMPTOM, NODE},
     {tt_measure_promises, 0, TT_NONE, 0},
     {"promise-count", "{count} promises were made.", "Await in batches, not for each item.",
      "stats --sort count"}},
    {{SYMPTOM, ANY & ~COMMAND},
     {tt_measure_queued_requests, TT_REQUEST_QUEUE, 0, 40},
     {"requests-queue", SLOWEST " queued behind others.[ {caller} ran longest, for {other}.]",
      "One thread runs them all: cut the CPU time of requests, or run more processes.",
      "requests"}},
    {{SYMPTOM, SERVER | WORKERS | UNKNOWN, "the causes of slow requests", REQUEST_PARTS},
     {tt_measure_slow_requests, TT_REQUEST_CPU, 0, 40},
     {"requests-compute",
      SLOWEST " running. A request for {name} ran for {peak}[, the most in {caller}].",
      "Make that route's work cheaper.", "top --route {name}"}},
    {{SYMPTOM, ANY & ~COMMAND},
     {tt_measure_slow_requests, TT_REQUEST_FETCH, 0, 40},
     {"requests-wait",
      SLOWEST " waiting for calls, timers or I/O. A request for {name} waited {peak}.",
      "Start independent calls together, or cache their results.", "requests"}},
    /* A server pays for these once. */
    {{SYMPTOM, SERVER, "slow start-up", START},
     {tt_measure_own_startup, 0, MS(1000), 0},
     {"slow-start-up", "Start-up ran for {time} before the program was ready, the most in {name}.",
      "Do that work when it is first needed, or ahead of time in the build.",
      "tree --focus {name}"}},
    {{SYMPTOM, SERVER, "slow start-up", START},
     {tt_measure_startup, 0, MS(1000), 0},
     {"slow-start-up", "Start-up ran for {time} before the program was ready{culprits}.",
      LOADING_ADVICE, LOADED_PACKAGES}},
};

static_assert(TT_COUNT(rules) <= TT_MOST_RULES, "every rule may fire");

const struct tt_wording *tt_rule_wording(size_t index)
{
    return index < TT_COUNT(rules) ? &rules[index].wording : NULL;
}

/* Gaps between samples do not count, nor does the time that a starved thread waited for a CPU. */
static bool passes(struct tt_evidence *evidence)
{
    const struct tt_test *test = evidence->test;
    const struct tt_finding *found = &evidence->finding;
    if (!test->measure(evidence))
        return false;
    bool is_sampled = evidence->time_without_gaps != TT_NONE;
    int64_t time = is_sampled ? evidence->time_without_gaps : found->time;
    int64_t whole = is_sampled ? evidence->whole_without_gaps : found->whole;
    int64_t on_cpu = tt_scale_to_cpu_time(tt_starved_thread(evidence->report), found->time);
    return TT_MIN(time, on_cpu) >= test->least_ns &&
           (!test->least_percent ||
            (time >= tt_portion(whole, test->least_percent, 100) &&
             found->time >= tt_portion(found->whole, test->least_percent, 100)));
}

static int contents_of(const struct tt_report *report)
{
    bool has_request_parts = false;
    for (size_t i = 0; i < report->requests.count; i++)
        has_request_parts |= report->requests.items[i].parts[TT_REQUEST_CPU] != TT_NONE;
    bool has_start = report->worker_starts.count || report->startup.total.time;
    return (report->has_samples ? SAMPLES : 0) | (report->has_tasks ? TASKS : 0) |
           (report->has_loop ? LOOP : 0) | (report->records_gc ? PAUSES : 0) |
           (report->heap.is_recorded ? HEAP_SIZES : 0) | (report->pool.jobs ? POOL_JOBS : 0) |
           (has_request_parts ? REQUEST_PARTS : 0) | (has_start ? START : 0) |
           (report->has_sources ? SOURCES : 0);
}

static bool is_same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static void add_check(struct tt_findings *findings, const char *subject, bool was_possible)
{
    size_t i = 0;
    while (i < findings->check_count && !is_same(findings->checks[i].subject, subject))
        i++;
    if (i == findings->check_count)
        findings->checks[findings->check_count++] = (struct tt_checked_subject){subject};
    findings->checks[i].was_possible |= was_possible;
}

/* `passed` has the rule of each finding. */
static void add_finding(struct tt_findings *findings, const struct rule **passed,
                        const struct rule *rule, struct tt_finding found)
{
    for (size_t i = 0; i < findings->count; i++)
        if (is_same(passed[i]->scope.subject, rule->scope.subject) ||
            is_same(passed[i]->wording.code, rule->wording.code))
            return;
    size_t at = findings->count++;
    for (; at && rule->scope.group == CAUSE && passed[at - 1]->scope.group == CAUSE &&
           findings->items[at - 1].time < found.time;
         at--) {
        findings->items[at] = findings->items[at - 1];
        passed[at] = passed[at - 1];
    }
    findings->items[at] = found;
    passed[at] = rule;
}

void tt_find(const struct tt_trace *trace, const struct tt_report *report,
             struct tt_findings *findings)
{
    const struct rule *passed[TT_MOST_RULES];
    int contents = contents_of(report);
    findings->count = findings->check_count = findings->quote_count = 0;
    for (const struct rule *rule = rules; rule < rules + TT_COUNT(rules); rule++) {
        struct tt_evidence evidence = {trace,
                                       report,
                                       &rule->test,
                                       {&rule->wording, TT_NONE, TT_NONE, TT_NONE, TT_NONE, TT_NONE,
                                        .follows_startup = report->startup.total.time > 0},
                                       TT_NONE,
                                       TT_NONE};
        if (!(rule->scope.programs >> report->program & 1))
            continue;
        bool is_found = passes(&evidence);
        if (rule->scope.subject)
            add_check(findings, rule->scope.subject, is_found || rule->scope.shown_by & contents);
        if (is_found)
            add_finding(findings, passed, rule, evidence.finding);
    }
}
