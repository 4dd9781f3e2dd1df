#include "runtime/classify.h"

#include "runtime/node.h"
#include "runtime/workerd/workerd.h"

const char *tt_kind_name(enum tt_kind kind)
{
    static const char *const names[TT_KINDS] = {
        [TT_KIND_OTHER] = "other",           [TT_KIND_CODE] = "code",
        [TT_KIND_DEPENDENCY] = "dependency", [TT_KIND_RUNTIME] = "runtime",
        [TT_KIND_NATIVE] = "native",         [TT_KIND_WASM] = "wasm",
        [TT_KIND_BOUNDARY] = "boundary",     [TT_KIND_GC] = "gc",
        [TT_KIND_COMPILE] = "compile",       [TT_KIND_LAYOUT] = "layout",
        [TT_KIND_PAINT] = "paint",           [TT_KIND_IDLE] = "idle",
    };
    return names[kind];
}

/* Functions that V8 names itself. The first row that matches decides. */
static const struct {
    const char *globs;
    enum tt_kind kind;
    int traits;
} engine_functions[] = {
    {"(garbage collector),Garbage Collection", TT_KIND_GC, TT_TRAIT_PSEUDO | TT_TRAIT_GC_PAUSE},
    {"(idle)", TT_KIND_IDLE, TT_TRAIT_PSEUDO},
    {"(program),(root)", TT_KIND_OTHER, TT_TRAIT_PSEUDO},
    {"(unknown),[root]", TT_KIND_OTHER, 0},
    {"js-to-wasm*,wasm-to-js*,JSToWasm*,WasmToJs*,GenericJSToWasm*", TT_KIND_BOUNDARY, 0},
    {"Stub:*js-to-wasm*,Builtin*JSToWasm*,Builtin*WasmToJs*", TT_KIND_BOUNDARY, 0},
    {"wasm-function[*", TT_KIND_WASM, 0},
    {"CompileLazy*", TT_KIND_COMPILE, 0},
};

static void classify_function(const struct tt_trace *trace, struct tt_frame *frame)
{
    struct tt_str name = tt_trace_text(trace, frame->name), url = tt_trace_text(trace, frame->url);
    for (size_t i = 0; i < TT_COUNT(engine_functions); i++) {
        if (tt_str_matches(name, engine_functions[i].globs)) {
            frame->kind = (uint8_t)engine_functions[i].kind;
            frame->traits |= (uint8_t)engine_functions[i].traits;
            return;
        }
    }
    if (frame->type == TT_FRAME_WASM || tt_str_matches(url, "wasm://*,*.wasm,*.wasm?*"))
        frame->kind = TT_KIND_WASM;
    else if (tt_str_matches(tt_trace_text(trace, frame->category),
                            TT_CATEGORY_NATIVE "," TT_CATEGORY_KERNEL))
        frame->kind = TT_KIND_NATIVE;
    else if (url.len)
        frame->kind = (uint8_t)tt_package_of(url).kind;
    else /* Hermes gives scripts a category and no URL, and V8 gives an eval a line and no URL */
        frame->kind = frame->line || tt_str_is(tt_trace_text(trace, frame->category), "JavaScript")
                          ? TT_KIND_CODE
                          : TT_KIND_NATIVE;
    if (tt_str_is(url, "native V8Runtime"))
        frame->traits |= TT_TRAIT_PSEUDO;
}

static void classify_event(const struct tt_trace *trace, struct tt_frame *frame)
{
    struct tt_str categories = tt_trace_text(trace, frame->category);
    if (tt_chrome_classify(trace, frame))
        return;
    if (tt_list_matches(categories,
                        "blink.user_timing,blink.console,node.console,node.perf.usertiming")) {
        frame->kind = TT_KIND_CODE;
        frame->traits |= TT_TRAIT_USER_TIMING;
    } else if (tt_list_matches(categories, "node,node.*,workerd,workerd.*")) {
        /* These enclose a Worker's own handlers, and have no samples to tell them apart. */
        bool runs_worker = tt_str_matches(tt_trace_text(trace, frame->name),
                                          "ServiceWorkerGlobalScope::*,turn,(Worker *)");
        frame->kind = runs_worker ? TT_KIND_CODE : TT_KIND_NATIVE;
    } else {
        frame->kind = tt_str_starts_with(tt_trace_text(trace, frame->name), TT_LOST_NAME)
                          ? TT_KIND_OTHER
                          : TT_KIND_CODE;
    }
}

void tt_classify_trace(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->frames.count; id++) {
        struct tt_frame *frame = &trace->frames.items[id];
        if (frame->type == TT_FRAME_EVENT)
            classify_event(trace, frame);
        else
            classify_function(trace, frame);
        if (frame->type == TT_FRAME_EVENT && tt_is_message_loop(trace, (uint32_t)id))
            frame->kind = TT_KIND_IDLE; /* its self time is the wait for the next task */
    }
    for (size_t id = 1; id < trace->threads.count; id++) {
        struct tt_thread *thread = &trace->threads.items[id];
        thread->is_main |= tt_str_matches(tt_trace_text(trace, thread->name),
                                          "CrRendererMain,workerd," TT_NODE_MAIN_THREAD);
    }
}

bool tt_is_bookkeeping_category(struct tt_str categories)
{
    return tt_list_matches(categories, "cc,node.async_hooks,node.environment");
}

bool tt_is_request_category(struct tt_str categories)
{
    return tt_list_matches(categories, "workerd," TT_WORKERD_ASYNC ",node.http");
}
