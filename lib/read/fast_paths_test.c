/* A fast path that stopped matching real recordings would still give the right results, only
 * slowly. So these tests mark each preparsed record, and count the marks that reach the trace. */
#include "read/json/json_events.h"
#include "read/perfetto/fast/plain_packet.h"
#include "read/reader.h"
#include "read/v8/preparse_profile.h"
#include "testing/traces.h"

#define MARK "(marked)"

/* The trace as the reader leaves it, before the builder sorts, pairs and nests it. */
static struct tt_trace *read_with(const char *path, tt_preparse_fn *marker)
{
    struct tt_error err = {0};
    struct tt_input in;
    struct tt_builder builder = {.trace = tt_trace_new(), .salvage = true};
    ck_assert(tt_input_open(&in, path, NULL, &err));
    const struct tt_reader *reader = tt_reader_detect(&in);
    ck_assert(reader && reader->preparse);
    tt_builder_begin_file(&builder, path);
    ck_assert(tt_read_ahead(&in, (struct tt_ahead_options){0}, marker) && tt_input_need(&in, 1) &&
              reader->read(&builder, &in));
    tt_builder_release(&builder);
    tt_input_close(&in);
    return builder.trace;
}

static uint32_t intern(struct tt_preparse_block *block, const char *text)
{
    uint32_t id;
    ck_assert(tt_block_intern(block, tt_str_of(text), &id));
    return id;
}

static void mark_packets(struct tt_preparse_block *block)
{
    struct pf_plain_packet *packet = (void *)block->record;
    uint32_t mark = intern(block, MARK);
    for (tt_perfetto_preparse(block); &packet->header < block->record; packet++) {
        if (packet->header.kind == TT_BEGIN || packet->header.kind == TT_INSTANT) {
            packet->name = mark;
            packet->traits |= PF_NAME_IS_INLINE;
        }
    }
}

static void mark_events(struct tt_preparse_block *block)
{
    struct tt_preparsed *record = block->record;
    uint32_t mark = intern(block, MARK);
    for (tt_json_preparse(block); record < block->record; record += record->words)
        if (record->kind == TT_JSON_PREPARSED_EVENT)
            ((struct tt_json_preparsed_event *)record)->event.name = mark;
}

/* Marks only the events that need no general parser even in the preparser. */
static void mark_plain_events(struct tt_preparse_block *block)
{
    struct tt_preparsed *record = block->record;
    uint32_t mark = intern(block, MARK);
    for (tt_json_preparse(block); record < block->record; record += record->words) {
        struct tt_json_event event;
        if (record->kind == TT_JSON_PREPARSED_EVENT &&
            tt_json_preparse_plain_event(block, block->bytes.ptr + record->at, &event))
            ((struct tt_json_preparsed_event *)record)->event.name = mark;
    }
}

static void mark_nodes(struct tt_preparse_block *block)
{
    struct tt_preparsed *record = block->record;
    uint32_t mark = intern(block, "{\"functionName\":\"" MARK "\"}");
    for (tt_json_preparse(block); record < block->record; record += record->words)
        if (record->kind == TT_V8_PREPARSED_NODE)
            ((struct tt_v8_plain_node *)record)->call_frame = mark;
}

enum { MARKED_NUMBER = 2 }; /* a node's id, and also microseconds */

static void mark_numbers(struct tt_preparse_block *block)
{
    struct tt_preparsed *record = block->record;
    for (tt_json_preparse(block); record < block->record; record += record->words) {
        struct tt_v8_numbers *numbers = (void *)record;
        for (size_t i = 0; record->kind == TT_V8_PREPARSED_NUMBERS && i < numbers->count; i++)
            numbers->values[i] = MARKED_NUMBER;
    }
}

static void assert_most(const char *path, size_t part, size_t whole)
{
    ck_assert_msg(part * 2 > whole, "%s: only %zu of %zu", path, part, whole);
}

static void assert_most_events_are_marked(const char *path, tt_preparse_fn *marker)
{
    struct tt_trace *trace = read_with(path, marker);
    size_t marked = 0, named = 0;
    for (size_t id = 1; id < trace->tracks.count; id++) {
        const tt_events *events = &trace->tracks.items[id].events;
        for (size_t i = 0; i < events->count; i++) {
            named += events->items[i].frame != 0;
            marked += tt_str_is(tt_frame_name(trace, events->items[i].frame), MARK);
        }
    }
    assert_most(path, marked, named);
    tt_trace_free(trace);
}

START_TEST(most_perfetto_events_are_preparsed)
{
    assert_most_events_are_marked("testdata/workerd.perfetto", mark_packets);
    assert_most_events_are_marked("testdata/chrome.pftrace.gz", mark_packets);
}
END_TEST

START_TEST(most_json_events_are_preparsed)
{
    assert_most_events_are_marked("testdata/chrome.json.gz", mark_plain_events);
    assert_most_events_are_marked("testdata/node-trace-events.json.gz", mark_events);
}
END_TEST

static const char profile[] = "testdata/node-names.cpuprofile";

START_TEST(most_profile_nodes_are_preparsed)
{
    struct tt_trace *trace = read_with(profile, mark_nodes);
    size_t marked = 0;
    for (size_t id = 1; id < trace->stacks.count; id++)
        marked += tt_str_is(tt_frame_name(trace, trace->stacks.items[id].frame), MARK);
    assert_most(profile, marked, trace->stacks.count - 1);
    tt_trace_free(trace);
}
END_TEST

START_TEST(most_profile_samples_are_preparsed)
{
    struct tt_trace *trace = read_with(profile, mark_numbers);
    const tt_samples *samples = &trace->threads.items[1].samples;
    size_t marked = 0;
    for (size_t i = 1; i < samples->count; i++)
        marked += samples->items[i].stack == samples->items[i - 1].stack &&
                  samples->items[i].ts - samples->items[i - 1].ts == INT64_C(1000) * MARKED_NUMBER;
    assert_most(profile, marked, samples->count);
    tt_trace_free(trace);
}
END_TEST

START_TEST(most_tracks_of_a_server_are_paired_as_they_are_read_and_fit_the_arena)
{
    const char *path = "testdata/workerd.perfetto";
    struct tt_trace *trace = read_with(path, tt_perfetto_preparse);
    size_t fast = 0, used = 0;
    for (size_t id = 1; id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        used += track->events.count > 0;
        fast += track->events.count && tt_track_is_paired(track) &&
                track->events.capacity <= TT_SHORT_TRACK;
    }
    assert_most(path, fast, used);
    tt_trace_free(trace);
}
END_TEST

static void check_texts_of_descriptors(struct tt_preparse_block *block)
{
    tt_perfetto_preparse(block);
    for (size_t i = 0; i < block->texts->strings.count; i++)
        ck_assert(!tt_str_matches(block->texts->strings.items[i], "* ctx *"));
}

/* A long trace has a context for each request, and too many texts would end preparsing. */
START_TEST(the_names_of_contexts_stay_out_of_the_preparsers_texts)
{
    struct tt_trace *trace = read_with("testdata/workerd.perfetto", check_texts_of_descriptors);
    size_t contexts = 0;
    for (size_t id = 1; id < trace->tracks.count; id++)
        contexts += tt_str_matches(tt_trace_text(trace, trace->tracks.items[id].name), "* ctx *");
    ck_assert_uint_gt(contexts, 0);
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(the_names_of_contexts_stay_out_of_the_preparsers_texts,
             most_perfetto_events_are_preparsed, most_json_events_are_preparsed,
             most_profile_nodes_are_preparsed, most_profile_samples_are_preparsed,
             most_tracks_of_a_server_are_paired_as_they_are_read_and_fit_the_arena)
