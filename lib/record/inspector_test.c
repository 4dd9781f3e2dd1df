#include "record/inspector.h"

#include <unistd.h>

#include "testing/peer.h"

static void note_event(void *context, const char *method, json_t *message)
{
    tt_write_format(context, "%s@%s ", method, tt_message_text(message, "worker"));
}

/* The result of a call, or else its error. */
static const char *outcome(struct tt_inspector *inspector, struct tt_inspector_call call)
{
    struct tt_error err = {0};
    struct tt_str result;
    return tt_test_string(tt_inspector_call_for_text(inspector, call, &result, &err)
                              ? result
                              : tt_str_of(err.message));
}

static const char *outcome_of(const char *messages, const char *worker)
{
    struct tt_inspector *inspector = tt_test_inspector(messages);
    const char *text = outcome(inspector, (struct tt_inspector_call){"A.b", .worker = worker});
    tt_inspector_free(inspector);
    return text;
}

START_TEST(hands_events_over_until_the_answer_comes)
{
    struct tt_output events = {.descriptor = TT_TO_MEMORY};
    struct tt_inspector *inspector = tt_test_inspector(
        "{'method':'First'}|{'id':7,'result':1}|{'result': [2], 'id': 1}|{'method':'Last'}|");
    tt_inspector_on_event(inspector, note_event, &events);
    ck_assert_str_eq(
        outcome(inspector, (struct tt_inspector_call){"A.b", json_pack("{si}", "c", 3), "S"}),
        "[2]");
    tt_assert_text(tt_output_text(&events), "First@ ");
    ck_assert(!tt_inspector_poll(inspector, 0));
    tt_assert_text(tt_test_keep(&events), "First@ Last@ ");
    ck_assert_str_eq(tt_test_heard(), "{'id':1,'method':'A.b','params':{'c':3},'sessionId':'S'}|");
    tt_inspector_free(inspector);
}

START_TEST(takes_workerds_echo_for_success)
{
    ck_assert_str_eq(outcome_of("{'id':1,'method':'A.b','params':{}}|", NULL), "{}");
}

START_TEST(says_why_a_call_failed)
{
    ck_assert_str_eq(outcome_of("{'id':1,'error':{'message':'No such thing'}}|", NULL),
                     "the inspector refused A.b: No such thing");
    ck_assert_str_eq(outcome_of("{'id':1,", NULL),
                     "the inspector closed the connection before it answered A.b");
    ck_assert_str_eq(outcome_of("hello|", NULL),
                     "the inspector sent a message that cannot be read before it answered A.b");
}

START_TEST(goes_on_after_a_timeout)
{
    int to_us[2], from_us[2];
    ck_assert(pipe(to_us) == 0 && pipe(from_us) == 0);
    struct tt_inspector *inspector =
        tt_inspector_over_pipe(to_us[0], from_us[1], &(struct tt_error){0});
    ck_assert_str_eq(outcome(inspector, (struct tt_inspector_call){"A.b", .timeout_ns = 1000000}),
                     "the inspector did not answer A.b within 0.001 s");
    ck_assert(tt_inspector_poll(inspector, 0));
    const char answers[] = "{\"id\":1,\"result\":1}\0{\"id\":2,\"result\":2}";
    ck_assert_int_eq(write(to_us[1], answers, sizeof answers), sizeof answers);
    ck_assert_str_eq(outcome(inspector, (struct tt_inspector_call){"A.b"}), "2");
    tt_inspector_free(inspector);
}

#define FROM_WORKER(message)                                                                \
    "{'method':'NodeWorker.receivedMessageFromWorker','params':{'sessionId':'4','message':" \
    "'" message "'}}|"

START_TEST(reaches_a_worker_thread_through_the_main_one)
{
    struct tt_output events = {.descriptor = TT_TO_MEMORY};
    struct tt_inspector *inspector = tt_test_inspector("{'id':1,'result':{}}|" FROM_WORKER(
        "{\\'method\\':\\'Hi\\'}") FROM_WORKER("{\\'id\\':1,\\'result\\':5}"));
    struct tt_inspector_call call = {"A.b", .worker = "4", .on_event = note_event,
                                     .context = &events};
    ck_assert_str_eq(outcome(inspector, call), "5");
    tt_assert_text(tt_test_keep(&events), "Hi@4 ");
    ck_assert_str_eq(tt_test_heard(),
                     "{'id':1,'method':'NodeWorker.sendMessageToWorker','params':{'message':"
                     "'{\\'id\\':1,\\'method\\':\\'A.b\\'}','sessionId':'4'}}|");
    tt_inspector_free(inspector);
    ck_assert_str_eq(
        outcome_of("{'method':'NodeWorker.detachedFromWorker','params':{'sessionId':'4'}}|", "4"),
        "the worker thread ended before it answered A.b");
}

START_TEST(reads_what_jansson_refuses)
{
    json_t *values = tt_message_parse(tt_test_json(
        "['a\\u0000\\ud800\\ud83d\\ude00\xFF', 18446744073709551615, -3, 0.5, true, NaN]"));
    char *text = json_dumps(values, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(3));
    ck_assert_str_eq(text,
                     "[\"a\\u0000\\uFFFD\\uD83D\\uDE00\\uFFFD\", 1.84e19, -3, 0.5, true, null]");
    free(text);
    json_decref(values);
    char *deep = tt_test_format("%100000s", "");
    ck_assert_ptr_null(tt_message_parse(tt_str_of(memset(deep, '[', strlen(deep)))));
}

START_TEST(connects_to_a_listed_target)
{
    struct tt_str responses[] = {
        tt_test_http_ok(tt_test_json("[{'id':'x','webSocketDebuggerUrl':'ws://elsewhere:1/a/b'}]")),
        TT_BYTES_OF(TT_TEST_UPGRADE "\x81\x29{\"id\":1,\"result\":{\"result\":{\"value\":42}}}")};
    struct tt_error err = {0};
    struct tt_address address = tt_test_serve(responses, TT_COUNT(responses));
    json_t *targets = tt_inspector_targets(address, &err);
    struct tt_inspector *inspector =
        tt_inspector_connect(address, tt_inspector_target_path(json_array_get(targets, 0)), &err);
    json_t *value = tt_inspector_evaluate(inspector, "6 * 7", &err);
    ck_assert_int_eq(json_integer_value(value), 42);
    tt_assert_holds(tt_test_heard(), "GET /a/b HTTP/1.1");
    json_decref(value);
    json_decref(targets);
    tt_inspector_free(inspector);
}

START_TEST(tells_another_server_from_an_inspector)
{
    const struct {
        const char *response, *of_list, *of_socket;
    } cases[] = {
        {"HTTP/1.1 404 Not Found\r\n\r\n", "it has no list of targets", "the HTTP status is 404"},
        {"HTTP/1.1 200 OK\r\n\r\n[1]", "it has no list of targets", "the HTTP status is 200"},
        {"HTTP/1.1 101 OK\r\n\r\n", "it has no list of targets", "broke the WebSocket protocol"},
        {"SSH-2.0-OpenSSH\r\n", "it does not speak HTTP", "the server does not speak HTTP"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_str response = tt_str_of(cases[i].response);
        struct tt_address address = tt_test_serve((struct tt_str[]){response, response}, 2);
        struct tt_error of_list = {0}, of_socket = {0};
        ck_assert_ptr_null(tt_inspector_targets(address, &of_list));
        ck_assert_ptr_null(tt_inspector_connect(address, "/x", &of_socket));
        tt_assert_holds(of_list.message, cases[i].of_list);
        tt_assert_holds(of_socket.message, cases[i].of_socket);
    }
}

TT_RUN_TESTS(hands_events_over_until_the_answer_comes, takes_workerds_echo_for_success,
             says_why_a_call_failed, goes_on_after_a_timeout,
             reaches_a_worker_thread_through_the_main_one, reads_what_jansson_refuses,
             connects_to_a_listed_target, tells_another_server_from_an_inspector)
