/* The time of sampled functions, line by line, beside their source:
 *
 *     struct tt_listing listing;
 *     struct tt_listed_line line;
 *     if (tt_listing_init(&listing, selection) && tt_hottest_line(&listing, frame, ..., &line))
 *         ...
 *     tt_listing_release(&listing);
 *
 * The trace must have been read with `lines` among its needs, or no self time has a line. Whatever
 * fails here has filled the selection's error, or told the trace that memory ran out. */
#ifndef TT_ANALYZE_LIST_LISTING_H
#define TT_ANALYZE_LIST_LISTING_H

#include "analyze/bottom_up.h"
#include "analyze/label.h"
#include "symbols/source_text.h"

enum { TT_WIDEST_QUOTE = 200 }; /* in columns */

/* A sample counts for the innermost call of a function that recurs, so its lines add up. */
struct tt_listed_line {
    uint32_t number; /* from 1; 0 for the time whose line is not known */
    int64_t self, total;
    struct tt_str text; /* empty without a source. Of a very long line, a part */
    bool is_cut;
};

struct tt_listed_function {
    struct tt_node sums; /* as in a ranking; all 0 if the function is not in the selection */
    struct tt_source_text source;
    uint32_t first_line, last_line;
    TT_VECTOR(struct tt_listed_line) lines; /* those that have time, by number; free their items */
    struct tt_listed_line unplaced;
    uint32_t unplaced_callee; /* the frame with the most of that time, if it is a callee's */
};

/* What one function spent on a line, or in a callee. */
struct tt_listing_part {
    int64_t function; /* a label */
    uint32_t line, callee;
    int64_t self, total; /* a line's `self` counts hits; a callee has `self` if it is hidden */
};

struct tt_listing {
    tt_rows functions; /* those that the filters show, by self time */
    int64_t whole;     /* what shares are of */

    const struct tt_selection *selection;
    struct tt_labeller labeller;
    struct tt_source_finder sources;
    tt_ids rows;                             /* by label: its index in `functions`, from 1 */
    TT_VECTOR(struct tt_listing_part) parts; /* by function */
};

/* Borrows `selection`, whose --by does not count. Release the listing even if this fails. */
bool tt_listing_init(struct tt_listing *listing, const struct tt_selection *selection);
void tt_listing_release(struct tt_listing *listing);

/* `frame` is as it was read, or the label of a function. Texts last as long as the trace. */
bool tt_list_function(struct tt_listing *listing, uint32_t frame,
                      struct tt_listed_function *function);

/* The line of a function that has the most self time or, with TT_ORDER_TOTAL, the most time with
 * its callees. False if that is not known, as when more time has no line. */
bool tt_hottest_line(struct tt_listing *listing, uint32_t frame, enum tt_order order,
                     struct tt_listed_line *line);

/* Any line of a function's source, with no time. */
struct tt_listed_line tt_quote_line(const struct tt_trace *trace,
                                    const struct tt_listed_function *function, uint32_t number);

#endif
