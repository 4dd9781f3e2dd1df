/* What a conversion leaves out or changes, combined into one warning. */
#ifndef TT_EXPORT_LOSS_H
#define TT_EXPORT_LOSS_H

#include "select/selection.h"

enum tt_loss {
    TT_LOSS_SLICE_TIMES,
    TT_LOSS_SAMPLE_TIMES,
    TT_LOSS_ASYNC_SLICES,
    TT_LOSS_INSTANTS,
    TT_LOSS_COUNTER_VALUES,
    TT_LOSS_FLOWS,
    TT_LOSS_LOCATIONS,
    TT_LOSS_SEMICOLONS,
    TT_LOSS_SAMPLES,
    TT_LOSS_OPEN_ENDS,
    TT_LOSS_CPU_TIMES,
    TT_LOSS_IDS,
    TT_LOSS_TRACK_NAMES,
    TT_LOSS_NESTING,
    TT_LOSS_SPAN_NESTING,
    TT_LOSS_CLOCK,
    TT_LOSS_SETTINGS,
    TT_LOSS_SAVED_MAPS,
    TT_LOSS_LINE_HITS,
    TT_LOSS_METRICS,
    TT_LOSS_KINDS
};

struct tt_losses {
    int64_t of[TT_LOSS_KINDS];
};

/* What a trace holds beside its events and samples, which no format can store. */
struct tt_losses tt_losses_beside_events(const struct tt_selection *selection);

/* Adds to the one warning, if anything was lost. */
void tt_losses_report(const struct tt_losses *losses, struct tt_warnings *warnings);

#endif
