/* Divides the latency of requests among what they were doing, which may be several things at once.
 */
#ifndef TT_RUNTIME_WORKERD_LATENCY_PARTS_H
#define TT_RUNTIME_WORKERD_LATENCY_PARTS_H

#include "runtime/request.h"

/* Where a request starts (+1) or stops (-1) doing something. */
struct tt_part_edge {
    int64_t ts;
    uint32_t request; /* its index, from 1 */
    uint8_t part;
    int8_t step;
};

typedef TT_VECTOR(struct tt_part_edge) tt_part_edges;

/* False when memory runs out. */
bool tt_add_part(tt_part_edges *edges, uint32_t request, enum tt_request_part part,
                 struct tt_interval time);

/* Adds each instant of a request to the first of its parts that applies, and the time that it ran
 * after its end to `cpu_after`. False when memory runs out. */
bool tt_sum_parts(tt_part_edges *edges, tt_requests *requests);

#endif
