/* Threads of one kind, such as those of a pool, which a flamegraph draws as one. Their names differ
 * at most in a number at the end. Profiles that are named only after their files are one kind too.
 */
#ifndef TT_ANALYZE_THREAD_KINDS_H
#define TT_ANALYZE_THREAD_KINDS_H

#include "analyze/frame_tree.h"
#include "base/map.h"

struct tt_thread_kind {
    uint32_t first_track;
    size_t threads;
};

/* Set `trace`, and zero the rest. The trace notes it if memory runs out. */
struct tt_thread_kinds {
    struct tt_trace *trace;
    struct tt_id_map file_names; /* a set of strings */
    struct tt_map members;       /* a set of labels, each with one of its threads */
    struct tt_id_map labels;     /* by track */
    TT_VECTOR(struct tt_thread_kind) by_label;
};

/* The label (see label.h) that the track shares with all of its kind. */
uint32_t tt_thread_kind_label(struct tt_thread_kinds *kinds, uint32_t track);

/* Renames the roots of a finished tree, which have such labels: a thread that is alone gets its own
 * title, and the others their number. */
void tt_thread_kinds_name_roots(const struct tt_thread_kinds *kinds, struct tt_tree *tree);

void tt_thread_kinds_release(struct tt_thread_kinds *kinds);

#endif
