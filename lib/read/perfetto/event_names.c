/* What events and tracks are called. */
#include <inttypes.h>

#include "perfetto.pb-c.h"
#include "read/perfetto/track_events.h"

struct pf_namesake {
    uint32_t frame, stand_in;
};

static uint32_t join_categories(struct pf_reader *reader, uint32_t first, uint32_t second)
{
    if (!first || !second)
        return first ? first : second;
    struct tt_trace *trace = reader->trace;
    struct tt_key key = {first, second, 0};
    uint32_t joined = tt_map_get(&reader->joined_categories, key);
    if (!joined) {
        joined = tt_trace_intern_format(trace, TT_NAME_PART "," TT_NAME_PART,
                                        tt_trace_text(trace, first).ptr,
                                        tt_trace_text(trace, second).ptr);
        tt_trace_allocated(trace, tt_map_put(&reader->joined_categories, key, joined));
    }
    return joined;
}

void pf_warn_undefined(struct pf_reader *reader, const struct pf_sequence *sequence)
{
    if (!sequence->recovery.salvaged) /* or else the gap explains it */
        tt_warn(&reader->trace->warnings, TT_WARN_UNDEFINED_IDS, 1, "%s: byte %" PRId64,
                reader->builder->path, reader->offset);
}

/* Clears `all_known` if an id is not defined yet. */
static uint32_t decode_categories(struct pf_reader *reader, const struct pf_event *event,
                                  bool *all_known)
{
    enum { MOST_CATEGORIES = 16 }; /* each one makes a longer string */
    uint32_t joined = 0, category, count = 0;
    struct tt_wire_list iids = tt_wire_list_of(event->message.bytes, EVENT_CATEGORY_IIDS);
    for (uint64_t iid; count < MOST_CATEGORIES && tt_wire_list_next(&iids, &iid); count++) {
        *all_known &= pf_lookup(event->sequence, PF_CATEGORIES, iid, &category) || !iid;
        joined = join_categories(reader, joined, category);
    }
    struct tt_wire wire = tt_wire_of(event->message.bytes);
    for (struct tt_field field = {0};
         count < MOST_CATEGORIES && tt_wire_find(&wire, EVENT_CATEGORIES, &field); count++)
        joined =
            join_categories(reader, joined, tt_trace_intern(reader->trace, tt_field_bytes(&field)));
    return joined;
}

static uint32_t find_categories(struct pf_reader *reader, const struct pf_event *event)
{
    uint64_t iids = event->message.categories;
    struct pf_recent *recent = pf_recent_categories(event->sequence, iids);
    if (!iids || recent->key == iids)
        return iids ? recent->id : 0;
    bool all_known = true;
    uint32_t joined = decode_categories(reader, event, &all_known);
    if (!all_known)
        pf_warn_undefined(reader, event->sequence);
    else if (iids != TT_UNPACKED_CATEGORIES)
        *recent = (struct pf_recent){iids, joined};
    return joined;
}

/* The id keeps events apart until the name turns up, if it ever does. Ids are a sequence's own, and
 * have new meanings after each clear. */
static uint32_t stand_in_name(struct pf_reader *reader, struct pf_sequence *sequence, uint64_t iid)
{
    struct tt_trace *trace = reader->trace;
    if (!reader->first_nameless_sequence)
        reader->first_nameless_sequence = sequence->id;
    sequence->nameless_states += !sequence->state.stand_ins.puts;
    if (sequence->nameless_states > 1)
        return tt_trace_intern_format(
            trace, TT_LOST_NAME "%" PRIu64 " of sequence %" PRIu32 ", part %" PRIu32 ")", iid,
            sequence->id, sequence->nameless_states);
    if (reader->first_nameless_sequence == sequence->id)
        return tt_trace_intern_format(trace, TT_LOST_NAME "%" PRIu64 ")", iid);
    return tt_trace_intern_format(trace, TT_LOST_NAME "%" PRIu64 " of sequence %" PRIu32 ")", iid,
                                  sequence->id);
}

/* A frame that will be called whatever `stand_in` is called in the end. */
static uint32_t in_category(struct pf_reader *reader, uint32_t stand_in, uint32_t category)
{
    struct tt_trace *trace = reader->trace;
    if (trace->frames.items[stand_in].category == category)
        return stand_in;
    struct tt_key key = {stand_in, category, 0};
    uint32_t frame = tt_map_get(&reader->namesake_frames, key);
    if (!frame) {
        frame =
            tt_builder_private_frame(reader->builder, trace->frames.items[stand_in].name, category);
        tt_trace_allocated(trace,
                           frame && tt_map_put(&reader->namesake_frames, key, frame) &&
                               TT_PUSH(&reader->namesakes, (struct pf_namesake){frame, stand_in}));
    }
    return frame;
}

static uint32_t await_name(struct pf_reader *reader, struct pf_sequence *sequence, uint64_t iid,
                           uint32_t category)
{
    struct tt_trace *trace = reader->trace;
    struct pf_incremental *state = &sequence->state;
    uint32_t frame = tt_id_map_get(&state->stand_ins, iid);
    if (!frame) {
        frame = tt_builder_private_frame(reader->builder, stand_in_name(reader, sequence, iid),
                                         category);
        tt_trace_allocated(trace, frame && tt_id_map_put(&state->stand_ins, iid, frame));
        tt_warn(&trace->warnings, TT_WARN_NAMES_LOST, 1, "%s", reader->builder->path);
    }
    if (!sequence->recovery.salvaged)
        return in_category(reader, frame, category);
    if (frame && !tt_id_map_get(&state->awaited_names, iid))
        tt_trace_allocated(trace, tt_id_map_put(&state->awaited_names, iid, frame));
    return frame;
}

uint32_t pf_event_frame(struct pf_reader *reader, const struct pf_event *event, bool is_end)
{
    uint64_t iid = event->message.name_iid ? event->message.name_iid : event->legacy.name_iid;
    if (!iid && !event->message.name.len && !event->message.categories)
        return 0;
    uint32_t category = find_categories(reader, event), name;
    if (!iid)
        name = tt_trace_intern(reader->trace, event->message.name);
    else if (!pf_lookup(event->sequence, PF_NAMES, iid, &name) && !is_end)
        return await_name(reader, event->sequence, iid, category);
    return tt_builder_event_frame(reader->builder, name, category);
}

static void add_translations(struct pf_reader *reader, struct tt_id_map *table,
                             const Pf__NameTranslations *names)
{
    for (size_t i = 0; names && i < names->n_raw_to_deobfuscated_name; i++) {
        uint32_t raw =
            tt_trace_intern(reader->trace, pf_text(names->raw_to_deobfuscated_name[i]->key));
        uint32_t real =
            tt_trace_intern(reader->trace, pf_text(names->raw_to_deobfuscated_name[i]->value));
        if (raw && real)
            tt_trace_allocated(reader->trace, tt_id_map_put(table, raw, real));
    }
}

void pf_handle_translations(struct pf_reader *reader, struct tt_str bytes)
{
    const Pf__TranslationTable *table =
        pf_unpack(reader, &pf__translation_table__descriptor, bytes);
    if (table) {
        add_translations(reader, &reader->slice_translations, table->slice_name);
        add_translations(reader, &reader->track_translations, table->process_track_name);
    }
}

/* An event's frame may be shared with other files, so the event gets another. */
static void translate_events(struct pf_reader *reader, tt_events *events)
{
    for (size_t i = 0; i < events->count; i++) {
        struct tt_frame frame = reader->trace->frames.items[events->items[i].frame];
        uint32_t real = tt_id_map_get(&reader->slice_translations, frame.name);
        if (real)
            events->items[i].frame = tt_builder_event_frame(reader->builder, real, frame.category);
    }
}

/* A counter's values go by the name of their track. */
static void name_values(struct pf_reader *reader, struct tt_track *track)
{
    bool has_others = false;
    for (size_t i = 0; i < track->events.count; i++) {
        struct tt_event *event = &track->events.items[i];
        has_others |= event->type != TT_COUNTER;
        if (event->type == TT_COUNTER)
            event->frame = tt_builder_event_frame(
                reader->builder, track->name, reader->trace->frames.items[event->frame].category);
    }
    if (!has_others)
        track->type = TT_TRACK_COUNTER;
}

static uint32_t earliest_name(const struct tt_trace *trace, const struct tt_track *track)
{
    uint32_t name = 0;
    int64_t ts = 0;
    for (size_t i = 0; i < track->events.count && (!name || track->state == TT_TRACK_UNSORTED);
         i++) {
        const struct tt_event *event = &track->events.items[i];
        if (trace->frames.items[event->frame].name && (!name || event->ts < ts)) {
            name = trace->frames.items[event->frame].name;
            ts = event->ts;
        }
    }
    return name;
}

static void finish_track(struct pf_reader *reader, uint32_t id)
{
    const struct pf_track *info = pf_track_info(reader, id);
    struct tt_track *track = &reader->trace->tracks.items[id];
    uint32_t real = tt_id_map_get(&reader->track_translations, track->name);
    track->name = real ? real : track->name;
    if (reader->slice_translations.puts)
        translate_events(reader, &track->events);
    if (info->thread || track->type == TT_TRACK_THREAD)
        return;
    if (!track->name)
        track->name = earliest_name(reader->trace, track);
    if (info->has_values)
        name_values(reader, track);
}

void pf_finish_names(struct pf_reader *reader)
{
    struct tt_frame *frames = reader->trace->frames.items;
    for (size_t i = 0; i < reader->namesakes.count; i++)
        frames[reader->namesakes.items[i].frame].name =
            frames[reader->namesakes.items[i].stand_in].name;
    for (uint32_t id = reader->builder->file.first_track; id < reader->trace->tracks.count; id++)
        finish_track(reader, id);
}
