/* The requests of a selection. */
#ifndef TT_ANALYZE_REQUESTS_H
#define TT_ANALYZE_REQUESTS_H

#include "runtime/request.h"
#include "select/selection.h"

/* Fills a zeroed list with the requests that pass the filters and touch the window, each whole and
 * with its route. They come slowest first, and those with no end last. The trace must have been
 * read with `requests` among its needs. free(requests->items) releases it, even if this fails. */
bool tt_list_requests(const struct tt_selection *selection, tt_requests *requests);

/* The indexes of a list's requests, from 0, with each call right after its caller or its elder
 * sibling's calls. `depths` is by index. The caller frees both, even when memory runs out. */
bool tt_nest_requests(const tt_requests *requests, tt_ids *order, tt_ids *depths);

#endif
