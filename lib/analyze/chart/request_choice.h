/* Which requests of a waterfall get a row of their own. */
#ifndef TT_ANALYZE_CHART_REQUEST_CHOICE_H
#define TT_ANALYZE_CHART_REQUEST_CHOICE_H

#include "runtime/request.h"

/* As a number of rows: all if they are few, and else a screenful or two. */
#define TT_SOME_ROWS SIZE_MAX

/* Fills `order` with the indexes of `requests`, from 1, slowest first. Served requests that have an
 * end come before the others. This and the next are false when memory runs out. */
bool tt_rank_requests(const tt_requests *requests, tt_ids *order);

/* Marks in `chosen`, by index from 1, requests for about `rows` rows, or for all with 0. The
 * slowest is always one, failed ones take up to half, and each comes with its slowest calls. */
bool tt_choose_requests(const tt_requests *requests, const tt_ids *order, size_t rows,
                        bool *chosen);

#endif
