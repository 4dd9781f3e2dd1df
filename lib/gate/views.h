/* A view is one set of filters that runs are measured under. The command line makes one, and each
 * rule of a budget may make another. Summaries refer to a view by its index in the list. */
#ifndef TT_GATE_VIEWS_H
#define TT_GATE_VIEWS_H

#include "select/selection.h"

struct tt_view {
    struct tt_filters filters; /* its texts and lists are borrowed */
    bool as_recorded;
    bool is_compared;                   /* the baseline must have this view too */
    bool compares_functions;            /* so those that were renamed must be followed */
    bool skips_functions, skips_slices; /* nothing will look at them, so they are not measured */
    const char *origin; /* where the user asked for it, for messages; borrowed, or NULL */
    char *options;      /* the view spelled as options, which is its key in a baseline file */
    /* The same without the route rules, or NULL if that is no different or the selection depends on
     * them. A stored view with this key has everything but the routes. */
    char *options_without_routes;
};

typedef TT_VECTOR(struct tt_view) tt_views;

/* Finds or adds a view like `view`, whose `options` it fills in. False when memory runs out. */
bool tt_views_add(tt_views *views, struct tt_view view, uint32_t *index);

/* What a trace must be read with to be measured under these views. */
struct tt_needs tt_views_needs(const tt_views *views);

void tt_views_release(tt_views *views);

#endif
