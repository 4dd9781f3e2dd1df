#include "analyze/heap/study.h"

static bool add_earlier(struct tt_heap_study *study, const char *path,
                        const struct tt_heap_options *options, struct tt_error *err)
{
    struct tt_heap *heap = tt_heap_load(path, options, err);
    bool ok = heap && (tt_series_add(&study->series, heap) || tt_fail_memory(err));
    tt_heap_free(heap);
    return ok;
}

static bool compare(struct tt_heap_study *study, const tt_texts *paths,
                    struct tt_heap_options options, struct tt_error *err)
{
    options.shapes_from = study->heap;
    if (!tt_program_heap_init(&study->program, study->heap) ||
        !tt_heap_find_scripts(study->heap, &study->scripts) ||
        !tt_series_begin(&study->series, &study->program, paths->count))
        return tt_fail_memory(err);
    for (size_t i = 0; i + 1 < paths->count; i++)
        if (!add_earlier(study, paths->items[i], &options, err))
            return false;
    if (!tt_series_end(&study->series))
        return tt_fail_memory(err);
    return !study->series.is_out_of_order ||
           tt_fail(err, TT_ERROR_USAGE,
                   "the snapshots were not taken in this order; name the oldest first");
}

struct tt_heap_study *tt_heap_study_new(const tt_texts *paths, struct tt_heap_options options,
                                        const tt_patterns *ignored, struct tt_error *err)
{
    struct tt_heap_study *study = tt_allocate(1, sizeof *study);
    if (!study) {
        tt_fail_memory(err);
        return NULL;
    }
    struct tt_heap_options for_last = options;
    for_last.needs_distances = true;
    study->retainers.program = &study->program;
    study->heap = tt_heap_load(TT_LAST(paths), &for_last, err);
    bool ok = study->heap && compare(study, paths, options, err);
    study->has_verdict = study->series.is_one_process && paths->count >= TT_SNAPSHOTS_FOR_VERDICT;
    if (ok && study->has_verdict &&
        !tt_find_leaks(&study->series, &study->retainers, &study->scripts, ignored, &study->leaks))
        tt_fail_memory(err);
    if (err->code == TT_OK)
        return study;
    tt_heap_study_free(study);
    return NULL;
}

void tt_heap_study_free(struct tt_heap_study *study)
{
    if (!study)
        return;
    tt_leaks_release(&study->leaks);
    tt_series_release(&study->series);
    tt_retainers_release(&study->retainers);
    tt_id_map_release(&study->scripts);
    tt_program_heap_release(&study->program);
    tt_heap_free(study->heap);
    free(study);
}
