/* The phases of the Trace Event format ("ph"), which Perfetto's legacy events share. */
#ifndef TT_READ_PHASE_H
#define TT_READ_PHASE_H

#include "model/trace.h"

/* What decides an event's track. */
enum tt_placement {
    TT_PLACE_NOWHERE, /* the phase makes no event */
    TT_PLACE_ON_THREAD,
    TT_PLACE_BY_SCOPE, /* an instant, of a thread, a process or the whole trace */
    TT_PLACE_BY_CATEGORY_AND_ID,
    TT_PLACE_BY_NAME_AND_ID,
};

struct tt_phase {
    enum tt_placement placement;
    enum tt_event_type type;
};

struct tt_phase tt_phase_of(int letter);

#endif
