/* What we know of the events that Chrome and V8 write, the latter in Node and workerd too. */
#include "runtime/classify.h"

/* The events that DevTools' Performance panel shows. It counts GC and compilation as scripting. */
static const struct {
    enum tt_kind kind;
    const char *names; /* separated by commas */
} shown[] = {
    {TT_KIND_RUNTIME,
     "EventDispatch,TimerInstall,TimerRemove,TimerFire,XHRReadyStateChange,XHRLoad,"
     "EvaluateScript,v8.evaluateModule,TimeStamp,ConsoleTime,UserTiming,RunMicrotasks,"
     "FunctionCall,RequestAnimationFrame,CancelAnimationFrame,FireAnimationFrame,"
     "RequestIdleCallback,CancelIdleCallback,FireIdleCallback,WebSocketCreate,"
     "WebSocketSendHandshakeRequest,WebSocketReceiveHandshakeResponse,WebSocketDestroy,"
     "WebSocketSend,WebSocketReceive,EmbedderCallback,DoEncrypt,DoEncryptReply,DoDecrypt,"
     "DoDecryptReply,DoDigest,DoDigestReply,DoSign,DoSignReply,DoVerify,DoVerifyReply,"
     "HandlePostMessage,SchedulePostMessage,SchedulePostTaskCallback,RunPostTaskCallback,"
     "AbortPostTaskCallback,V8Console::runTask"},
    {TT_KIND_COMPILE,
     "v8.compile,v8.produceCache,V8.CompileCode,V8.OptimizeCode,V8.CompileModule,"
     "v8.produceModuleCache,v8.parseOnBackground,v8.parseOnBackgroundWaiting,"
     "v8.parseOnBackgroundParsing,v8.deserializeOnBackground,V8.FinalizeDeserialization,"
     "v8.wasm.streamFromResponseCallback,v8.wasm.compiledModule,v8.wasm.cachedModule,"
     "v8.wasm.moduleCacheHit,v8.wasm.moduleCacheInvalid"},
    {TT_KIND_GC, "GCEvent,MajorGC,MinorGC,CppGC.IncrementalSweep,BlinkGC.AtomicPhase"},
    {TT_KIND_LAYOUT,
     "Animation,HitTest,ScheduleStyleRecalculation,UpdateLayoutTree,Layerize,Layout,"
     "UpdateLayerTree,PrePaint,ScrollLayer,ComputeIntersections"},
    {TT_KIND_PAINT, "PaintSetup,Paint,RasterTask,Commit,CompositeLayers,Decode Image,GPUTask"},
    {TT_KIND_NATIVE, "ParseHTML,ParseAuthorStyleSheet,ResourceWillSendRequest,ResourceSendRequest,"
                     "ResourceReceiveResponse,ResourceFinish,ResourceReceivedData"},
    {TT_KIND_OTHER, "RunTask,Program,CpuProfiler::StartProfiling,AsyncTask,EventTiming"},
};

/* Events that it does not show, by how their names start. */
static const struct {
    enum tt_kind kind;
    const char *globs;
} hidden[] = {
    {TT_KIND_GC, "V8.GC*,CppGC.*,BlinkGC.*"},
    {TT_KIND_COMPILE,
     "v8.compile*,v8.wasm.*,wasm.*,V8.Compile*,V8.Parse*,V8.PreParse*,V8.Optimize*,"
     "V8.Recompile*,V8.Maglev*,V8.TF*,CompileLazy"},
    {TT_KIND_LAYOUT,
     "LocalFrameView::*ayout,Document::UpdateStyle*,Document::recalcStyle,InvalidateLayout"},
    {TT_KIND_PAINT, "PaintImage,UpdateLayer"},
};

static const char engine_categories[] =
    "v8,v8.*,devtools.*,disabled-by-default-*,cppgc,blink,blink.*,blink_*,toplevel,toplevel.*,"
    "accessibility,audio,base,benchmark,browser,cc,cc.*,chrome,compositor,content,event,fonts,gpu,"
    "gpu.*,input,input.*,interactions,ipc,latency,latencyInfo,loader,loading,media,mojom,"
    "navigation,"
    "net,netlog,rail,renderer,renderer.*,renderer_host,scheduler,scheduler.*,sequence_manager,"
    "shutdown,skia,sql,startup,storage,thread_pool,ui,views,viz,ServiceWorker,IndexedDB";

static void classify_unshown(struct tt_frame *frame, struct tt_str name, struct tt_str categories)
{
    frame->traits |= TT_TRAIT_INNER;
    frame->kind = tt_list_matches(categories, "v8,v8.*") ? TT_KIND_RUNTIME : TT_KIND_NATIVE;
    if (tt_list_matches(categories, "cppgc,*.gc,*_gc"))
        frame->kind = TT_KIND_GC;
    for (size_t i = 0; i < TT_COUNT(hidden); i++)
        if (tt_str_matches(name, hidden[i].globs))
            frame->kind = (uint8_t)hidden[i].kind;
}

bool tt_chrome_classify(const struct tt_trace *trace, struct tt_frame *frame)
{
    struct tt_str name = tt_trace_text(trace, frame->name);
    struct tt_str categories = tt_trace_text(trace, frame->category);
    if (tt_list_matches(categories, "blink.user_timing,blink.console") ||
        !tt_list_matches(categories, engine_categories))
        return false;

    size_t row = 0;
    while (row < TT_COUNT(shown) && !tt_str_matches(name, shown[row].names))
        row++;
    if (row < TT_COUNT(shown))
        frame->kind = (uint8_t)shown[row].kind;
    else
        classify_unshown(frame, name, categories);

    if (!tt_str_matches(name, "FunctionCall,EvaluateScript,EventDispatch,RunMicrotasks,v8*,V8*"))
        frame->traits |= TT_TRAIT_NO_SCRIPT;
    if (tt_str_matches(name, "RunTask,RunMicrotasks"))
        frame->traits |= TT_TRAIT_FRESH_STACK;
    /* V8.GCScavenger and V8.GCFinalizeMC cover the same pauses again. */
    if (tt_str_matches(name, "MinorGC,MajorGC"))
        frame->traits |= TT_TRAIT_GC_PAUSE;
    /* Chrome's default categories have the scheduler's name for a task, but not DevTools'. */
    bool has_run_task = tt_pool_find(&trace->strings, tt_str_of("RunTask"));
    if (tt_str_is(name, has_run_task ? "RunTask" : "ThreadControllerImpl::RunTask"))
        frame->traits |= TT_TRAIT_TASK;
    return true;
}

bool tt_is_message_loop(const struct tt_trace *trace, uint32_t frame)
{
    return tt_str_matches(tt_frame_name(trace, frame),
                          "RunLoop::Run,Run Message Loop,GpuMain,*::MainMessageLoopRun");
}

const char *tt_repeated_event_glob(const struct tt_trace *trace, uint32_t frame)
{
    /* A hot loop stops this often to ask whether it should be optimized. */
    static const char interrupts[] = "V8.BytecodeBudgetInterrupt*";
    const struct tt_frame *record = &trace->frames.items[frame];
    bool matches = record->type == TT_FRAME_EVENT &&
                   tt_str_matches(tt_trace_text(trace, record->name), interrupts);
    return matches ? interrupts : NULL;
}
