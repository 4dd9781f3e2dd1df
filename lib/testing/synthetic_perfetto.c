#include <inttypes.h>

#include "perfetto.pb-c.h"
#include "testing/protobuf.h"
#include "testing/synthetic.h"

enum table { CATEGORIES = 1, NAMES, KEYS }; /* their fields in InternedData */
enum { THREAD_UUIDS = 100, CPU_UUIDS = 200, SEQUENCE_IDS = 2 };

struct sequence {
    bool has_begun;
    int64_t ts, cpu_ts;
    bool is_interned[KEYS + 1][TT_SYNTHETIC_TEXTS];
};

struct writer {
    enum tt_dialect dialect;
    uint64_t seed;
    int64_t unit;
    struct sequence sequences[TT_SYNTHETIC_THREADS], *sequence;
    struct tt_str interned; /* for the packet at hand */
    struct tt_output out;
};

struct message {
    const ProtobufCMessageDescriptor *type;
    struct tt_str fields[10];
    size_t count;
};

#define ADD(message, ...)                    \
    ((message)->fields[(message)->count++] = \
         tt_test_protobuf((message)->type, tt_test_format(__VA_ARGS__)))

static void add_bytes(struct message *message, const char *name, struct tt_str bytes)
{
    uint32_t number = protobuf_c_message_descriptor_get_field_by_name(message->type, name)->id;
    message->fields[message->count++] = tt_test_field(number, bytes);
}

static struct tt_str finish(struct writer *writer, struct message *message)
{
    if (writer->dialect == TT_AS_ODD_PERFETTO)
        tt_synthetic_shuffle(message->fields, message->count, &writer->seed);
    struct tt_str bytes = tt_str_of("");
    for (size_t i = 0; i < message->count; i++)
        bytes = tt_test_join(bytes, message->fields[i]);
    return bytes;
}

static bool is_odd_here(struct writer *writer)
{
    return writer->dialect == TT_AS_ODD_PERFETTO && tt_test_random(&writer->seed) % 2;
}

/* Ids take one byte or two. */
static size_t intern(struct writer *writer, enum table table, size_t place, struct tt_str text)
{
    size_t iid = 1 + place * 9;
    bool *is_interned = &writer->sequence->is_interned[table][place];
    struct tt_str entry =
        tt_test_join(tt_test_protobuf(&pf__trace__descriptor, tt_test_format("1: %zu", iid)),
                     tt_test_field(2, text));
    if (!*is_interned)
        writer->interned = tt_test_join(writer->interned, tt_test_field(table, entry));
    *is_interned = true;
    return iid;
}

static struct tt_str args_of(struct writer *writer, const struct tt_synthetic_mark *mark)
{
    struct message number = {&pf__debug_annotation__descriptor}, inner = number, text = number;
    struct message event = {&pf__track_event__descriptor};
    ADD(&number, "name_iid: %zu", intern(writer, KEYS, 0, tt_str_of("number")));
    ADD(&number, "int_value: %" PRId64, mark->number);
    add_bytes(&event, "debug_annotations", finish(writer, &number));
    ADD(&text, "name: 'text'");
    add_bytes(&text, "string_value", tt_synthetic_text(mark->text));
    ADD(&inner, "name_iid: %zu", intern(writer, KEYS, 1, tt_str_of("inner")));
    add_bytes(&inner, "dict_entries", finish(writer, &text));
    add_bytes(&event, "debug_annotations", finish(writer, &inner));
    return tt_test_join(event.fields[0], event.fields[1]);
}

static void add_names(struct writer *writer, struct message *event,
                      const struct tt_synthetic_mark *mark)
{
    struct tt_str category = tt_synthetic_text(mark->category),
                  name = tt_synthetic_text(mark->name);
    if (is_odd_here(writer))
        add_bytes(event, "categories", category);
    else
        ADD(event, "category_iids: %zu", intern(writer, CATEGORIES, mark->category, category));
    /* The SDK interns only the names that it knows when it is compiled. */
    if (mark->name % 4 == 3 || is_odd_here(writer))
        add_bytes(event, "name", name);
    else
        ADD(event, "name_iid: %zu", intern(writer, NAMES, mark->name, name));
}

static struct tt_str event_of(struct writer *writer, const struct tt_synthetic_mark *mark)
{
    struct message event = {&pf__track_event__descriptor};
    ADD(&event, "type: %d", mark->type == TT_BEGIN ? 1 : mark->type == TT_END ? 2 : 3);
    if (writer->dialect != TT_AS_WORKERD_PERFETTO)
        ADD(&event, "extra_counter_values: %" PRId64,
            (mark->cpu_ts - writer->sequence->cpu_ts) / 1000);
    writer->sequence->cpu_ts = mark->cpu_ts;
    if (mark->type != TT_END)
        add_names(writer, &event, mark);
    if (mark->number % 8 == 0 || is_odd_here(writer))
        ADD(&event, "track_uuid: %zu", THREAD_UUIDS + mark->thread);
    if (mark->has_args)
        event.fields[event.count++] = args_of(writer, mark);
    return finish(writer, &event);
}

static void write_packet(struct writer *writer, size_t thread, struct message *packet)
{
    ADD(packet, "trusted_uid: 0");
    ADD(packet, "trusted_packet_sequence_id: %zu", SEQUENCE_IDS + thread);
    if (writer->dialect == TT_AS_WORKERD_PERFETTO)
        ADD(packet, "trusted_pid: 0");
    if (is_odd_here(writer))
        ADD(packet, "9999: 'unknown'");
    tt_write(&writer->out, tt_test_field(1, finish(writer, packet)));
}

/* The SDK starts a sequence afresh now and then, and forgets what it had interned. */
static void begin_sequence(struct writer *writer, size_t thread, int64_t ts)
{
    struct message defaults = {&pf__trace_packet__descriptor}, track = defaults, cpu = defaults;
    bool has_cpu = writer->dialect != TT_AS_WORKERD_PERFETTO;
    ADD(&defaults,
        "%s timestamp: 0 sequence_flags: 1 trace_packet_defaults { timestamp_clock_id: 64 "
        "track_event_defaults { track_uuid: %zu %s } } clock_snapshot { clocks { clock_id: 6 "
        "timestamp: %" PRId64 " } clocks { clock_id: 64 timestamp: %" PRId64
        " is_incremental: 1 unit_multiplier_ns: %" PRId64 " } }",
        writer->sequence->has_begun ? "" : "first_packet_on_sequence: 1", THREAD_UUIDS + thread,
        has_cpu ? tt_test_format("extra_counter_track_uuids: %zu", CPU_UUIDS + thread) : "", ts,
        ts / writer->unit, writer->unit);
    write_packet(writer, thread, &defaults);
    ADD(&track,
        "timestamp: 0 sequence_flags: 2 track_descriptor { uuid: %zu thread { pid: %d tid: %zu } }",
        THREAD_UUIDS + thread, TT_SYNTHETIC_PID, thread + 1);
    write_packet(writer, thread, &track);
    ADD(&cpu,
        "timestamp: 0 sequence_flags: 2 track_descriptor { uuid: %zu parent_uuid: %zu counter { "
        "type: 1 unit_multiplier: 1000 is_incremental: 1 } }",
        CPU_UUIDS + thread, THREAD_UUIDS + thread);
    if (has_cpu)
        write_packet(writer, thread, &cpu);
    *writer->sequence = (struct sequence){true, ts};
}

static void write_mark(struct writer *writer, const struct tt_synthetic_mark *mark)
{
    struct sequence *sequence = writer->sequence = &writer->sequences[mark->thread];
    if (!sequence->has_begun || tt_test_random(&writer->seed) % 128 == 0)
        begin_sequence(writer, mark->thread, mark->ts);
    struct message packet = {&pf__trace_packet__descriptor};
    /* The SDK gives a time that it was handed on the absolute clock. */
    if (tt_test_random(&writer->seed) % 16 == 0 || is_odd_here(writer)) {
        ADD(&packet, "timestamp: %" PRId64, mark->ts);
        ADD(&packet, "timestamp_clock_id: 6");
    } else {
        ADD(&packet, "timestamp: %" PRId64, (mark->ts - sequence->ts) / writer->unit);
        sequence->ts = mark->ts;
    }
    ADD(&packet, "sequence_flags: 2");
    writer->interned = tt_str_of("");
    add_bytes(&packet, "track_event", event_of(writer, mark));
    if (writer->interned.len)
        add_bytes(&packet, "interned_data", writer->interned);
    write_packet(writer, mark->thread, &packet);
}

struct tt_str tt_synthetic_perfetto(const struct tt_synthetic *synthetic, enum tt_dialect dialect)
{
    struct writer writer = {dialect, synthetic->seed,
                            dialect == TT_AS_CHROME_PERFETTO ? synthetic->tick : 1,
                            .out.descriptor = TT_TO_MEMORY};
    for (size_t i = 0; i < synthetic->count; i++)
        write_mark(&writer, &synthetic->marks[i]);
    return tt_test_keep(&writer.out);
}
