/* A summary as a file, to stand in for its traces. trace-tool-budget(5) has the format. Keys may be
 * added to it at any level without a new version, since the reader skips those it does not know. */
#ifndef TT_GATE_BASELINE_H
#define TT_GATE_BASELINE_H

#include "gate/summary.h"
#include "io/input.h"
#include "io/output.h"

#define TT_BASELINE_FORMAT "\"trace-tool baseline\""
enum { TT_BASELINE_VERSION = 1 };

/* The key of the entity's capped times for a measure, or NULL if it can have none. */
static inline const char *tt_baseline_capped_key(enum tt_entity_kind kind, enum tt_measure measure)
{
    if ((kind > TT_ENTITY_FUNCTION && kind != TT_ENTITY_ANONYMOUS) || measure > TT_MEASURE_TOTAL)
        return NULL;
    return measure == TT_MEASURE_SELF ? "capped_self" : "capped_total";
}

/* False when memory runs out. */
bool tt_baseline_write(struct tt_output *out, const struct tt_summary *summary,
                       const tt_views *views);

/* Whether the input, once decoded, starts like a baseline. It stays unread. */
bool tt_baseline_sniff(struct tt_input *in);

/* Fills a zeroed summary with what the file has for `views`. A missing view is a usage error,
 * unless `is_base` and the view is not compared. Release the summary even if this fails. */
bool tt_baseline_read(struct tt_input *in, const tt_views *views, bool is_base,
                      struct tt_summary *summary);

#endif
