/* Track events, typed and legacy: what each is called, which track it belongs on, and what it
 * becomes. */
#ifndef TT_READ_PERFETTO_TRACK_EVENTS_H
#define TT_READ_PERFETTO_TRACK_EVENTS_H

#include "read/perfetto/timestamps.h"
#include "read/perfetto/tracks.h"

/* One track event on its way to the builder. */
struct pf_event {
    struct pf_sequence *sequence;
    struct tt_track_event message;
    struct tt_legacy_event legacy;
    struct pf_time time;
    uint32_t track, frame;
};

void pf_handle_track_event(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes, struct pf_time time);

/* event_names.c */

uint32_t pf_event_frame(struct pf_reader *reader, const struct pf_event *event, bool is_end);
void pf_handle_translations(struct pf_reader *reader, struct tt_str bytes);
void pf_finish_names(struct pf_reader *reader);

/* Counts a use of an interned id that a later definition would not repair. */
void pf_warn_undefined(struct pf_reader *reader, const struct pf_sequence *sequence);

/* counters.c */

void pf_add_counter(struct pf_reader *reader, const struct pf_event *event, uint32_t track,
                    double value);
void pf_add_legacy_counters(struct pf_reader *reader, const struct pf_event *event,
                            uint32_t thread);

/* Adds the values that are attached to an event. Returns its thread's CPU time, or TT_NONE. */
int64_t pf_read_attached_counters(struct pf_reader *reader, const struct pf_event *event);

/* Scales and sums the values that were read before their descriptors. */
void pf_finish_counters(struct pf_reader *reader);

/* annotations.c */

/* Each returns a list of arguments: the annotations alone, and those with the typed fields. */
uint32_t pf_event_annotations(struct pf_reader *reader, const struct pf_event *event);
uint32_t pf_event_args(struct pf_reader *reader, const struct pf_event *event);

/* The second of those, for the fields of an event that has no typed ones. */
uint32_t pf_plain_event_args(struct pf_reader *reader, const struct pf_sequence *sequence,
                             struct tt_str fields);

/* Reads the next annotation from a message, which `tag` says is an event or a dictionary. */
bool pf_next_annotation(struct tt_wire *wire, uint64_t tag, struct tt_annotation *annotation);
struct tt_str pf_annotation_name(const struct pf_reader *reader, const struct pf_sequence *sequence,
                                 const struct tt_annotation *annotation);

/* v8_profiles.c */

void pf_collect_profile_part(struct pf_reader *reader, const struct pf_event *event);

/* `fields` are those of a begin, a whole slice or an instant, and include its annotations. */
void pf_collect_sample_id(struct pf_reader *reader, const struct pf_sequence *sequence,
                          uint32_t track, int64_t ts, struct tt_str fields);

#endif
