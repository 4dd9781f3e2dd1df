#include "runtime/topics.h"

#include "runtime/workerd/workerd.h"

#define REGEX_PREFIX "RegExp: "

/* The first row that matches decides. Names and URLs are globs; a URL of "" is none at all. */
static const struct {
    const char *names, *urls;
    enum tt_topic topic;
} functions[] = {
    {"*", "chrome-extension://*,moz-extension://*", TT_TOPIC_EXTENSION},
    {"*",
     "node:internal/source_map/*,*/node_modules/source-map-support/*,"
     "*/node_modules/@cspotcode/source-map-support/*",
     TT_TOPIC_SOURCE_MAP_HOOK},
    {"*",
     "node:internal/console/*,*/node_modules/pino/*,*/node_modules/winston/*,"
     "*/node_modules/bunyan/*,*/node_modules/log4js/*",
     TT_TOPIC_LOGGING},
    {"*Sync,syncBufferWrapper", "node:fs,node:zlib,node:child_process,node:internal/crypto/*",
     TT_TOPIC_SYNC_CALL},
    {"concat", "node:buffer", TT_TOPIC_BUFFER_CONCAT},
    {"*romise*", "node:internal/promise_hooks,node:internal/async_hooks,node:internal/process/*",
     TT_TOPIC_PROMISES},
    {"processTicksAndRejections", "node:*", TT_TOPIC_PROMISES},
    {"runMicrotasks,Promise*", "", TT_TOPIC_PROMISES},
    {"__awaiter,__generator,asyncGeneratorStep,_asyncToGenerator", "*", TT_TOPIC_PROMISES},
    /* Only a system profiler gives these a frame. In V8's own, their time is their caller's. */
    {"JSON.stringify,JSON.parse,Builtin*Json*,v8::internal::*Json*", "*", TT_TOPIC_JSON},
    {"pass*ToWasm*,get*FromWasm*,__wbg_*,__wbindgen_*,writeArrayToMemory,stringToUTF8*,"
     "UTF8ToString,UTF8ArrayToString,ccall",
     "*", TT_TOPIC_WASM_GLUE},
};

static const struct {
    const char *names, *categories;
    enum tt_topic topic;
} slices[] = {
    {"fs.sync.*", "node.fs.sync", TT_TOPIC_SYNC_CALL},
    {"Layout,UpdateLayoutTree", "devtools.timeline", TT_TOPIC_LAYOUT},
    {"ServiceWorkerGlobalScope::*", "workerd", TT_TOPIC_HANDLER},
    {"*", TT_WORKERD_TURNS, TT_TOPIC_HANDLER},
    {"RunLoop::Run", "*", TT_TOPIC_WAITING},
};

bool tt_is_plugin(struct tt_str package)
{
    return tt_str_matches(package, "*-plugin,*-plugin-*,*/plugin-*,*-loader,unplugin-*,remark-*,"
                                   "rehype-*,markdown-it-*,gulp-*");
}

int64_t tt_wasm_index_of(struct tt_str name)
{
    int64_t index;
    if (!tt_str_matches(name, "wasm-function[*]"))
        return TT_NONE;
    name = tt_str_after(name, strlen("wasm-function["));
    name.len--;
    return tt_parse_integer(name, &index) && index >= 0 ? index : TT_NONE;
}

static enum tt_topic topic_of_function(struct tt_str name, struct tt_str url)
{
    if (tt_str_starts_with(name, REGEX_PREFIX))
        return tt_regex_may_backtrack(tt_str_after(name, strlen(REGEX_PREFIX)))
                   ? TT_TOPIC_BACKTRACKING
                   : TT_TOPIC_NONE;
    for (size_t i = 0; i < TT_COUNT(functions); i++)
        if ((*functions[i].urls ? tt_str_matches(url, functions[i].urls) : !url.len) &&
            tt_str_matches(name, functions[i].names))
            return functions[i].topic;
    return TT_TOPIC_NONE;
}

enum tt_topic tt_topic_of(const struct tt_trace *trace, uint32_t frame)
{
    const struct tt_frame *record = &trace->frames.items[frame];
    struct tt_str name = tt_trace_text(trace, record->name);
    if (record->kind == TT_KIND_WASM)
        return tt_wasm_index_of(name) == TT_NONE ? TT_TOPIC_NONE : TT_TOPIC_UNNAMED_WASM;
    if (record->type != TT_FRAME_EVENT)
        return topic_of_function(name, tt_trace_text(trace, record->url));
    for (size_t i = 0; i < TT_COUNT(slices); i++)
        if (tt_str_matches(name, slices[i].names) &&
            tt_list_matches(tt_trace_text(trace, record->category), slices[i].categories))
            return slices[i].topic;
    return TT_TOPIC_NONE;
}

bool tt_is_worker(const struct tt_trace *trace, uint32_t thread)
{
    const struct tt_thread *record = &trace->threads.items[thread];
    if (record->has_given_name)
        return !record->is_main && !record->is_workerd_profile;
    return tt_str_matches(tt_trace_text(trace, record->name),
                          "DedicatedWorker*,SharedWorker*,WorkerThread,[worker *");
}

bool tt_is_interaction(struct tt_str type)
{
    return tt_str_matches(type, "click,dblclick,keydown,keyup,input,change,submit,pointerdown,"
                                "pointerup,mousedown,mouseup,touchstart,touchend");
}

double tt_cpu_throttling(const struct tt_trace *trace)
{
    for (size_t i = 0; i < trace->settings.count; i++) {
        struct tt_str value = tt_trace_text(trace, trace->settings.items[i].value);
        double rate;
        if (tt_str_is(tt_trace_text(trace, trace->settings.items[i].name), "cpuThrottling") &&
            tt_parse_double(value, &rate) && rate > 0)
            return rate;
    }
    return 0;
}

bool tt_records_gc(const struct tt_trace *trace)
{
    if (trace->warnings.of[TT_WARN_NAMES_LOST].count)
        return false;
    for (size_t id = 1; id < trace->frames.count; id++) {
        const struct tt_frame *frame = &trace->frames.items[id];
        if (frame->traits & (TT_TRAIT_GC_PAUSE | TT_TRAIT_PSEUDO) ||
            tt_list_matches(tt_trace_text(trace, frame->category), "v8,devtools.timeline"))
            return true;
    }
    return false;
}
