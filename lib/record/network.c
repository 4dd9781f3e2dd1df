#include "record/network.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/number.h"

bool tt_parse_address(const char *url, struct tt_address *address, const char **path)
{
    enum { HTTP_PORT = 80 };
    bool has_scheme = tt_str_matches(tt_str_of(url), "http://*,ws://*");
    const char *host = has_scheme ? strchr(url, '/') + 2 : url;
    bool is_ipv6 = *host == '[';
    host += is_ipv6;
    size_t length = strcspn(host, is_ipv6 ? "]" : ":/");
    const char *port = host + length + (is_ipv6 && host[length]), *end = port + strcspn(port, "/");
    int64_t number = has_scheme ? HTTP_PORT : 0;
    if (length >= sizeof address->host ||
        (port != end &&
         (*port != ':' ||
          !tt_parse_integer((struct tt_str){port + 1, (size_t)(end - port - 1)}, &number))))
        return false;
    *address = (struct tt_address){.port = (uint16_t)number};
    memcpy(address->host, host, length);
    *path = *end ? end : "/";
    struct in6_addr bytes;
    return number > 0 && number <= UINT16_MAX &&
           (strcmp(address->host, "localhost") == 0 ||
            inet_pton(is_ipv6 ? AF_INET6 : AF_INET, address->host, &bytes) == 1);
}

struct tt_address_text tt_address_text(struct tt_address address)
{
    struct tt_address_text result;
    bool is_ipv6 = strchr(address.host, ':');
    snprintf(result.text, sizeof result.text, "%s%s%s:%u", is_ipv6 ? "[" : "", address.host,
             is_ipv6 ? "]" : "", address.port);
    return result;
}

bool tt_is_loopback(struct tt_address address)
{
    return tt_str_matches(tt_str_of(address.host), "localhost,127.*,::1");
}

static bool list_socket_inodes(pid_t pid, tt_integers *inodes)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd", (long)pid);
    DIR *descriptors = opendir(path);
    bool ok = true;
    for (const struct dirent *entry; ok && descriptors && (entry = readdir(descriptors));) {
        struct stat status;
        if (fstatat(dirfd(descriptors), entry->d_name, &status, 0) == 0 && S_ISSOCK(status.st_mode))
            ok = TT_PUSH(inodes, (int64_t)status.st_ino);
    }
    if (descriptors)
        closedir(descriptors);
    return ok;
}

/* From "0100007F:1F90", which has the address as 32-bit words in the machine's order. A socket on
 * every address is reached through the loopback one. */
static struct tt_address parse_local_address(const char *text, int family)
{
    enum { DIGITS = 8, HEX = 16 };
    uint32_t words[4] = {0};
    size_t length = strcspn(text, ":");
    for (size_t i = 0; i < TT_MIN(length / DIGITS, TT_COUNT(words)); i++) {
        char digits[DIGITS + 1] = "";
        words[i] = (uint32_t)strtoul(memcpy(digits, text + i * DIGITS, DIGITS), NULL, HEX);
    }
    struct tt_address address = {
        "127.0.0.1", (uint16_t)strtoul(text + length + (text[length] != '\0'), NULL, HEX)};
    if (words[0] | words[1] | words[2] | words[3])
        inet_ntop(family, words, address.host, sizeof address.host);
    return address;
}

static bool add_listeners(pid_t pid, int family, const tt_integers *inodes, tt_addresses *addresses)
{
    char line[512], local[64], state[8], inode[32];
    snprintf(line, sizeof line, "/proc/%ld/net/tcp%s", (long)pid, family == AF_INET6 ? "6" : "");
    FILE *table = fopen(line, "re");
    bool ok = true;
    while (ok && table && fgets(line, sizeof line, table)) {
        bool listens =
            sscanf(line, "%*s %63s %*s %7s %*s %*s %*s %*s %*s %31s", local, state, inode) == 3 &&
            strcmp(state, "0A") == 0;
        for (size_t i = 0; ok && listens && i < inodes->count; i++)
            ok = inodes->items[i] != strtoll(inode, NULL, 10) ||
                 TT_PUSH(addresses, parse_local_address(local, family));
    }
    if (table)
        fclose(table);
    return ok;
}

bool tt_list_listeners(pid_t pid, tt_addresses *addresses)
{
    tt_integers inodes = {0};
    bool ok = list_socket_inodes(pid, &inodes) &&
              (!inodes.count || (add_listeners(pid, AF_INET, &inodes, addresses) &&
                                 add_listeners(pid, AF_INET6, &inodes, addresses)));
    free(inodes.items);
    return ok;
}

static int connect_to(const char *host, uint16_t port, int64_t timeout_ns)
{
    struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = htons(port)};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
    bool is_v6 = inet_pton(AF_INET, host, &v4.sin_addr) != 1 &&
                 inet_pton(AF_INET6, host, &v6.sin6_addr) == 1;
    struct timeval timeout = {(time_t)(timeout_ns / 1000000000),
                              (suseconds_t)(timeout_ns % 1000000000 / 1000)};
    int descriptor = socket(is_v6 ? AF_INET6 : AF_INET, SOCK_STREAM, 0), on = 1;
    if (descriptor < 0)
        return -1;
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(descriptor, is_v6 ? (struct sockaddr *)&v6 : (struct sockaddr *)&v4,
                is_v6 ? sizeof v6 : sizeof v4) == 0)
        return descriptor;
    int failure = errno;
    close(descriptor);
    errno = failure;
    return -1;
}

int tt_connect(struct tt_address address, int64_t timeout_ns)
{
    if (strcmp(address.host, "localhost") != 0)
        return connect_to(address.host, address.port, timeout_ns);
    int descriptor = connect_to("::1", address.port, timeout_ns);
    return descriptor >= 0 ? descriptor : connect_to("127.0.0.1", address.port, timeout_ns);
}

/* `head` ends with its blank line. NULL if it has no such header. */
static const char *header_value(struct tt_str head, const char *name)
{
    for (struct tt_str line; tt_str_split(&head, '\n', &line);)
        if (line.len > strlen(name) && strncasecmp(line.ptr, name, strlen(name)) == 0)
            return line.ptr + strlen(name);
    return NULL;
}

struct response {
    int descriptor;
    tt_chars bytes; /* with a NUL after them */
    int failure;
};

static bool read_more(struct response *response)
{
    enum { STEP = 64 << 10, LONGEST = 256 << 20 };
    tt_chars *bytes = &response->bytes;
    if (bytes->count >= LONGEST || !TT_RESERVE(bytes, bytes->count + STEP + 1)) {
        response->failure = bytes->count >= LONGEST ? EFBIG : ENOMEM;
        return false;
    }
    ssize_t got = read(response->descriptor, bytes->items + bytes->count, STEP);
    response->failure = got < 0 ? errno : 0;
    bytes->count += (size_t)TT_MAX(got, 0);
    bytes->items[bytes->count] = '\0';
    return got > 0;
}

static bool read_up_to(struct response *response, uint64_t end)
{
    while (response->bytes.count < end)
        if (!read_more(response))
            return false;
    return true;
}

/* Returns the offset after the first `mark` from `start` on, or 0 if none comes soon. */
static size_t read_through(struct response *response, size_t start, const char *mark)
{
    enum { REACH = 64 << 10 };
    for (;;) {
        const tt_chars *bytes = &response->bytes;
        struct tt_str rest = tt_str_after((struct tt_str){bytes->items, bytes->count}, start);
        const char *found = tt_str_find(rest, mark);
        if (found)
            return (size_t)(found - bytes->items) + strlen(mark);
        if (rest.len > REACH || !read_more(response))
            return 0;
    }
}

static bool keep(struct response *response, size_t start, size_t length, tt_chars *body)
{
    if (TT_APPEND(body, response->bytes.items + start, length))
        return true;
    response->failure = ENOMEM;
    return false;
}

static bool read_chunks(struct response *response, size_t at, tt_chars *body)
{
    enum { HEX = 16 };
    for (size_t start; (start = read_through(response, at, "\r\n"));) {
        uint64_t length = (uint32_t)strtoul(response->bytes.items + at, NULL, HEX);
        if (!length)
            return true;
        if (!read_up_to(response, start + length + 2) ||
            !keep(response, start, (size_t)length, body))
            break;
        at = start + (size_t)length + 2;
    }
    return false;
}

/* Inspectors keep the connection open, so a body ends after its stated length. */
static bool read_body(struct response *response, size_t start, tt_chars *body)
{
    struct tt_str head = {response->bytes.items, start};
    const char *stated = header_value(head, "content-length:");
    if (header_value(head, "transfer-encoding:"))
        return read_chunks(response, start, body);
    uint64_t length = stated ? (uint32_t)strtoul(stated, NULL, 10) : UINT32_MAX;
    if (!read_up_to(response, start + length) && (stated || response->failure))
        return false;
    return keep(response, start, (size_t)TT_MIN(length, response->bytes.count - start), body);
}

int tt_http_get(struct tt_address address, const char *path, int64_t timeout_ns, tt_chars *body)
{
    struct response response = {tt_connect(address, timeout_ns)};
    if (response.descriptor < 0)
        return 0;
    size_t head_bytes = 0;
    if (dprintf(response.descriptor, "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n",
                path, tt_address_text(address).text) < 0)
        response.failure = errno;
    else if (read_up_to(&response, strlen("HTTP/1.1 ")) &&
             tt_str_matches(tt_str_of(response.bytes.items), "HTTP/1.* *"))
        head_bytes = read_through(&response, 0, "\r\n\r\n");
    int status = head_bytes && (!body || read_body(&response, head_bytes, body))
                     ? (int)strtol(strchr(response.bytes.items, ' '), NULL, 10)
                     : 0;
    close(response.descriptor);
    free(response.bytes.items);
    errno = response.failure ? response.failure : EPROTO;
    return status;
}
