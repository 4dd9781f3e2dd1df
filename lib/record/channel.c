/* The WebSocket is the client's side of RFC 6455, with no extensions. */
#include "record/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "io/output.h"

enum { READ_BYTES = 256 << 10, NS_PER_MS = 1000000 };

enum opcode { CONTINUATION, TEXT, BINARY, CLOSE = 8, PING, PONG };
enum { FINAL = 0x80, RESERVED = 0x70, OPCODE = 0x0F };        /* in a frame's first byte */
enum { MASKED = 0x80, LENGTH_IN_2 = 126, LENGTH_IN_8 = 127 }; /* in its second */

#define NORMAL_END ((struct tt_str){"\x03\xE8", 2}) /* the status 1000 */

#define CLOSED "closed the connection"
#define NO_MEMORY "sent more than fits in memory"
#define TOO_LONG "sent a message that is too long"

static bool fail(struct tt_channel *channel, const char *problem)
{
    if (!channel->problem)
        channel->problem = problem;
    return false;
}

static bool wait_for(int descriptor, short event, int64_t deadline)
{
    struct pollfd wanted = {descriptor, event};
    int ready;
    do {
        int64_t ms = (deadline - tt_now() + NS_PER_MS - 1) / NS_PER_MS;
        ready = poll(&wanted, 1, (int)TT_MAX(TT_MIN(ms, INT32_MAX), 0));
    } while (ready < 0 && errno == EINTR);
    return ready > 0;
}

static bool write_all(struct tt_channel *channel, const struct tt_output *memory, int64_t deadline)
{
    struct sigaction before;
    if (memory->failure)
        return fail(channel, "could not be written to, for lack of memory");
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    for (struct tt_str rest = tt_output_text(memory); rest.len && !channel->problem;) {
        ssize_t count = write(channel->output, rest.ptr, rest.len);
        if (count >= 0)
            rest = tt_str_after(rest, (size_t)count);
        else if (errno != EAGAIN)
            fail(channel, CLOSED);
        else if (!wait_for(channel->output, POLLOUT, deadline))
            fail(channel, "stopped reading");
    }
    sigaction(SIGPIPE, &before, NULL);
    return !channel->problem;
}

static struct tt_str unread(const struct tt_channel *channel)
{
    return tt_str_after((struct tt_str){channel->received.items, channel->received.count},
                        channel->taken);
}

/* The buffer grows with what has come, and not with the length that a frame claims. */
static bool read_more(struct tt_channel *channel, int64_t deadline)
{
    tt_chars *buffer = &channel->received;
    if (channel->problem || !wait_for(channel->input, POLLIN, deadline))
        return false;
    if (channel->taken) {
        buffer->count -= channel->taken;
        memmove(buffer->items, buffer->items + channel->taken, buffer->count);
        channel->taken = 0;
    }
    if (!TT_RESERVE(buffer, buffer->count + READ_BYTES))
        return fail(channel, NO_MEMORY);
    ssize_t count = read(channel->input, buffer->items + buffer->count, READ_BYTES);
    buffer->count += (size_t)TT_MAX(count, 0);
    return count > 0 || (count < 0 && errno == EAGAIN) || fail(channel, CLOSED);
}

static void write_frame(struct tt_output *out, enum opcode opcode, struct tt_str payload)
{
    size_t length_bytes = payload.len < LENGTH_IN_2 ? 0 : payload.len <= UINT16_MAX ? 2 : 8;
    size_t length_code = !length_bytes       ? payload.len
                         : length_bytes == 2 ? LENGTH_IN_2
                                             : LENGTH_IN_8;
    tt_write_char(out, (char)(FINAL | opcode));
    tt_write_char(out, (char)(MASKED | length_code));
    while (length_bytes--)
        tt_write_char(out, (char)((uint64_t)payload.len >> 8 * length_bytes));
    char mask[4];
    memcpy(mask, &(uint64_t){tt_hash_word(0, (uint64_t)tt_now())}, sizeof mask);
    tt_write(out, (struct tt_str){mask, sizeof mask});
    for (size_t i = 0; i < payload.len; i++)
        tt_write_char(out, (char)(payload.ptr[i] ^ mask[i % sizeof mask]));
}

static bool send_as(struct tt_channel *channel, enum opcode opcode, struct tt_str payload,
                    int64_t deadline)
{
    struct tt_output bytes = {.descriptor = TT_TO_MEMORY};
    if (channel->framing == TT_WEBSOCKET) {
        write_frame(&bytes, opcode, payload);
    } else {
        tt_write(&bytes, payload);
        tt_write_char(&bytes, '\0');
    }
    bool ok = write_all(channel, &bytes, deadline);
    tt_output_release(&bytes);
    return ok;
}

bool tt_channel_send(struct tt_channel *channel, struct tt_str message, int64_t deadline)
{
    return send_as(channel, TEXT, message, deadline);
}

struct frame {
    enum opcode opcode;
    bool is_final;
    struct tt_str payload;
};

static bool is_allowed(const struct tt_channel *channel, const unsigned char header[2])
{
    enum opcode opcode = header[0] & OPCODE;
    if (header[0] & RESERVED || header[1] & MASKED)
        return false;
    if (opcode >= CLOSE)
        return opcode <= PONG && header[0] & FINAL && header[1] < LENGTH_IN_2;
    return opcode <= BINARY && (opcode == CONTINUATION) == channel->is_fragmented;
}

/* False unless all of a frame has come. */
static bool read_frame(struct tt_channel *channel, struct frame *frame)
{
    struct tt_str rest = unread(channel);
    const unsigned char *header = (const unsigned char *)rest.ptr;
    if (rest.len < 2)
        return false;
    if (!is_allowed(channel, header))
        return fail(channel, "broke the WebSocket protocol");
    size_t header_bytes = header[1] == LENGTH_IN_8 ? 10 : header[1] == LENGTH_IN_2 ? 4 : 2;
    if (rest.len < header_bytes)
        return false;
    uint64_t length = header_bytes == 2 ? header[1] : 0;
    for (size_t i = 2; i < header_bytes; i++)
        length = length << 8 | header[i];
    enum opcode opcode = header[0] & OPCODE;
    if (length > channel->longest - (opcode == CONTINUATION ? channel->fragments.count : 0))
        return fail(channel, TOO_LONG);
    if (rest.len - header_bytes < length)
        return false;
    *frame = (struct frame){opcode, header[0] & FINAL, {rest.ptr + header_bytes, (size_t)length}};
    channel->taken += header_bytes + (size_t)length;
    return true;
}

/* Returns whether the frame ends a message. */
static bool join_fragment(struct tt_channel *channel, struct frame frame, struct tt_str *message)
{
    tt_chars *fragments = &channel->fragments;
    channel->is_fragmented = !frame.is_final;
    *message = frame.payload;
    if (frame.opcode != CONTINUATION) {
        fragments->count = 0;
        if (frame.is_final)
            return true;
    }
    if (!TT_APPEND(fragments, frame.payload.ptr, frame.payload.len))
        return fail(channel, NO_MEMORY);
    *message = (struct tt_str){fragments->items, fragments->count};
    return frame.is_final;
}

static bool read_framed(struct tt_channel *channel, struct tt_str *message, int64_t deadline)
{
    for (struct frame frame; !channel->problem && read_frame(channel, &frame);) {
        if (frame.opcode == PING) {
            send_as(channel, PONG, frame.payload, deadline);
        } else if (frame.opcode == CLOSE) {
            send_as(channel, CLOSE, (struct tt_str){0}, 0);
            fail(channel, CLOSED);
        } else if (frame.opcode != PONG && join_fragment(channel, frame, message)) {
            return true;
        }
    }
    return false;
}

static bool read_terminated(struct tt_channel *channel, struct tt_str *message)
{
    struct tt_str rest = unread(channel), fresh = tt_str_after(rest, channel->searched);
    const char *nul = fresh.len ? memchr(fresh.ptr, '\0', fresh.len) : NULL;
    *message = (struct tt_str){rest.ptr, nul ? (size_t)(nul - rest.ptr) : rest.len};
    if (message->len > channel->longest)
        return fail(channel, TOO_LONG);
    channel->searched = nul ? 0 : rest.len;
    channel->taken += nul ? message->len + 1 : 0;
    return nul;
}

bool tt_channel_receive(struct tt_channel *channel, struct tt_str *message, int64_t deadline)
{
    /* What has come is read once even after the deadline, but a flood cannot hold us. */
    for (bool is_late = false; !channel->problem; is_late = tt_now() >= deadline) {
        if (channel->framing == TT_WEBSOCKET ? read_framed(channel, message, deadline)
                                             : read_terminated(channel, message))
            return true;
        if (is_late || !read_more(channel, deadline))
            break;
    }
    return false;
}

/* The key only shows that the server knows the protocol, for which the RFC's own example does, and
 * so no SHA-1 is needed. */
#define KEY "dGhlIHNhbXBsZSBub25jZQ=="
#define ACCEPTED_KEY "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="

/* It has no Origin, which Chromium refuses, and no User-Agent, with which wrangler demands one. */
static bool ask_for_upgrade(struct tt_channel *channel, const char *host, const char *path,
                            int64_t deadline)
{
    struct tt_output request = {.descriptor = TT_TO_MEMORY};
    tt_write_text(&request, "GET ");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        tt_write_format(&request, *at <= ' ' ? "%%%02X" : "%c", *at);
    tt_write_format(&request,
                    " HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                    "Sec-WebSocket-Key: " KEY "\r\nSec-WebSocket-Version: 13\r\n\r\n",
                    host);
    bool ok = write_all(channel, &request, deadline);
    tt_output_release(&request);
    return ok;
}

int tt_channel_upgrade(struct tt_channel *channel, const char *host, const char *path,
                       int64_t deadline)
{
    enum { LONGEST_HEAD = 64 << 10, SWITCHING_PROTOCOLS = 101 };
    const char *blank = NULL;
    ask_for_upgrade(channel, host, path, deadline);
    while (!blank && unread(channel).len < LONGEST_HEAD && read_more(channel, deadline))
        blank = tt_str_find(unread(channel), "\r\n\r\n");
    struct tt_str head = {unread(channel).ptr, blank ? (size_t)(blank - unread(channel).ptr) : 0};
    const char *space = tt_str_starts_with(head, "HTTP/1.") ? tt_str_find(head, " ") : NULL;
    int status = space && space[1] > ' ' ? (int)strtol(space, NULL, 10) : 0;
    if (!status) {
        channel->problem = unread(channel).len ? "does not speak HTTP" : "did not answer";
        return 0;
    }
    if (status == SWITCHING_PROTOCOLS && !tt_str_find(head, ACCEPTED_KEY))
        fail(channel, "broke the WebSocket protocol");
    if (status != SWITCHING_PROTOCOLS)
        fail(channel, "refused the WebSocket");
    channel->taken += head.len + strlen("\r\n\r\n");
    return status;
}

void tt_channel_init(struct tt_channel *channel, int input, int output, enum tt_framing framing)
{
    *channel = (struct tt_channel){input, output, framing, TT_LONGEST_MESSAGE};
    fcntl(input, F_SETFL, fcntl(input, F_GETFL) | O_NONBLOCK);
    fcntl(output, F_SETFL, fcntl(output, F_GETFL) | O_NONBLOCK);
}

void tt_channel_close(struct tt_channel *channel, int64_t deadline)
{
    send_as(channel, CLOSE, NORMAL_END, deadline);
    while (read_more(channel, deadline) && tt_now() < deadline)
        channel->taken = channel->received.count;
    fail(channel, CLOSED);
}

void tt_channel_release(struct tt_channel *channel)
{
    if (channel->framing == TT_WEBSOCKET)
        send_as(channel, CLOSE, NORMAL_END, 0);
    close(channel->input);
    if (channel->output != channel->input)
        close(channel->output);
    free(channel->received.items);
    free(channel->fragments.items);
}
