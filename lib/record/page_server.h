/* The command that serves a page while it is recorded. It is not recorded itself. */
#ifndef TT_RECORD_PAGE_SERVER_H
#define TT_RECORD_PAGE_SERVER_H

#include "record/recorder.h"

/* Starts the command and waits until the page answers. Returns the page's URL, which for a bare
 * path is on the port that the server listens on. NULL after filling the error. */
const char *tt_start_page_server(struct tt_recorder *recorder, struct tt_child *server);

#endif
