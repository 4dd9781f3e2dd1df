#include "record/attached_node.h"

#include <unistd.h>

#include "record/open_inspector.h"
#include "testing/peer.h"

static void ignore(void *context, bool is_warning, const char *sentence)
{
    (void)context, (void)is_warning, (void)sentence;
}

#define PROCESS \
    "{'id':1,'result':{'result':{'value':{'pid':9,'script':'/a/app.js','node':'20.1'}}}}|"
#define WORKER(id) \
    "{'method':'NodeWorker.attachedToWorker','params':{'sessionId':'" id "','workerInfo':{}}}|"
#define EVENTS(events) "{'method':'NodeTracing.dataCollected','params':{'value':[" events "]}}|"

/* Records a process that agrees to the 12 calls that start it, and then sends `rest`. */
static bool record(const char *rest, struct tt_error *err)
{
    struct tt_record_options options = {.say = ignore};
    struct tt_recorder recorder = {&options, err, .directory = tt_test_directory()};
    struct tt_attached_node node;
    const char *messages = PROCESS;
    for (int id = 2; id <= 12; id++)
        messages = tt_test_format("%s{'id':%d}|", messages, id);
    struct tt_inspector *inspector = tt_test_inspector(tt_test_format("%s%s", messages, rest));
    tt_manifest_init(&recorder.manifest, &options, "node");
    ck_assert(tt_attached_node_start(&node, &recorder, inspector));
    bool ok = tt_attached_node_stop(&node);
    tt_attached_node_release(&node);
    tt_inspector_free(inspector);
    tt_manifest_release(&recorder.manifest);
    tt_arena_release(&recorder.text);
    return ok;
}

START_TEST(keeps_the_pauses_that_come_after_the_trace_is_said_to_be_complete)
{
    ck_assert(
        record("{'id':13,'result':{'profile':{}}}|{'method':'NodeTracing.tracingComplete'}|"
               "{'id':14}|" EVENTS("{'name':'MinorGC'},{'name':'V8.GCScavenger'}") "{'id':15}|",
               &(struct tt_error){0}));
    tt_assert_text(tt_test_read(tt_test_format("%s/node-9.trace.json", tt_test_directory())),
                   "{\"traceEvents\":[\n{\"name\":\"MinorGC\"}\n]}\n");
}

START_TEST(lets_worker_threads_go_after_an_error)
{
    struct tt_error err = {0};
    ck_assert(!record(WORKER("5") "{'id':13,'error':{'message':'No'}}|{'id':14}|{'id':15}|", &err));
    ck_assert_str_eq(err.message, "the inspector refused Profiler.stop: No");
    tt_assert_holds(tt_test_heard(), "'NodeWorker.detach','params':{'sessionId':'5'}");
}

/* SIGUSR1 would end the test. */
START_TEST(sends_no_signal_to_a_process_that_is_not_node)
{
    struct tt_opened_inspector opened;
    struct tt_error err = {0};
    ck_assert_ptr_null(tt_open_inspector(getpid(), &opened, &err));
    tt_assert_holds(err.message,
                    access("/proc/self/ns/net", F_OK) == 0 ? "is not Node" : "takes Linux");
    ck_assert(tt_close_inspector(&opened));
}

TT_RUN_TESTS(keeps_the_pauses_that_come_after_the_trace_is_said_to_be_complete,
             lets_worker_threads_go_after_an_error, sends_no_signal_to_a_process_that_is_not_node)
