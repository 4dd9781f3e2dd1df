#include "runtime/classify.h"

#include "testing/traces.h"

static struct tt_frame classified(enum tt_frame_type type, const char *name,
                                  const char *category_or_url)
{
    struct tt_trace *trace = tt_trace_new();
    uint32_t other = tt_trace_intern(trace, tt_str_of(category_or_url));
    bool is_event = type == TT_FRAME_EVENT;
    uint32_t id = tt_trace_frame(
        trace, (struct tt_frame){tt_trace_intern(trace, tt_str_of(name)), is_event ? other : 0,
                                 is_event ? 0 : other, .type = (uint8_t)type});
    tt_classify_trace(trace);
    struct tt_frame frame = trace->frames.items[id];
    tt_trace_free(trace);
    return frame;
}

START_TEST(frames_get_their_kind)
{
    static const struct {
        enum tt_frame_type type;
        const char *name, *category_or_url, *kind;
    } cases[] = {
        {TT_FRAME_FUNCTION, "f", "file:///app/a.js", "code"},
        {TT_FRAME_FUNCTION, "f", "file:///app/node_modules/x/a.js", "dependency"},
        {TT_FRAME_FUNCTION, "f", "node:internal/crypto/pbkdf2", "runtime"},
        {TT_FRAME_FUNCTION, "putImageData", "", "native"},
        {TT_FRAME_FUNCTION, "wasm-function[3]", "http://h/m", "wasm"},
        {TT_FRAME_WASM, "convolve", "http://h/m", "wasm"},
        {TT_FRAME_WASM, "js-to-wasm:ii:", "http://h/m.wasm", "boundary"},
        {TT_FRAME_FUNCTION, "(garbage collector)", "", "gc"},
        {TT_FRAME_EVENT, "MinorGC", "devtools.timeline,v8", "gc"},
        {TT_FRAME_EVENT, "V8.GC_SCAVENGER", "disabled-by-default-v8.gc", "gc"},
        {TT_FRAME_EVENT, "wasm.CompileLazy", "v8.wasm", "compile"},
        {TT_FRAME_EVENT, "Layout", "devtools.timeline", "layout"},
        {TT_FRAME_EVENT, "Layout", "my-app", "code"},
        {TT_FRAME_EVENT, "ServiceWorkerGlobalScope::request()", "workerd", "code"},
        {TT_FRAME_EVENT, "WorkerEntrypoint::init()", "workerd", "native"},
        {TT_FRAME_EVENT, "Commit", "disabled-by-default-devtools.timeline", "paint"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        ck_assert_str_eq(
            tt_kind_name(classified(cases[i].type, cases[i].name, cases[i].category_or_url).kind),
            cases[i].kind);
}
END_TEST

START_TEST(one_slice_of_a_collection_is_its_pause)
{
    ck_assert(classified(TT_FRAME_EVENT, "MajorGC", "devtools.timeline,v8").traits &
              TT_TRAIT_GC_PAUSE);
    ck_assert(!(classified(TT_FRAME_EVENT, "V8.GCFinalizeMC", "v8").traits & TT_TRAIT_GC_PAUSE));
}
END_TEST

START_TEST(long_tasks_are_those_of_main_threads)
{
    struct tt_trace *trace = tt_test_load_path("testdata/chrome.json.gz");
    int on_main = 0, on_others = 0;
    for (size_t id = 1; id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        for (size_t i = 0; i < track->events.count; i++)
            if (tt_is_long_task(trace, track, &track->events.items[i], TT_LONG_TASK_NS))
                ++*(trace->threads.items[track->thread].tid == 30962 ? &on_main : &on_others);
    }
    ck_assert_int_eq(on_main, 7);
    ck_assert_int_eq(on_others, 0);
    tt_trace_free(trace);
}
END_TEST

START_TEST(urls_give_their_package)
{
    static const char *const cases[][2] = {
        {"file:///a/node_modules/.pnpm/x@1/node_modules/@scope/name/lib/i.js", "@scope/name"},
        {"C:\\a\\node_modules\\lodash\\map.js", "lodash"},
        {"node:internal/streams/readable", "node:internal"},
        {"file:///a/node_modules/.vite-temp/vite.config.js.timestamp-1.mjs", "(local)"},
        {"http://h/node_modules/.vite/deps/react-dom_client.js?v=1", "react-dom"},
        {"http://h/node_modules/.vite/deps/@vue_shared.js", "@vue_shared"},
        {"http://h/node_modules/.vite/deps/chunk-AB12.js", "(bundled by Vite)"},
        {"node:fs", "node:fs"},
        {"https://cdn.example.com:8443/lib/a.js", "https://cdn.example.com:8443"},
        {"file:///a/node_modules_notes/b.js", "(local)"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        tt_assert_text(tt_package_of(tt_str_of(cases[i][0])).name, cases[i][1]);
}
END_TEST

TT_RUN_TESTS(frames_get_their_kind, one_slice_of_a_collection_is_its_pause,
             long_tasks_are_those_of_main_threads, urls_give_their_package)
