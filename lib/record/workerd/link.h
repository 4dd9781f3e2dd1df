/* The Unix socket between the recorder and each stand-in for workerd. The stand-in sends a line of
 * JSON, and waits for one in answer. Descriptors are -1 with errno set after a failure, and
 * children do not inherit them. */
#ifndef TT_RECORD_WORKERD_LINK_H
#define TT_RECORD_WORKERD_LINK_H

#include <jansson.h>
#include <stdbool.h>

int tt_link_listen(const char *path);
int tt_link_connect(const char *path);

/* Does not wait. */
int tt_link_accept(int listener);

/* Whether a message or the end has come, so that tt_link_receive() would not wait long. */
bool tt_link_is_readable(int link);

/* The caller drops the reference. NULL once the other side has gone. It also reads workerd's
 * --control-fd. */
json_t *tt_link_receive(int link);

/* Takes over the reference. */
bool tt_link_send(int link, json_t *message);

#endif
