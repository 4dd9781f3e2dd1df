/* The one selection stage, which every command shares: a user's filters, compiled for one trace. */
#ifndef TT_SELECT_SELECTION_H
#define TT_SELECT_SELECTION_H

#include "base/pattern.h"
#include "model/builder.h"
#include "runtime/request.h"
#include "select/timeline.h"
#include "select/window.h"

/* What a row is. */
enum tt_grouping {
    TT_BY_FUNCTION,
    TT_BY_LINE,
    TT_BY_FILE,
    TT_BY_PACKAGE,
    TT_BY_KIND,
    TT_BY_CATEGORY,
    TT_BY_THREAD,
    TT_BY_ROUTE,
    TT_GROUPINGS
};
enum tt_source_choice { TT_SOURCE_BOTH, TT_SOURCE_SLICES, TT_SOURCE_SAMPLES };
enum tt_metric { TT_METRIC_WALL, TT_METRIC_CPU, TT_METRIC_SAMPLES };

struct tt_time_point {
    enum { TT_TIME_UNSET, TT_TIME_FROM_START, TT_TIME_ON_CLOCK } base;
    int64_t ns;
};

/* As the user gave them; trace-tool(1) says what each means. Zero selects everything. */
struct tt_filters {
    const char *category, *process, *thread;
    const char *route, *worker;
    struct tt_time_point since, until;
    const char *during, *name;
    tt_texts args; /* each KEY=RE */
    int64_t min_dur;
    bool finished_only;
    const char *focus, *ignore, *hide, *show;
    struct tt_route_rules routes;
    enum tt_grouping by;
    enum tt_source_choice source;
    enum tt_metric metric;
    const char *metric_name; /* as typed, which may be one of a file's own */
    bool mine, async, idle, all_events;
};

/* What the filters make of a stack. A stack counts if it is focused, and neither ignored nor out of
 * scope. */
struct tt_stack_state {
    union {
        struct {
            bool focused : 1, ignored : 1; /* some frame is */
            bool out_of_scope : 1;         /* by the innermost event that has an owner */
            bool visible : 1;              /* some frame is not hidden by --hide or --show */
            bool shown : 1;                /* the innermost frame is chosen, and is not hidden */
            bool is_self : 1; /* so is the innermost that is not hidden, so the time is its own */
        };
        uint8_t bits;
    };
};

#define TT_STATE_BITS(...) ((struct tt_stack_state){__VA_ARGS__}.bits)

struct tt_arg_filter {
    struct tt_str key;
    struct tt_pattern *value;
};

enum tt_scope_mark { TT_UNOWNED, TT_IN_SCOPE, TT_OUT_OF_SCOPE };

/* What --route and --worker make of the events that have an owner. */
struct tt_scope {
    TT_VECTOR(uint8_t) marks; /* enum tt_scope_mark, by detail; empty if all is kept */
    bool drops_unowned;
    /* Under --by route: all requests, and for each from 1 the route of its outermost caller. */
    tt_requests requests;
    uint32_t *routes;
};

/* Analyses add frames and strings to the trace, to label their rows, and warnings. */
struct tt_selection {
    struct tt_trace *trace;
    const struct tt_filters *filters;
    struct tt_error *err; /* where every analysis on this selection reports its failure */

    struct tt_stack_state *frames; /* by frame as read: the state of a stack of it alone */
    size_t frame_count;            /* of those */
    bool *tracks;                  /* whether --process and --thread keep each */
    struct tt_window window;
    struct tt_scope scope;
    TT_VECTOR(struct tt_arg_filter) args;
    bool looks_at_events;                /* and not only at their frames */
    struct tt_timeline_options timeline; /* for rankings and pictures */
};

/* What a trace must be read with for these filters to work. */
struct tt_needs tt_filters_needs(const struct tt_filters *filters, struct tt_needs of_command);

/* Whether any filter leaves something out. */
bool tt_filters_narrow(const struct tt_filters *filters);

/* Borrows all three. Warns of each filter that matches nothing. Release it even if this fails. */
bool tt_selection_init(struct tt_selection *selection, struct tt_trace *trace,
                       const struct tt_filters *filters, struct tt_error *err);
void tt_selection_release(struct tt_selection *selection);

/* Whether no filter drops, cuts or regroups a slice of a chosen track. Some do so by default, for a
 * warm-up and for wrangler's own Workers. */
static inline bool tt_selection_keeps_all_slices(const struct tt_selection *selection)
{
    return !tt_filters_narrow(selection->filters) && !selection->window.is_set &&
           !selection->looks_at_events && !selection->scope.routes;
}

/* Whether an event, or with NULL a sampled function, passes --arg and --min-dur. */
bool tt_selection_admits(const struct tt_selection *selection, const struct tt_event *event);

/* For an analysis that found nothing: warns that the filters are the cause, if they are. */
void tt_selection_explain_nothing(const struct tt_selection *selection);

/* Ends an analysis: false if it ran out of memory (`allocated` is false) or a pattern failed. */
bool tt_selection_succeeded(const struct tt_selection *selection, bool allocated);

#endif
