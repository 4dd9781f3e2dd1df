/* Each rule, where it fires and where it must not. */
#include "analyze/report/findings.h"
#include "runtime/classify.h"
#include "testing/protobuf.h"
#include "testing/reports.h"

enum { SILENT = -1 };

/* The finding's time in milliseconds, or its count if it has none. */
static int64_t evidence(const char *code, struct tt_str bytes)
{
    struct tt_test_view view = {0};
    struct tt_report report;
    struct tt_findings findings;
    tt_test_open(&view, bytes);
    ck_assert(tt_report_measure(&view.selection, TT_LONG_TASK_NS, &report));
    tt_find(view.trace, &report, &findings);
    int64_t found = SILENT;
    for (const struct tt_finding *at = findings.items; at < findings.items + findings.count; at++)
        if (strcmp(at->wording->code, code) == 0)
            found = at->time == TT_NONE ? at->count : at->time / 1000000;
    tt_report_release(&report);
    tt_test_close(&view);
    return found;
}

#define WASM(name) name "@m.wasm"
#define GC "(garbage collector)"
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
    {"gc-churn", 30, TEN_TIMES("f@a.js 10|" GC " 3|"), "f@a.js 100|" GC " 30"},
    {"event-loop-blocked", 51, "(idle) 5|f@a.js 51|(idle) 5",
     "boot@a.js 200|(idle) 5|f@a.js 50|g@a.js 50"},
    {"event-loop-gc", 20, "(idle) 5|f@a.js 60|" GC " 20|f@a.js 0", "(idle) 5|f@a.js 70|" GC " 20"},
    {"regex-backtracking", 30, "f@a.js;RegExp: ^(a+)+$ 30", "f@a.js;RegExp: ^[a-z]+$ 300"},
    {"sync-call", 30, "f@a.js;readFileSync@node:fs;open 30",
     "load@node:internal/modules/cjs/loader;f@a.js;readFileSync@node:fs 30|doSync@a.js 30"},
    {"json-serialization", 30, "toJSON@a.js 30", "toJSON@a.js;walk@a.js 30"},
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
        ck_assert_msg(fired == profiles[i].ms, "%s has %d ms", profiles[i].code, (int)fired);
        ck_assert_msg(evidence(profiles[i].code, tt_test_profile(profiles[i].silent)) == SILENT,
                      "%s fires", profiles[i].code);
    }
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
    {"slow-startup", 50, TT_TEST_SLICE("workerd", "factory_new_worker()", 0, 50, ""),
     TT_TEST_SLICE("workerd", "factory_new_worker()", 0, 49, "")},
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

TT_RUN_TESTS(rules_about_samples, rules_about_events, counts_promises, tells_why_requests_are_slow)
