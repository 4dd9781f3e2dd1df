/* Loads one or more snapshots of a heap, compares them, and looks for leaks if it can. */
#ifndef TT_ANALYZE_HEAP_STUDY_H
#define TT_ANALYZE_HEAP_STUDY_H

#include "analyze/heap/leaks.h"

struct tt_heap_study {
    struct tt_heap *heap; /* the last */
    struct tt_program_heap program;
    struct tt_id_map scripts;
    struct tt_retainers retainers;
    struct tt_heap_series series;
    bool has_verdict;
    struct tt_leaks leaks; /* empty without one */
};

/* `paths` has at least one, and the oldest first. NULL after filling `err`. */
struct tt_heap_study *tt_heap_study_new(const tt_texts *paths, struct tt_heap_options options,
                                        const tt_patterns *ignored, struct tt_error *err);
void tt_heap_study_free(struct tt_heap_study *study);

#endif
