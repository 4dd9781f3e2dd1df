/* The parts of V8's CPU profiles, and the ids of their samples, which come in annotations. */
#include "read/perfetto/track_events.h"

void pf_collect_profile_part(struct pf_reader *reader, const struct pf_event *event)
{
    const struct tt_trace *trace = reader->trace;
    uint32_t thread = pf_track_info(reader, event->track)->thread;
    struct tt_v8_event source_event = {
        .part = tt_v8_part_of(tt_frame_name(trace, event->frame)),
        .ts = event->time.ns,
        .process = thread ? trace->threads.items[thread].process
                          : trace->tracks.items[event->track].process,
        .track = event->track,
        .id = event->legacy.has_id ? event->legacy.id : event->track,
    };
    if (source_event.part == TT_V8_NO_PART) {
        tt_note(&reader->trace->warnings, TT_NOTE_NOT_READ, 1);
        return;
    }
    if (event->time.pending_clock)
        reader->early_profile = event->time;
    struct tt_str json = {0};
    struct tt_wire wire = tt_wire_of(event->message.annotations);
    for (struct tt_annotation annotation;
         pf_next_annotation(&wire, EVENT_DEBUG_ANNOTATIONS, &annotation);)
        if (annotation.value.tag == ANNOTATION_LEGACY_JSON_VALUE)
            json = tt_field_bytes(&annotation.value);
    tt_v8_collect(&reader->profiles, &source_event, json);
}

static uint64_t find_sample_id(const struct pf_reader *reader, const struct pf_sequence *sequence,
                               struct tt_str message, uint64_t tag)
{
    uint64_t id = 0;
    struct tt_wire wire = tt_wire_of(message);
    for (struct tt_annotation annotation; !id && pf_next_annotation(&wire, tag, &annotation);) {
        const struct tt_field *value = &annotation.value;
        bool is_integer = value->tag == ANNOTATION_UINT_VALUE || value->tag == ANNOTATION_INT_VALUE;
        if (is_integer &&
            tt_str_is(pf_annotation_name(reader, sequence, &annotation), TT_V8_SAMPLE_ID))
            id = value->value;
        else if (value->tag == ANNOTATION_LEGACY_JSON_VALUE)
            id = tt_v8_sample_id_in_json(tt_field_bytes(value));
        else if (value->tag == ANNOTATION_DICT_ENTRIES && tag == EVENT_DEBUG_ANNOTATIONS)
            id = find_sample_id(reader, sequence, annotation.bytes, ANNOTATION_DICT_ENTRIES);
    }
    return id;
}

void pf_collect_sample_id(struct pf_reader *reader, const struct pf_sequence *sequence,
                          uint32_t track, int64_t ts, struct tt_str fields)
{
    if (reader->trace->tracks.items[track].type == TT_TRACK_THREAD ||
        pf_track_info(reader, track)->thread)
        tt_v8_collect_sample_id(&reader->profiles, track, ts,
                                find_sample_id(reader, sequence, fields, EVENT_DEBUG_ANNOTATIONS));
}
