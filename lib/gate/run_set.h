/* The input of `diff` and `check`: the base runs and the new runs. They are read in parallel, and
 * merged in order into one summary, so no result or error depends on timing. */
#ifndef TT_GATE_RUN_SET_H
#define TT_GATE_RUN_SET_H

#include "gate/run_stacks.h"
#include "load/load.h"
#include "load/run_files.h"

/* Zero it, add the views, and say whether it is paired. */
struct tt_run_set {
    tt_views views;
    bool is_paired; /* the Nth run of each side is one round, so the sides must be equally long */
    bool are_temporary;           /* so their paths would tell a reader nothing */
    struct tt_run_stacks *stacks; /* borrowed; if it is given, each trace is added to it */
    struct tt_summary summary;
    struct tt_side base, new;
};

struct tt_run_loader {
    /* Calls tt_load() after adding its own options. Several threads may call it at once. */
    struct tt_trace *(*load)(const void *context, const struct tt_paths *paths,
                             struct tt_load_options options, struct tt_error *err);
    const void *context;
    const struct tt_limits *limits;
    size_t threads;
    bool with_capped_times; /* which make a paired comparison more sensitive */
    bool is_strict;         /* a file in a directory that is no trace is then an error */
};

/* Reads traces and baseline files into the summary. `base` may be empty. */
bool tt_run_set_read(struct tt_run_set *runs, const struct tt_run_list *base,
                     const struct tt_run_list *new, const struct tt_run_loader *loader,
                     struct tt_error *err);

/* It is a usage error to compare runs by a metric that one of them does not record. */
bool tt_run_set_require_metric(const struct tt_run_set *runs, uint32_t view, bool of_requests,
                               struct tt_error *err);

void tt_run_set_release(struct tt_run_set *runs);

#endif
