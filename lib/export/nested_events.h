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

/* How a point of a flow is written. */
struct tt_export_point {
    uint64_t id;
    char phase; /* 's', 't' or 'f' for a flow's first, middle and last points; 0 to leave it out */
    bool is_enclosed; /* or else it binds to the next slice */
};

struct tt_export_timeline {
    const struct tt_selection *selection;
    struct tt_trace *trace;
    struct tt_losses losses;
    struct tt_export_ids ids;
    TT_VECTOR(struct tt_export_point) points; /* by flow */
    tt_ids location_args;                     /* by frame */
    int64_t last_ts; /* the latest time that the file is sure to hold, or TT_NONE */

    uint32_t track; /* that is being written, and its events, each before its children */
    TT_VECTOR(struct tt_export_event) events;
    bool samples_apart; /* its samples are not among them, but left for the visitor */
};

/* Release it even if this fails. */
bool tt_export_timeline_init(struct tt_export_timeline *timeline,
                             const struct tt_selection *selection);
void tt_export_timeline_release(struct tt_export_timeline *timeline);

enum tt_flow_style {
    TT_FLOWS_ON_EVENTS,   /* an event on any track may carry points, whose ids can be used again */
    TT_FLOWS_STAND_ALONE, /* each point is an event of its own, on a thread */
};

struct tt_export_visitor {
    void (*track)(void *context);
    void (*event)(void *context, const struct tt_export_event *event);
    void (*end)(void *context, const struct tt_export_event *slice); /* after its children */
    bool writes_samples; /* that were recorded beside events, unless filters choose frames */
    enum tt_flow_style flow_style;
};

/* Visits the tracks that have selected events. False when memory runs out. */
bool tt_export_timeline_visit(struct tt_export_timeline *timeline,
                              const struct tt_export_visitor *visitor, void *context);

/* Two steps of a visit. The first fills `points`, and the second the events of `track`. */
bool tt_export_plan_flows(struct tt_export_timeline *timeline,
                          const struct tt_export_visitor *visitor);
bool tt_export_collect_track(struct tt_export_timeline *timeline,
                             const struct tt_export_visitor *visitor);

/* An event's arguments. Those of a sampled function say where it is defined. */
uint32_t tt_export_args(struct tt_export_timeline *timeline, const struct tt_export_event *event);

/* The first point from `flow` on, in an event's list, that is written; or 0. */
uint32_t tt_export_flow(const struct tt_export_timeline *timeline, uint32_t flow);

/* Empty for a nameless event, but "(anonymous)" for a nameless function. */
struct tt_str tt_export_name(const struct tt_trace *trace, uint32_t frame);

/* False when memory runs out. */
bool tt_write_trace_events(struct tt_output *out, struct tt_export_timeline *timeline);
bool tt_write_perfetto(struct tt_output *out, struct tt_export_timeline *timeline);

#endif
