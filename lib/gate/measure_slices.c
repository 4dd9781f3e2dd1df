/* The durations of slices by name. Unlike `stats`, a gate must not overlook one that never ended.
 */
#include "analyze/events.h"
#include "analyze/label.h"
#include "base/sort.h"
#include "gate/measurer.h"

struct durations {
    tt_integers finished, unfinished;
};

struct collector {
    const struct tt_measurer *measurer;
    struct tt_labeller labeller;
    uint32_t track, track_label;
    tt_ids places;                      /* of subjects, by label */
    size_t first_place;                 /* that a slice can have */
    TT_VECTOR(struct durations) series; /* by place, from the first */
};

static struct durations *series_of(struct collector *collector, uint32_t track, uint32_t frame)
{
    if (collector->labeller.by == TT_BY_THREAD && track != collector->track) {
        collector->track = track;
        collector->track_label = tt_track_label(collector->labeller.trace, track);
    }
    uint32_t label = tt_label(&collector->labeller, frame, collector->track_label);
    if (!TT_EXTEND(&collector->places, (size_t)label + 1))
        return NULL;
    uint32_t *place = &collector->places.items[label];
    if (!*place)
        *place = tt_measurer_place(collector->measurer, TT_FAMILY_SLICE, label);
    if (!*place || !TT_EXTEND(&collector->series, *place - collector->first_place + 1))
        return NULL;
    return &collector->series.items[*place - collector->first_place];
}

static bool collect(void *context, uint32_t track, const struct tt_event *event)
{
    struct collector *collector = context;
    const struct tt_selection *selection = collector->measurer->selection;
    int64_t cpu = selection->trace->details.items[event->detail].cpu_dur;
    bool by_cpu = selection->filters->metric == TT_METRIC_CPU;
    if (event->type != TT_SLICE || (by_cpu && cpu == TT_NONE))
        return true;
    struct durations *series = series_of(collector, track, event->frame);
    if (!series)
        return false;
    int64_t ns =
        tt_window_overlap(&selection->window, (struct tt_span){event->ts, tt_event_end(event)});
    tt_integers *list = event->unfinished ? &series->unfinished : &series->finished;
    return TT_PUSH(list, by_cpu ? tt_portion(cpu, ns, event->dur) : ns);
}

/* By nearest rank, walking down from the longest. An unfinished slice joins in only when the walk
 * reaches it: so it counts against every limit that it has already passed, and for no other. */
static int64_t percentile(const struct durations *series, size_t percent)
{
    size_t finished = series->finished.count, unfinished = series->unfinished.count;
    for (size_t count = finished, taken = 1;; taken++) {
        bool joins = unfinished && (!finished || series->unfinished.items[unfinished - 1] >
                                                     series->finished.items[finished - 1]);
        int64_t ns =
            joins ? series->unfinished.items[--unfinished] : series->finished.items[--finished];
        count += joins;
        if (taken > count - (count * percent + 99) / 100)
            return ns;
    }
}

static bool add_durations(tt_integers *list, int64_t *figures)
{
    for (size_t i = 0; i < list->count; i++)
        figures[TT_MEASURE_TOTAL] = tt_add(figures[TT_MEASURE_TOTAL], list->items[i]);
    figures[TT_MEASURE_COUNT] += (int64_t)list->count;
    return tt_sort_by_key(list->items, list->count, sizeof *list->items);
}

static bool sum_up(struct durations *series, int64_t *figures)
{
    if (!add_durations(&series->finished, figures) || !add_durations(&series->unfinished, figures))
        return false;
    figures[TT_MEASURE_P50] = percentile(series, 50);
    figures[TT_MEASURE_P95] = percentile(series, 95);
    figures[TT_MEASURE_P99] = percentile(series, 99);
    figures[TT_MEASURE_MAX] = percentile(series, 100);
    return true;
}

bool tt_measure_slices(const struct tt_measurer *measurer)
{
    const struct tt_selection *selection = measurer->selection;
    struct collector collector = {measurer,
                                  {selection->trace, selection->filters->by, {0}},
                                  .first_place = measurer->summary->subjects.count + 1};
    bool ok = tt_each_event(selection, collect, &collector);
    for (size_t i = 0; i < collector.series.count; i++) {
        struct durations *series = &collector.series.items[i];
        ok = ok &&
             sum_up(series, tt_measurer_figures(measurer, (uint32_t)(collector.first_place + i)));
        free(series->finished.items);
        free(series->unfinished.items);
    }
    free(collector.series.items);
    free(collector.places.items);
    free(collector.labeller.labels.items);
    return ok;
}
