#include "record/workerd/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "record/message.h"

static int keep_from_children(int descriptor)
{
    if (descriptor >= 0)
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}

static int open_socket(const char *path, bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *any = (const struct sockaddr *)&address;
    if (strlen(path) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int link = keep_from_children(socket(AF_UNIX, SOCK_STREAM, 0));
    if (link < 0 || (listens ? bind(link, any, sizeof address) == 0 && listen(link, SOMAXCONN) == 0
                             : connect(link, any, sizeof address) == 0))
        return link;
    int failure = errno;
    close(link);
    errno = failure;
    return -1;
}

int tt_link_listen(const char *path)
{
    return open_socket(path, true);
}

int tt_link_connect(const char *path)
{
    return open_socket(path, false);
}

int tt_link_accept(int listener)
{
    return tt_link_is_readable(listener) ? keep_from_children(accept(listener, NULL, NULL)) : -1;
}

bool tt_link_is_readable(int link)
{
    return poll(&(struct pollfd){link, POLLIN}, 1, 0) > 0;
}

/* A byte at a time, since lines are few and short, and the next one must stay where poll() sees it.
 */
json_t *tt_link_receive(int link)
{
    char line[16384];
    for (size_t length = 0; length < sizeof line && read(link, &line[length], 1) == 1; length++)
        if (line[length] == '\n')
            return tt_message_parse((struct tt_str){line, length});
    return NULL;
}

bool tt_link_send(int link, json_t *message)
{
    bool ok = json_dumpfd(message, link, JSON_COMPACT) == 0 && write(link, "\n", 1) == 1;
    json_decref(message);
    return ok;
}
