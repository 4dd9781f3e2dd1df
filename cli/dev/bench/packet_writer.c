#include "dev/bench/packet_writer.h"

#include "base/hash.h"
#include "base/number.h"
#include "dev/bench/protobuf_writer.h"
#include "read/perfetto/fields.h"

enum { BOOT_CLOCK = 6, OWN_CLOCK = 64, STATE_CLEARED = 1, STATE_NEEDED = 2 };

static uint64_t process_track(const struct sequence *seq)
{
    return tt_scramble(seq->pid);
}

static uint64_t thread_track(const struct sequence *seq)
{
    return process_track(seq) ^ seq->tid;
}

static uint64_t cpu_time_track(const struct sequence *seq)
{
    return ~thread_track(seq);
}

static int64_t unit_ns(const struct sequence *seq)
{
    return seq->as_chrome ? 1000 : 1;
}

/* Starts a packet, and the message in it that end_packet() closes. */
static size_t begin_packet(struct sequence *seq, int64_t ts, unsigned flags, unsigned tag)
{
    put_number(&seq->packet, PACKET_TIMESTAMP, (uint64_t)ts);
    put_number(&seq->packet, PACKET_SEQUENCE_FLAGS, flags);
    return open_message(&seq->packet, tag);
}

static void end_packet(struct sequence *seq, size_t mark)
{
    struct tt_output *out = &seq->packet;
    close_message(out, mark);
    if (seq->interned.buffer.count) {
        mark = open_message(out, PACKET_INTERNED_DATA);
        move_fields(out, &seq->interned);
        close_message(out, mark);
    }
    put_number(out, PACKET_TRUSTED_UID, 0);
    put_number(out, PACKET_TRUSTED_PACKET_SEQUENCE_ID, seq->tid);
    if (!seq->as_chrome)
        put_number(out, PACKET_TRUSTED_PID, 0);
    put_varint(&seq->gen->out, TRACE_PACKET);
    put_varint(&seq->gen->out, out->buffer.count);
    move_fields(&seq->gen->out, out);
}

static size_t begin_track(struct sequence *seq, uint64_t track, uint64_t parent)
{
    size_t mark = begin_packet(seq, 0, STATE_NEEDED, PACKET_TRACK_DESCRIPTOR);
    put_number(&seq->packet, NUMBER_AT(1), track);
    if (parent)
        put_number(&seq->packet, NUMBER_AT(5), parent);
    return mark;
}

void sequence_track(struct sequence *seq, uint64_t track, uint64_t parent, const char *name)
{
    size_t mark = begin_track(seq, track, parent ? parent : process_track(seq));
    put_bytes(&seq->packet, BYTES_AT(2), tt_str_of(name));
    end_packet(seq, mark);
}

static void describe_thread(struct sequence *seq)
{
    struct tt_output *out = &seq->packet;
    size_t track = begin_track(seq, thread_track(seq), process_track(seq));
    size_t thread = open_message(out, BYTES_AT(4));
    put_number(out, NUMBER_AT(1), seq->pid);
    put_number(out, NUMBER_AT(2), seq->tid);
    put_bytes(out, BYTES_AT(5), tt_str_of(seq->thread_name));
    close_message(out, thread);
    end_packet(seq, track);

    track = begin_track(seq, process_track(seq), 0);
    size_t process = open_message(out, BYTES_AT(3));
    put_number(out, NUMBER_AT(1), seq->pid);
    close_message(out, process);
    end_packet(seq, track);
}

static void describe_cpu_time(struct sequence *seq)
{
    struct tt_output *out = &seq->packet;
    size_t track = begin_track(seq, cpu_time_track(seq), thread_track(seq));
    size_t counter = open_message(out, BYTES_AT(8));
    put_number(out, NUMBER_AT(1), 1);                      /* type: thread time */
    put_number(out, NUMBER_AT(4), (uint64_t)unit_ns(seq)); /* unit_multiplier */
    put_number(out, NUMBER_AT(5), true);                   /* is_incremental */
    close_message(out, counter);
    end_packet(seq, track);
}

static void put_clock(struct tt_output *out, unsigned clock, int64_t ts, int64_t unit)
{
    size_t mark = open_message(out, BYTES_AT(1));
    put_number(out, NUMBER_AT(1), clock);
    put_number(out, NUMBER_AT(2), (uint64_t)(ts / unit));
    put_number(out, NUMBER_AT(3), clock == OWN_CLOCK); /* is_incremental */
    put_number(out, NUMBER_AT(4), (uint64_t)unit);
    close_message(out, mark);
}

static void forget_interned(struct sequence *seq)
{
    for (size_t i = 0; i < INTERNED_KINDS; i++)
        tt_pool_release(&seq->pools[i]);
}

void sequence_start(struct sequence *seq, int64_t ts)
{
    struct tt_output *out = &seq->packet;
    out->descriptor = seq->interned.descriptor = seq->args.descriptor = TT_TO_MEMORY;
    forget_interned(seq);
    seq->now = ts;

    size_t defaults = begin_packet(seq, 0, STATE_CLEARED, PACKET_TRACE_PACKET_DEFAULTS);
    put_number(out, PACKET_TIMESTAMP_CLOCK_ID, OWN_CLOCK);
    size_t of_events = open_message(out, PACKET_TRACK_EVENT);
    put_number(out, EVENT_TRACK_UUID, thread_track(seq));
    if (seq->as_chrome)
        put_number(out, EVENT_EXTRA_COUNTER_TRACK_UUIDS, cpu_time_track(seq));
    close_message(out, of_events);
    close_message(out, defaults);
    size_t snapshot = open_message(out, PACKET_CLOCK_SNAPSHOT);
    put_clock(out, BOOT_CLOCK, ts, 1);
    put_clock(out, OWN_CLOCK, ts, unit_ns(seq));
    end_packet(seq, snapshot);

    describe_thread(seq);
    if (seq->as_chrome)
        describe_cpu_time(seq);
}

static uint32_t intern(struct sequence *seq, enum interned kind, struct tt_str text)
{
    uint32_t id = tt_pool_find(&seq->pools[kind], text);
    if (id)
        return id;
    need_memory(tt_pool_intern(&seq->pools[kind], text, &id));
    size_t mark = open_message(&seq->interned, BYTES_AT(kind + 1));
    put_number(&seq->interned, NUMBER_AT(1), id);
    put_bytes(&seq->interned, BYTES_AT(2), text);
    close_message(&seq->interned, mark);
    return id;
}

/* These parse a template's JSON at `*at`. It has no spaces and no escapes. */
static struct tt_str intern_string(const char **at)
{
    struct tt_str text = {*at + 1, strcspn(*at + 1, "\"")};
    *at += text.len + 2;
    return text;
}

static void put_members(struct sequence *seq, unsigned tag, const char **at);

static void put_value(struct sequence *seq, const char **at)
{
    if (**at == '{' || **at == '[') {
        put_members(seq, **at == '{' ? ANNOTATION_DICT_ENTRIES : ANNOTATION_ARRAY_VALUES, at);
    } else if (**at == '"') {
        put_bytes(&seq->packet, ANNOTATION_STRING_VALUE, intern_string(at));
    } else {
        struct tt_str word = {*at, strcspn(*at, ",]}")};
        uint64_t number;
        if (tt_parse_unsigned(word, &number))
            put_number(&seq->packet, ANNOTATION_INT_VALUE, number);
        else
            put_number(&seq->packet, ANNOTATION_BOOL_VALUE, **at == 't');
        *at += word.len;
    }
}

static void put_members(struct sequence *seq, unsigned tag, const char **at)
{
    do {
        ++*at;
        size_t mark = open_message(&seq->packet, tag);
        if (tag == EVENT_DEBUG_ANNOTATIONS)
            put_number(&seq->packet, ANNOTATION_NAME_IID,
                       intern(seq, ARG_NAMES, intern_string(at)));
        else if (tag == ANNOTATION_DICT_ENTRIES)
            put_bytes(&seq->packet, ANNOTATION_NAME, intern_string(at));
        *at += **at == ':';
        put_value(seq, at);
        close_message(&seq->packet, mark);
    } while (**at == ',');
    ++*at;
}

static void put_args(struct sequence *seq, const char *template)
{
    seq->args.buffer.count = 0;
    write_template(seq->gen, &seq->args, template);
    tt_write_char(&seq->args, '\0');
    need_memory(!seq->args.failure);
    const char *at = seq->args.buffer.items;
    put_members(seq, EVENT_DEBUG_ANNOTATIONS, &at);
}

static void put_profile(struct sequence *seq, const char *json)
{
    struct tt_output *out = &seq->packet;
    size_t mark = open_message(out, EVENT_DEBUG_ANNOTATIONS);
    put_number(out, ANNOTATION_NAME_IID, intern(seq, ARG_NAMES, tt_str_of("data")));
    put_bytes(out, ANNOTATION_LEGACY_JSON_VALUE, tt_str_of(json));
    close_message(out, mark);
    mark = open_message(out, EVENT_LEGACY_EVENT);
    put_number(out, LEGACY_PHASE, 'P');
    put_number(out, LEGACY_UNSCOPED_ID, 1);
    close_message(out, mark);
}

static void put_names(struct sequence *seq, const struct track_event *event)
{
    struct tt_str rest = tt_str_of(event->categories), category, name = tt_str_of(event->name);
    while (tt_str_split(&rest, ',', &category))
        put_number(&seq->packet, EVENT_CATEGORY_IIDS, intern(seq, CATEGORIES, category));
    if (event->names_inline)
        put_bytes(&seq->packet, EVENT_NAME, name);
    else
        put_number(&seq->packet, EVENT_NAME_IID, intern(seq, NAMES, name));
}

static size_t begin_event(struct sequence *seq, const struct track_event *event)
{
    if (event->is_absolute) {
        put_number(&seq->packet, PACKET_TIMESTAMP, (uint64_t)event->ts);
        put_number(&seq->packet, PACKET_TIMESTAMP_CLOCK_ID, BOOT_CLOCK);
        put_number(&seq->packet, PACKET_SEQUENCE_FLAGS, STATE_NEEDED);
        return open_message(&seq->packet, PACKET_TRACK_EVENT);
    }
    int64_t passed = (event->ts - seq->now) / unit_ns(seq);
    seq->now = event->ts;
    return begin_packet(seq, passed, STATE_NEEDED, PACKET_TRACK_EVENT);
}

void sequence_event(struct sequence *seq, const struct track_event *event)
{
    struct tt_output *out = &seq->packet;
    int64_t before = seq->now;
    size_t mark = begin_event(seq, event);
    if (!event->profile) {
        put_number(out, EVENT_TYPE, event->type);
        seq->gen->slices += event->type == BEGIN;
        seq->gen->instants += event->type == INSTANT;
    }
    if (seq->as_chrome)
        put_number(out, EVENT_EXTRA_COUNTER_VALUES, (uint64_t)((seq->now - before) / unit_ns(seq)));
    if (event->name)
        put_names(seq, event);
    if (event->track)
        put_number(out, EVENT_TRACK_UUID, event->track);
    if (event->ended_flow)
        put_number(out, EVENT_TERMINATING_FLOW_IDS, event->ended_flow);
    if (event->args)
        put_args(seq, event->args);
    if (event->flow)
        put_number(out, EVENT_FLOW_IDS, event->flow);
    if (event->profile)
        put_profile(seq, event->profile);
    end_packet(seq, mark);
}

void sequence_release(struct sequence *seq)
{
    forget_interned(seq);
    tt_output_release(&seq->packet);
    tt_output_release(&seq->interned);
    tt_output_release(&seq->args);
}
