/* The durations of slices by name. */
#include "analyze/event_list.h"
#include "analyze/label.h"
#include "gate/durations.h"

struct collector {
    struct tt_duration_tally tally;
    struct tt_labeller labeller;
    uint32_t track, track_label;
    tt_ids indexes; /* of subjects, by label */
};

static uint32_t index_of(struct collector *collector, uint32_t track, uint32_t frame)
{
    if (collector->labeller.by == TT_BY_THREAD && track != collector->track) {
        collector->track = track;
        collector->track_label = tt_track_label(collector->labeller.trace, track);
    }
    uint32_t label = tt_label(&collector->labeller, frame, collector->track_label);
    if (!TT_EXTEND(&collector->indexes, (size_t)label + 1))
        return 0;
    uint32_t *index = &collector->indexes.items[label];
    if (!*index)
        *index = tt_measurer_index(collector->tally.measurer, TT_ENTITY_SLICE, label);
    return *index;
}

static bool collect(void *context, uint32_t track, const struct tt_event *event)
{
    struct collector *collector = context;
    const struct tt_selection *selection = collector->tally.measurer->selection;
    int64_t cpu = selection->trace->details.items[event->detail].cpu_dur;
    bool by_cpu = selection->filters->metric == TT_METRIC_CPU;
    if (event->type != TT_SLICE || (by_cpu && cpu == TT_NONE))
        return true;
    int64_t ns =
        tt_window_overlap(&selection->window, (struct tt_interval){event->ts, tt_event_end(event)});
    return tt_tally_add(&collector->tally, index_of(collector, track, event->frame),
                        by_cpu ? tt_portion(cpu, ns, event->dur) : ns, event->unfinished);
}

bool tt_measure_slices(const struct tt_measurer *measurer)
{
    const struct tt_selection *selection = measurer->selection;
    struct collector collector = {tt_tally_begin(measurer),
                                  {selection->trace, selection->filters->by, {0}}};
    bool ok = tt_each_event(selection, collect, &collector);
    free(collector.indexes.items);
    free(collector.labeller.labels.items);
    return tt_tally_end(&collector.tally, ok);
}
