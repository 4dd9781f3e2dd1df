#include "record/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include "record/recorder.h"
#include "testing/peer.h"

/* Returns the peer's end. */
static int open_channel(struct tt_channel *channel, enum tt_framing framing)
{
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    tt_channel_init(channel, ends[0], ends[0], framing);
    return ends[1];
}

static void say(int peer, struct tt_str bytes)
{
    ck_assert_int_eq(write(peer, bytes.ptr, bytes.len), (ssize_t)bytes.len);
}

/* The messages, each followed by a |, and then the problem. They come `step` bytes at a time. */
static const char *receive_all(enum tt_framing framing, struct tt_str bytes, size_t step,
                               size_t longest)
{
    struct tt_channel channel;
    struct tt_output all = {.descriptor = TT_TO_MEMORY};
    int peer = open_channel(&channel, framing);
    channel.longest = longest;
    for (struct tt_str message; bytes.len; bytes = tt_str_after(bytes, TT_MIN(step, bytes.len))) {
        say(peer, (struct tt_str){bytes.ptr, TT_MIN(step, bytes.len)});
        while (tt_channel_receive(&channel, &message, 0))
            tt_write_format(&all, "%.*s|", TT_STR_ARGS(message));
    }
    tt_write_text(&all, channel.problem ? channel.problem : "");
    tt_channel_release(&channel);
    close(peer);
    return tt_test_string(tt_test_keep(&all));
}

static void assert_receives(enum tt_framing framing, struct tt_str bytes, const char *expected)
{
    for (size_t step = 1; step <= bytes.len; step++)
        ck_assert_str_eq(receive_all(framing, bytes, step, 8), expected);
}

/* Checks the header of the next frame that the peer got, and returns its payload. */
static const char *hear_frame(int peer, struct tt_str header, size_t length)
{
    char *bytes = tt_test_format("%*s", (int)(header.len + 4 + length), "");
    ck_assert_int_eq(recv(peer, bytes, strlen(bytes), MSG_WAITALL),
                     (ssize_t)(header.len + 4 + length));
    ck_assert_mem_eq(bytes, header.ptr, header.len);
    char *mask = bytes + header.len, *payload = mask + 4;
    for (size_t i = 0; i < length; i++)
        payload[i] = (char)(payload[i] ^ mask[i % 4]);
    return payload;
}

START_TEST(reads_lengths_of_each_size_however_they_are_cut)
{
    assert_receives(TT_WEBSOCKET,
                    TT_BYTES_OF("\x81\2hi\x81\0\x81\x7E\0\3two\x82\x7F\0\0\0\0\0\0\0\3six"),
                    "hi||two|six|");
    assert_receives(TT_NUL_TERMINATED, TT_BYTES_OF("hi\0\0two\0rest"), "hi||two|");
}

START_TEST(joins_fragments_around_control_frames)
{
    assert_receives(TT_WEBSOCKET, TT_BYTES_OF("\1\2he\x89\1p\0\0\0\1l\x8A\0\x80\2lo\1\1x\x80\1y"),
                    "hello|xy|");
}

START_TEST(refuses_what_the_protocol_forbids)
{
    const struct tt_str frames[] = {
        TT_BYTES_OF("\x80\1x"),       /* continues nothing */
        TT_BYTES_OF("\1\1x\x81\1y"),  /* starts inside another */
        TT_BYTES_OF("\x81\x81maskx"), /* masked by a server */
        TT_BYTES_OF("\xC1\1x"),       /* compressed */
        TT_BYTES_OF("\x83\1x"),       TT_BYTES_OF("\x8B\0"),
        TT_BYTES_OF("\x09\0"),        TT_BYTES_OF("\x89\x7E\0\0"),
    };
    for (size_t i = 0; i < TT_COUNT(frames); i++)
        assert_receives(TT_WEBSOCKET, frames[i], "broke the WebSocket protocol");
}

START_TEST(refuses_a_long_message_before_it_has_come)
{
    const char *too_long = "sent a message that is too long";
    assert_receives(TT_WEBSOCKET, TT_BYTES_OF("\x81\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"),
                    too_long);
    assert_receives(TT_WEBSOCKET, TT_BYTES_OF("\1\5hello\x80\4"), too_long);
    assert_receives(TT_WEBSOCKET, TT_BYTES_OF("\1\5hello\x80\3you"), "helloyou|");
    assert_receives(TT_NUL_TERMINATED, TT_BYTES_OF("123456789"), too_long);
}

START_TEST(masks_what_it_sends_and_uses_the_shortest_length)
{
    const struct {
        int length;
        struct tt_str header;
    } cases[] = {{125, TT_BYTES_OF("\x81\xFD")},
                 {126, TT_BYTES_OF("\x81\xFE\0\x7E")},
                 {65535, TT_BYTES_OF("\x81\xFE\xFF\xFF")},
                 {65536, TT_BYTES_OF("\x81\xFF\0\0\0\0\0\1\0\0")}};
    struct tt_channel channel;
    int peer = open_channel(&channel, TT_WEBSOCKET);
    setsockopt(channel.output, SOL_SOCKET, SO_SNDBUF, &(int){1 << 17}, sizeof(int));
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_str text = tt_str_of(tt_test_format("%*s", cases[i].length, "end"));
        ck_assert(tt_channel_send(&channel, text, 0));
        ck_assert(tt_str_is(text, hear_frame(peer, cases[i].header, text.len)));
    }
    tt_channel_release(&channel);
    ck_assert_str_eq(hear_frame(peer, TT_BYTES_OF("\x88\x82"), 2), "\x03\xE8");
}

START_TEST(answers_a_ping_and_a_close)
{
    struct tt_channel channel;
    struct tt_str message;
    int peer = open_channel(&channel, TT_WEBSOCKET);
    say(peer, TT_BYTES_OF("\x89\3you\x88\0\x81\4late"));
    ck_assert(!tt_channel_receive(&channel, &message, 0));
    ck_assert_str_eq(channel.problem, "closed the connection");
    ck_assert_str_eq(hear_frame(peer, TT_BYTES_OF("\x8A\x83"), 3), "you");
    hear_frame(peer, TT_BYTES_OF("\x88\x80"), 0);
    tt_channel_release(&channel);
}

START_TEST(survives_a_peer_that_has_gone_or_does_not_read)
{
    struct tt_channel channel;
    close(open_channel(&channel, TT_NUL_TERMINATED));
    ck_assert(!tt_channel_send(&channel, tt_str_of("hi"), 0));
    ck_assert_str_eq(channel.problem, "closed the connection");
    tt_channel_release(&channel);

    open_channel(&channel, TT_NUL_TERMINATED);
    ck_assert(!tt_channel_send(&channel, tt_str_of(tt_test_format("%*s", 8 << 20, "")),
                               tt_now() + 1000000));
    ck_assert_str_eq(channel.problem, "stopped reading");
    tt_channel_release(&channel);
}

START_TEST(keeps_what_follows_the_handshake)
{
    struct tt_channel channel;
    struct tt_str message;
    char request[512] = "";
    int peer = open_channel(&channel, TT_WEBSOCKET);
    say(peer, TT_BYTES_OF(TT_TEST_UPGRADE "\x81\2hi"));
    ck_assert_int_eq(tt_channel_upgrade(&channel, "[::1]:80", "/back:end/a b\r\n", 0), 101);
    ck_assert(tt_channel_receive(&channel, &message, 0));
    tt_assert_text(message, "hi");
    ck_assert_int_gt(read(peer, request, sizeof request - 1), 0);
    tt_assert_holds(request, "GET /back:end/a%20b%0D%0A HTTP/1.1\r\nHost: [::1]:80\r\n");
    tt_channel_release(&channel);
}

TT_RUN_TESTS(reads_lengths_of_each_size_however_they_are_cut, joins_fragments_around_control_frames,
             refuses_what_the_protocol_forbids, refuses_a_long_message_before_it_has_come,
             masks_what_it_sends_and_uses_the_shortest_length, answers_a_ping_and_a_close,
             survives_a_peer_that_has_gone_or_does_not_read, keeps_what_follows_the_handshake)
