/* A selection as nested events, track by track, for the formats that hold time. Sampled functions
 * become slices, which every viewer draws, merged with the recorded ones as in rankings. */
#ifndef TT_EXPORT_NESTED_EVENTS_H
#define TT_EXPORT_NESTED_EVENTS_H

#include "base/map.h"
#include "export/loss.h"
#include "io/output.h"
#include "select/selection.h"

/* Pids and tids by process and by thread, the blank records included, each within 32 bits. Viewers
 * tell threads apart by nothing else, but a trace may lack them, or hold files that share them. */
struct tt_export_ids {
    tt_integers pids, tids;
    int64_t changed; /* how many recorded ids could not be kept */
};

/* False when memory runs out. Release them either way. */
bool tt_export_ids_init(struct tt_export_ids *ids, const struct tt_trace *trace);
void tt_export_ids_release(struct tt_export_ids *ids);

struct tt_export_event {
    struct tt_interval interval; /* clipped to the window */
    double value;                /* of a counter */
    uint32_t frame;
    uint32_t detail;
    uint32_t parent; /* the slice that holds it: its index among the track's events, from 1 */
    uint8_t type;    /* enum tt_event_type */
    bool stays_open; /* no end is to be written */
    bool is_clipped;
};

struct tt_export_timeline {
    const struct tt_selection *selection;
    struct tt_trace *trace;
    struct tt_losses losses;
    struct tt_export_ids ids;
    struct tt_map flow_starts; /* the set of points at which a flow starts */
    tt_ids location_args;      /* by frame */
    int64_t last_ts;           /* the latest time that the file is sure to hold, or TT_NONE */

    uint32_t track; /* that is being written, and its events, each before its children */
    TT_VECTOR(struct tt_export_event) events;
    bool samples_apart; /* its samples are not among them, but left for the visitor */
};

/* Release it even if this fails. */
bool tt_export_timeline_init(struct tt_export_timeline *timeline,
                             const struct tt_selection *selection);
void tt_export_timeline_release(struct tt_export_timeline *timeline);

struct tt_export_visitor {
    void (*track)(void *context);
    void (*event)(void *context, const struct tt_export_event *event);
    void (*end)(void *context, const struct tt_export_event *slice); /* after its children */
    bool writes_samples; /* that were recorded beside events, unless filters choose frames */
};

/* Visits the tracks that have selected events. False when memory runs out. */
bool tt_export_timeline_visit(struct tt_export_timeline *timeline,
                              const struct tt_export_visitor *visitor, void *context);

/* An event's arguments. Those of a sampled function say where it is defined. */
uint32_t tt_export_args(struct tt_export_timeline *timeline, const struct tt_export_event *event);

/* The first point from `flow` on, in an event's list, that is in the window; or 0. */
uint32_t tt_export_flow(const struct tt_export_timeline *timeline, uint32_t flow);

/* 's', 't' or 'f', as Trace Event JSON calls a flow's first, middle and last points. */
char tt_export_flow_phase(const struct tt_export_timeline *timeline, uint32_t flow);

/* Empty for a nameless event, but "(anonymous)" for a nameless function. */
struct tt_str tt_export_name(const struct tt_trace *trace, uint32_t frame);

/* False when memory runs out. */
bool tt_write_trace_events(struct tt_output *out, struct tt_export_timeline *timeline);
bool tt_write_perfetto(struct tt_output *out, struct tt_export_timeline *timeline);

#endif
