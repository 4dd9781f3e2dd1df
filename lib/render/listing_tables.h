/* The tables of `list`. People get one for each function, and programs one of all the lines. */
#ifndef TT_RENDER_LISTING_TABLES_H
#define TT_RENDER_LISTING_TABLES_H

#include "analyze/list/listing.h"
#include "render/table.h"

struct tt_listing_view {
    const struct tt_listing *listing;
    const struct tt_listed_function *functions;
    size_t count;
    size_t context; /* how many lines without time to show around each that has some */
    const char *unit;
};

/* Fills a zeroed table with the function at `index`. */
void tt_listing_text_table(const struct tt_listing_view *view, size_t index,
                           struct tt_table *table);

/* Fills two zeroed tables. */
void tt_listing_data_tables(const struct tt_listing_view *view, struct tt_table *lines,
                            struct tt_table *functions);

/* A clause that says where a function's source is from, or why it has none, such as "the source is
 * from the recording". */
const char *tt_source_status_text(enum tt_source_status status);

#endif
