/* Each rule, where it fires and where it must not. */
#include "analyze/report/findings.h"
#include "runtime/classify.h"
#include "testing/protobuf.h"
#include "testing/reports.h"

enum { SILENT = -1 };

/* The finding's time in milliseconds, or its count if it has none. */
static int64_t evidence_in(struct tt_test_view *view, const char *code)
{
    struct tt_report report;
    struct tt_findings findings;
    ck_assert(tt_report_measure(&view->selection, TT_LONG_TASK_NS, &report));
    tt_find(view->trace, &report, &findings);
    int64_t found = SILENT;
    for (const struct tt_finding *at = findings.items; at < findings.items + findings.count; at++)
        if (strcmp(at->wording->code, code) == 0)
            found = at->time == TT_NONE ? at->count : at->time / 1000000;
    tt_report_release(&report);
    tt_test_close(view);
    return found;
}

static int64_t evidence(const char *code, struct tt_str bytes)
{
    struct tt_test_view view = {0};
    tt_test_open(&view, bytes);
    return evidence_in(&view, code);
}

#define WASM(name) name "@m.wasm"
#define GC "(garbage collector)"
#define NPM(package) "/node_modules/" package "/index.js"
#define LINT "verify@" NPM("eslint")
#define REQUIRE "load@node:internal/modules/cjs/loader;"
#define START "load@node:internal/modules/cjs/loader 1|"
#define MAIN REQUIRE "@main.js;"
#define SERVE_SAMPLE "parserOnIncoming@node:_http_server 1|"
#define TIMER "processTimers@node:internal/timers;"
#define TWICE(text) text text
#define TEN_TIMES(text) TWICE(text TWICE(TWICE(text)))

static const struct {
    const char *code;
    int64_t ms;
    const char *fires, *silent;
} profiles[] = {
    {"browser-extension", 3, "scan@chrome-extension://id/a.js;walk@a.js 3|f@a.js 9",
     "scan@https://a/chrome-extension.js 30"},
    {"wasm-names-missing", 2, WASM("wasm-function[3]") " 2", WASM("blur") " 200"},
    {"wasm-hot-function", 60, WASM("blur") " 60|f@a.js 140", WASM("blur") " 59|f@a.js 141"},
    {"hot-function", 50, "f@a.js 50|g@a.js 40", "f@a.js 49|g@a.js 40"},
    {"wasm-boundary", 25,
     "f@a.js;in@a.js 10|f@a.js;" WASM("blur") " 100|f@a.js;out@a.js 15|f@a.js;draw@a.js 40",
     "f@a.js;sort@a.js 30|f@a.js;sort@a.js;less@a.js 5|f@a.js;" WASM("blur") " 100"},
    {"gc-churn", 50, TEN_TIMES("f@a.js 10|" GC " 5|"), "f@a.js 100|" GC " 50"},
    {"event-loop-blocked", 51, "(idle) 5|f@a.js 51|(idle) 5",
     "boot@a.js 200|(idle) 5|f@a.js 50|g@a.js 50"},
    {"event-loop-gc", 20, "(idle) 5|f@a.js 60|" GC " 20|f@a.js 0", "(idle) 5|f@a.js 70|" GC " 20"},
    {"regex-backtracking", 30, "f@a.js;RegExp: ^(a+)+$ 30", "f@a.js;RegExp: ^[a-z]+$ 300"},
    {"sync-call", 30, "f@a.js;readFileSync@node:fs;open 30",
     "load@node:internal/modules/cjs/loader;f@a.js;readFileSync@node:fs 30|doSync@a.js 30"},
    {"json-serialization", 30, "f@a.js;Builtins_JsonStringify 30", "toJSON@a.js 30"},
    {"sync-call", 30, "f@a.js;readFileSync@node:fs 30",
     "f@a.js;getSource@node:internal/util;readFileSync@node:fs 30"},
    {"wasm-names-missing", 30, "f@a.js;js-to-wasm;" WASM("wasm-function[3]") " 30",
     "strip@node:internal/deps/amaro;js-to-wasm;" WASM(
         "wasm-function[3]") " 30|"
                             "lex@" NPM("lexer") ";" WASM("wasm-function[4]") " 30"},
    {"hot-function", 90, "f@a.js;clone@" NPM("lodash") " 50|g@a.js;clone@" NPM("lodash") " 40",
     "f@a.js;write@node:net;writev 90"},
    {"hot-function", 50, "f@a.js 50|g@a.js 40", "f@a.js 9|f@a.js 4x20|g@a.js 40"},
    {"slow-plugin", 100,
     LINT ";rule@" NPM("eslint-plugin-a") ";parse@" NPM("acorn") " 100|" LINT " 300",
     LINT ";rule@" NPM("eslint-plugin-a") ";callback@a.js 100|" LINT " 300"},
    {"gc-heavy", 100, "f@a.js 400|" GC " 100", "f@a.js 410|" GC " 100"},
    {"cpu-starved", 380, TEN_TIMES("f@a.js 3|f@a.js 2x20|") "(idle) 1",
     "f@a.js 50|f@a.js 1x900|f@a.js 1"},
    {"cpu-starved", 420, TEN_TIMES("f@a.js 2|f@a.js 1x8|f@a.js 1x13|f@a.js 1x24|") "(idle) 1",
     "f@a.js 100x20"},
    {"event-loop-blocked", 95, "(idle) 5|f@a.js 55|f@a.js 1x40|(idle) 5",
     "(idle) 5|f@a.js 45|f@a.js 1x40|(idle) 5"},

    /* The same work in a server and in a command. */
    {"event-loop-blocked", 60, START "(idle) 5|" SERVE_SAMPLE "f@a.js 60",
     START "(idle) 5|f@a.js 60"},
    {"event-loop-blocked", 60, START "(idle) 5|" TIMER "f@a.js 60",
     START SERVE_SAMPLE "(idle) 5|f@a.js;" REQUIRE
                        "@" NPM("big") " 60|f@a.js 0|(idle) 1|g@a.js 30"},
    {"sync-call", 20, START SERVE_SAMPLE "f@a.js;readFileSync@node:fs 20|g@a.js 100",
     START "f@a.js;readFileSync@node:fs 20|g@a.js 100"},
    {"sync-call", 100, START "f@a.js;execSync@node:child_process 100|g@a.js 200",
     START "f@a.js;execSync@node:child_process 100|" SERVE_SAMPLE "g@a.js 200"},
    /* The last module of tsc is the compiler at work. */
    {"slow-start-up", 501,
     START MAIN REQUIRE "@" NPM("big") ";work@" NPM("big") " 500|" MAIN "f@a.js 200",
     START MAIN REQUIRE "@" NPM("big") ";work@" NPM("big") " 500|" MAIN "f@a.js 2"},
    {"slow-start-up", 1001, START "f@a.js 1000|" SERVE_SAMPLE "(idle) 1",
     START "f@a.js 500|(idle) 500|f@a.js 500|" SERVE_SAMPLE "(idle) 1"},
    {"buffer-concat", 30, "f@a.js;concat@node:buffer;copy 30", "f@a.js;concat@a.js 30"},
    {"promise-churn", 30, "runMicrotasks 30|runMicrotasks;f@a.js 100",
     "runMicrotasks 5|runMicrotasks;f@a.js 100"},
    {"logging", 30, "log@node:internal/console/constructor;writeSync@node:fs 30", "log@a.js 30"},
    {"source-map-hook", 30, "f@a.js;prepare@node:internal/source_map/prepare_stack_trace 30",
     "f@a.js;prepare@node:internal/errors 30"},
};

START_TEST(rules_about_samples)
{
    for (size_t i = 0; i < TT_COUNT(profiles); i++) {
        int64_t fired = evidence(profiles[i].code, tt_test_profile(profiles[i].fires));
        ck_assert_msg(fired == profiles[i].ms, "row %zu has %d ms", i, (int)fired);
        ck_assert_msg(evidence(profiles[i].code, tt_test_profile(profiles[i].silent)) == SILENT,
                      "row %zu fires", i);
    }
}
END_TEST

START_TEST(the_top_level_of_a_worker_is_its_start_up)
{
    struct tt_str profile = tt_test_profile("@a.js;compile@" NPM("zod") " 200|fetch@a.js 5");
    struct tt_test_view view = {0};
    tt_test_open(&view, profile);
    view.trace->threads.items[1].is_workerd_profile = true;
    ck_assert_int_eq(evidence_in(&view, "slow-start-up"), 200);
    ck_assert_int_eq(evidence("slow-start-up", profile), SILENT);
}
END_TEST

START_TEST(loading_is_start_up_even_if_its_frames_are_hidden)
{
    struct tt_test_view view = {.filters.hide = "node:|node_modules"};
    tt_test_open(&view,
                 tt_test_profile(START MAIN REQUIRE "@" NPM("big") " 90|f@a.js 40|g@a.js 40"));
    ck_assert_int_eq(evidence_in(&view, "hot-function"), SILENT);
}
END_TEST

#define PAGE TT_TEST_THREAD(1, "CrRendererMain")
#define NODE TT_TEST_THREAD(1, "JavaScriptMainThread")
#define CHROME(name, ms, dur) TT_TEST_SLICE("devtools.timeline", name, ms, dur, "")
#define CLICK(ms, dur)                                           \
    TT_TEST_SLICE("devtools.timeline", "EventDispatch", ms, dur, \
                  ",'args':{'data':{'type':'click'}}")
#define WORKER(ms, dur)                         \
    TT_TEST_THREAD(2, "DedicatedWorker thread") \
    "{'ph':'X','name':'job','pid':1,'tid':2,'ts':" #ms "e3,'dur':" #dur "e3},"
#define TURN(ms, cpu) \
    TT_TEST_SLICE("node,node.environment", "CheckImmediate", ms, 0, ",'tts':" #cpu "e3")
#define JOB(id, from, to)                                                         \
    TT_TEST_EVENT("b", "node.threadpoolwork.async", "crypto", from, ",'id':" #id) \
    TT_TEST_EVENT("e", "node.threadpoolwork.async", "crypto", to, ",'id':" #id)
#define RUN(ms, dur) TT_TEST_SLICE("node.threadpoolwork.sync", "crypto", ms, dur, "")
#define SERVE(ms, dur) TT_TEST_SLICE("node.http", "http.server.request", ms, dur, "")
#define TASK(ms, dur, cpu) \
    TT_TEST_SLICE("devtools.timeline", "RunTask", ms, dur, ",'tts':" #cpu "e3")
#define LAYOUT(dur) CHROME("FunctionCall", 1, 500) CHROME("Layout", 2, dur)
#define READ(ms, dur) TT_TEST_SLICE("node,node.fs.sync", "fs.sync.read", ms, dur, "")

static const struct {
    const char *code;
    int64_t ms;
    const char *fires, *silent;
} traces[] = {
    {"main-thread-compile", 60, PAGE CHROME("v8.compile", 0, 60), CHROME("v8.compile", 0, 60)},
    {"forced-layout", 20, PAGE CHROME("FunctionCall", 0, 50) CHROME("Layout", 10, 20),
     PAGE CHROME("RunTask", 0, 50) CHROME("Layout", 10, 20)},
    {"waiting-on-worker", 190,
     PAGE CHROME("RunTask", 0, 10) WORKER(0, 200) CHROME("RunTask", 200, 10),
     PAGE CHROME("RunTask", 0, 210) WORKER(0, 200)},
    {"slow-first-interaction", 70, PAGE CLICK(0, 100) CLICK(200, 20) CLICK(300, 40),
     PAGE CLICK(0, 200) CLICK(300, 120)},
    {"event-loop-blocked", 100, NODE TURN(0, 0) TURN(100, 40) TURN(900, 41),
     NODE TURN(0, 0) TURN(100, 1) TURN(150, 51)},
    {"thread-pool-queue", 100, JOB(1, 0, 100) JOB(2, 0, 200) RUN(0, 100) RUN(100, 100),
     JOB(1, 0, 100) JOB(2, 100, 200) RUN(0, 100) RUN(101, 99)},
    {"sync-call", 20, NODE READ(0, 30) SERVE(50, 30) READ(55, 20), NODE READ(0, 30) SERVE(50, 30)},
    {"cpu-starved", 900, PAGE TASK(0, 1000, 0) TASK(1000, 0, 100),
     PAGE TASK(0, 1000, 0) TASK(1000, 0, 400)},
    {"cpu-starved", 900,
     NODE TURN(0, 0) TT_TEST_SLICE("node", "RunTimers", 0, 1000, "") TURN(1000, 100),
     NODE TURN(0, 0) READ(0, 1000) TURN(1000, 100)},
    {"forced-layout", 200, PAGE TASK(0, 1000, 0) LAYOUT(200) TASK(1000, 0, 100),
     PAGE TASK(0, 1000, 0) LAYOUT(90) TASK(1000, 0, 100)},
    {"slow-start-up", 200, TT_TEST_SLICE("workerd", "factory_new_worker()", 0, 200, ""),
     TT_TEST_SLICE("workerd", "factory_new_worker()", 0, 199, "")},
};

static struct tt_str list(const char *events)
{
    return tt_test_json(tt_test_format("[%s]", events));
}

START_TEST(rules_about_events)
{
    for (size_t i = 0; i < TT_COUNT(traces); i++) {
        int64_t fired = evidence(traces[i].code, list(traces[i].fires));
        ck_assert_msg(fired == traces[i].ms, "%s has %d ms", traces[i].code, (int)fired);
        ck_assert_msg(evidence(traces[i].code, list(traces[i].silent)) == SILENT, "%s fires",
                      traces[i].code);
    }
}
END_TEST

static struct tt_str promises(int count)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (int i = 0; i < count; i++)
        tt_write_text(&out, TT_TEST_SLICE("node.async_hooks", "PROMISE", 0, 0, ""));
    return list(tt_test_keep(&out).ptr);
}

START_TEST(counts_promises)
{
    ck_assert_int_eq(evidence("promise-count", promises(10000)), 10000);
    ck_assert_int_eq(evidence("promise-count", promises(9999)), SILENT);
}
END_TEST

/* A pause of 10 ms in every 300, with the heap's MiB after each. An M marks a full collection. */
static struct tt_str collections(const char *sizes)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    long ms = 0, earlier = 0;
    for (char *end; *sizes; sizes = end + (*end == 'M'), ms += 300) {
        long after = strtol(sizes, &end, 10) << 20;
        tt_write_format(&out,
                        "{'ph':'X','cat':'v8','name':'%sGC','pid':1,'tid':1,'ts':%lde3,'dur':10e3,"
                        "'args':{'usedHeapSizeBefore':%ld,'usedHeapSizeAfter':%ld}},",
                        *end == 'M' ? "Major" : "Minor", ms, TT_MAX(after, earlier + (16 << 20)),
                        after);
        earlier = after;
    }
    return list(tt_test_format(NODE "%s", tt_test_keep(&out).ptr));
}

START_TEST(tells_a_leak_from_garbage_and_from_a_cache)
{
    const char *leak = "5 10 15 20 25 30 35 40 45 50 55M", *garbage = "5 6 6 6 7 7 7 8 8 8 5M";
    ck_assert_int_eq(evidence("heap-grows", collections(leak)), TT_NONE);
    ck_assert_int_eq(evidence("gc-churn", collections(leak)), SILENT);
    ck_assert_int_eq(evidence("gc-heavy", collections(leak)), 110);
    ck_assert_int_eq(evidence("heap-grows", collections(garbage)), SILENT);
    ck_assert_int_eq(evidence("gc-churn", collections(garbage)), 110);
    ck_assert_int_eq(evidence("heap-grows", collections("5 30 60 90 120 6M 20")), SILENT);
    ck_assert_int_eq(evidence("heap-grows", collections("5 30 60 61 61 62M")), SILENT);
    ck_assert_int_eq(evidence("heap-grows", collections("5 15 25 35 45 55")), SILENT);
    ck_assert_int_eq(evidence("heap-grows", collections("5 10 15M 25 35 45")), TT_NONE);
    ck_assert_int_eq(evidence("heap-grows", collections("5 25 45 65 85")), TT_NONE);
}
END_TEST

static const char *slice(int track, const char *name, int from_ms, int to_ms, const char *more)
{
    return tt_test_format("packet { timestamp: %d000000 track_event { type: 1 track_uuid: %d "
                          "categories: 'workerd.async' name: '%s' %s } }"
                          "packet { timestamp: %d000000 track_event { type: 2 track_uuid: %d } }",
                          from_ms, track, name, more, to_ms, track);
}

/* A workerd request from 1 to 101 ms, that has a turn at its end and a timer before it. */
static struct tt_str request(int timer_ms, int turn_ms)
{
    int turn = 101 - turn_ms, timer = turn - timer_ms;
    return tt_test_perfetto(tt_test_format(
        "packet { track_descriptor { uuid: 1 } } packet { track_descriptor { uuid: 2 } } packet { "
        "track_descriptor { uuid: 3 } }"
        "packet { track_descriptor { uuid: 4 parent_uuid: 3 } } packet { track_descriptor { uuid: "
        "5 parent_uuid: 3 } } %s%s%s%s%s",
        slice(1, "WorkerEntrypoint::request()", 1, 101, "flow_ids: 7"),
        slice(2, "WorkerEntrypoint::request() waiting on context", 2, timer, "flow_ids: 7"),
        slice(4, "fetch", 2, 101, "debug_annotations { name: 'kind' string_value: 'request' }"),
        slice(5, "setTimeout", timer, turn, ""), slice(3, "turn", turn, 101, "")));
}

START_TEST(tells_why_requests_are_slow)
{
    ck_assert_int_eq(evidence("requests-queue", request(10, 10)), 79);
    ck_assert_int_eq(evidence("requests-queue", request(70, 10)), SILENT);
    ck_assert_int_eq(evidence("requests-wait", request(70, 10)), 70);
    ck_assert_int_eq(evidence("requests-wait", request(10, 70)), SILENT);
    ck_assert_int_eq(evidence("requests-compute", request(10, 70)), 70);
    ck_assert_int_eq(evidence("requests-compute", request(10, 10)), SILENT);
}
END_TEST

TT_RUN_TESTS(rules_about_samples, the_top_level_of_a_worker_is_its_start_up,
             loading_is_start_up_even_if_its_frames_are_hidden, rules_about_events, counts_promises,
             tells_a_leak_from_garbage_and_from_a_cache, tells_why_requests_are_slow)
