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

/* Inspectors keep the connection open, so a body ends after its stated length. */
static bool is_whole_response(struct tt_str response, bool needs_body)
{
    const char *blank = tt_str_find(response, "\r\n\r\n");
    if (!blank || !needs_body)
        return blank;
    for (const char *line = response.ptr; line < blank; line = strchr(line, '\n') + 1)
        if (strncasecmp(line, "content-length:", strlen("content-length:")) == 0)
            return response.ptr + response.len - (blank + 4) >=
                   strtol(strchr(line, ':') + 1, NULL, 10);
    return false;
}

int tt_http_get(struct tt_address address, const char *path, int64_t timeout_ns, tt_chars *body)
{
    enum { LONGEST = 1 << 20 };
    char *text = tt_allocate(LONGEST + 1, 1);
    int descriptor = text ? tt_connect(address, timeout_ns) : -1;
    struct tt_str response = {text, 0};
    ssize_t got =
        descriptor < 0
            ? -1
            : dprintf(descriptor, "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n", path,
                      tt_address_text(address).text);
    while (got > 0 && response.len < LONGEST && !is_whole_response(response, body != NULL)) {
        got = read(descriptor, text + response.len, LONGEST - response.len);
        response.len += got > 0 ? (size_t)got : 0;
        if (strlen(text) < response.len && !strstr(text, "\r\n\r\n"))
            break; /* no header has a NUL */
    }
    int failure = got < 0 ? errno : EPROTO;
    const char *blank = text ? strstr(text, "\r\n\r\n") : NULL;
    int status = blank && tt_str_matches(response, "HTTP/1.* *")
                     ? (int)strtol(strchr(text, ' '), NULL, 10)
                     : 0;
    if (status && body && !TT_APPEND(body, blank + 4, response.len - (size_t)(blank + 4 - text))) {
        status = 0;
        failure = ENOMEM;
    }
    if (descriptor >= 0)
        close(descriptor);
    free(text);
    errno = failure;
    return status;
}
