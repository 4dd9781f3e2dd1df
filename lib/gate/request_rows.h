/* A summary holds each request several times: under its path, its route, and its route and method.
 * This chooses which of those a comparison or a rule is about. trace-tool-budget(5) has the rules.
 */
#ifndef TT_GATE_REQUEST_ROWS_H
#define TT_GATE_REQUEST_ROWS_H

#include "gate/budget.h"
#include "io/output.h"

struct tt_request_rows {
    bool *chosen;      /* by entity; the caller frees it, even after a failure */
    bool lacks_routes; /* routes were wanted, but a baseline file has only paths */
};

/* The rows of `trace-tool requests --routes`, or the paths if some run has no routes. False when
 * memory runs out. */
bool tt_choose_rows_to_compare(const struct tt_summary *summary, uint32_t view, struct tt_side base,
                               struct tt_request_rows *rows);

/* What a limit of a request rule applies to in `runs`. False when memory runs out. */
bool tt_choose_rows_to_check(const struct tt_summary *summary, const struct tt_threshold *threshold,
                             struct tt_side runs, struct tt_request_rows *rows);

/* The name by which a rule means this entity: "GET /users/:id" if it is one method of a route. */
void tt_write_rule_name(struct tt_output *out, const struct tt_summary *summary,
                        const struct tt_entity *entity);

#endif
