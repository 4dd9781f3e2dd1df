/* TCP, as far as a recorder needs it: the addresses that a process listens on, and a plain GET. */
#ifndef TT_RECORD_NETWORK_H
#define TT_RECORD_NETWORK_H

#include <sys/types.h>

#include "base/str.h"
#include "base/vector.h"

struct tt_address {
    char host[48]; /* "localhost" or a numeric address; names are not looked up */
    uint16_t port;
};

typedef TT_VECTOR(struct tt_address) tt_addresses;

/* Reads "HOST:PORT/PATH", with or without http:// or ws:// before it. `path` is a part of `url`, or
 * "/". An IPv6 address stands in brackets. */
bool tt_parse_address(const char *url, struct tt_address *address, const char **path);

struct tt_address_text {
    char text[64];
};

/* "HOST:PORT", as it stands in a URL. */
struct tt_address_text tt_address_text(struct tt_address address);

bool tt_is_loopback(struct tt_address address);

/* Appends an address by which each TCP socket that the process listens on can be reached. It finds
 * none without Linux's /proc. False when memory runs out. */
bool tt_list_listeners(pid_t pid, tt_addresses *addresses);

/* A blocking socket that children do not inherit, or -1 with errno set. Each later read or write
 * fails with EAGAIN after the same timeout. */
int tt_connect(struct tt_address address, int64_t timeout_ns);

enum { TT_HTTP_OK = 200, TT_HTTP_FIRST_ERROR = 400 };

/* Returns the status of the response, or 0 with errno set. If `body` is not NULL, the body is
 * appended to it, and must be whole and at most 256 MB. */
int tt_http_get(struct tt_address address, const char *path, int64_t timeout_ns, tt_chars *body);

#endif
