/* What an inspector sends. As a WebSocket, it must give the same messages however it is cut. Those
 * messages, and the bytes themselves as a pipe's, then answer some calls. */
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "dev/fuzz/targets.h"
#include "io/output.h"
#include "record/channel.h"
#include "record/sources.h"

/* Returns the descriptor to read from. An input is small enough for a socket to hold. */
static int open_peer(int *peer)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        abort();
    *peer = ends[1];
    return ends[0];
}

static struct tt_str say(int peer, struct tt_str bytes, size_t most)
{
    size_t count = TT_MIN(bytes.len, most);
    if (write(peer, bytes.ptr, count) != (ssize_t)count)
        abort();
    return tt_str_after(bytes, count);
}

/* Each with a NUL after it. */
static struct tt_output websocket_messages(struct tt_str bytes, size_t chunk)
{
    enum { LONGEST = 4096 };
    struct tt_output all = {.descriptor = TT_TO_MEMORY};
    struct tt_channel channel;
    int peer;
    tt_channel_init(&channel, open_peer(&peer), open("/dev/null", O_WRONLY), TT_WEBSOCKET);
    channel.longest = LONGEST;
    if (tt_str_starts_with(bytes, "H")) {
        bytes = say(peer, bytes, bytes.len);
        tt_channel_upgrade(&channel, "localhost:1", "/", 0);
    }
    do {
        bytes = say(peer, bytes, chunk);
        for (struct tt_str message; tt_channel_receive(&channel, &message, 0);) {
            tt_write(&all, message);
            tt_write_char(&all, '\0');
        }
    } while (bytes.len && !channel.problem);
    tt_channel_release(&channel);
    close(peer);
    return all;
}

/* What we have parsed gets written to a trace, so it must be fit for that. */
static void check_event(void *context, const char *method, json_t *message)
{
    (void)context;
    (void)method;
    if (!json_dumpb(message, NULL, 0, 0))
        abort();
}

static void answer_calls(struct tt_str bytes)
{
    struct tt_error err = {0};
    struct tt_sampled_scripts scripts = {0};
    struct tt_str result;
    int peer;
    struct tt_inspector *inspector =
        tt_inspector_over_pipe(open_peer(&peer), open("/dev/null", O_WRONLY), &err);
    say(peer, bytes, bytes.len);
    close(peer);
    tt_inspector_on_event(inspector, check_event, NULL);
    if (tt_inspector_call_for_text(inspector, (struct tt_inspector_call){"A.b"}, &result, &err))
        tt_find_sampled_scripts(tt_message_member(result, "profile"), &scripts);
    json_decref(
        tt_inspector_call(inspector, (struct tt_inspector_call){"A.b", .worker = "1"}, &err));
    tt_inspector_poll(inspector, 0);
    tt_sampled_scripts_release(&scripts);
    tt_inspector_free(inspector);
}

void fuzz_inspector(struct tt_str bytes, size_t chunk)
{
    struct tt_output whole = websocket_messages(bytes, bytes.len);
    struct tt_output cut = websocket_messages(bytes, chunk);
    if (!tt_str_equal(tt_output_text(&whole), tt_output_text(&cut)))
        abort();
    answer_calls(tt_output_text(&whole));
    answer_calls(bytes);
    tt_output_release(&whole);
    tt_output_release(&cut);
}
