/* How events were written, and how their bytes arrive, must make no difference. */
#include <inttypes.h>

#include "read/reader.h"
#include "runtime/event_args.h"
#include "runtime/roles.h"
#include "testing/synthetic.h"
#include "testing/traces.h"

/* With none, readers take their fast paths. */
static const struct tt_needs each_need[] = {
    {0},
    {.args = true},
    {.cpu_time = true},
    {.requests = true, .findings = true},
    {.args = true, .flows = true, .cpu_time = true, .lines = true},
};

static struct tt_trace *load(const char *path, struct tt_needs needs)
{
    struct tt_error err = {0};
    struct tt_paths paths = {0};
    ck_assert(tt_paths_add(&paths, path, &err));
    struct tt_trace *trace = tt_load(&paths, &(struct tt_load_options){.needs = needs}, &err);
    ck_assert_msg(trace, "%s", err.message);
    tt_paths_release(&paths);
    return trace;
}

/* As load(), in blocks of `chunk` bytes, and without what lib/runtime adds. */
static struct tt_trace *read_in_chunks(const char *path, struct tt_needs needs, size_t chunk)
{
    struct tt_error err = {0};
    struct tt_input in;
    struct tt_builder builder = {
        .trace = tt_trace_new(), .needs = needs, .salvage = true, .keeps = tt_role_keeps};
    const struct tt_reader *reader =
        tt_input_open(&in, path, NULL, &err) ? tt_reader_detect(&in) : NULL;
    tt_builder_begin_file(&builder, path);
    bool ok = reader && tt_read_ahead(&in, (struct tt_ahead_options){1, chunk}, reader->preparse) &&
              tt_input_need(&in, 1) && reader->read(&builder, &in);
    tt_builder_end_file(&builder);
    ck_assert_msg(ok && tt_builder_finish(&builder), "%s in chunks of %zu: %s", path, chunk,
                  err.message);
    struct tt_trace *trace = builder.trace;
    tt_builder_release(&builder);
    tt_input_close(&in);
    return trace;
}

static const tt_events *events_of(const struct tt_trace *trace, size_t thread)
{
    for (size_t id = 1; id < trace->threads.count; id++) {
        const struct tt_thread *record = &trace->threads.items[id];
        if (record->tid == (int64_t)thread + 1 &&
            trace->processes.items[record->process].pid == TT_SYNTHETIC_PID)
            return &trace->tracks.items[record->track].events;
    }
    return &trace->tracks.items[0].events;
}

/* What is wrong with the event, or NULL. */
static const char *compare(struct tt_trace *trace, const struct tt_event *event,
                           const struct tt_synthetic_mark *mark, struct tt_needs needs)
{
    const struct tt_frame *frame = &trace->frames.items[event->frame];
    bool is_slice = mark->type == TT_BEGIN;
    if (event->type != (is_slice ? TT_SLICE : TT_INSTANT) || event->unfinished)
        return "type";
    if (event->ts != mark->ts || tt_event_end(event) != mark->ts + mark->dur)
        return "time";
    if (event->depth != mark->depth)
        return "depth";
    if (frame->name != tt_trace_intern(trace, tt_synthetic_text(mark->name)) ||
        frame->category != tt_trace_intern(trace, tt_synthetic_text(mark->category)))
        return "name or category";
    if (needs.cpu_time && is_slice && trace->details.items[event->detail].cpu_dur != mark->cpu_dur)
        return "CPU time";
    if (!needs.args || !mark->has_args)
        return needs.args && tt_event_args(trace, event) ? "empty list of arguments" : NULL;
    uint32_t text = tt_trace_intern(trace, tt_synthetic_text(mark->text));
    return tt_event_number(trace, event, "number", 0) != mark->number ||
                   tt_event_string(trace, event, "inner.text") != text
               ? "arguments"
               : NULL;
}

/* Frees the trace. */
static void assert_shows(struct tt_trace *trace, const struct tt_synthetic *synthetic,
                         struct tt_needs needs, const char *context)
{
    size_t seen[TT_SYNTHETIC_THREADS] = {0};
    for (const struct tt_synthetic_mark *mark = synthetic->marks;
         mark < synthetic->marks + synthetic->count; mark++) {
        if (mark->type == TT_END)
            continue;
        const tt_events *events = events_of(trace, mark->thread);
        size_t i = seen[mark->thread]++;
        const char *fault =
            i < events->count ? compare(trace, &events->items[i], mark, needs) : "count";
        if (fault)
            ck_abort_msg("%s: the wrong %s at %" PRId64, context, fault, mark->ts);
    }
    for (size_t thread = 0; thread < TT_SYNTHETIC_THREADS; thread++)
        ck_assert_msg(events_of(trace, thread)->count == seen[thread], "%s: more events", context);
    ck_assert_msg(!tt_warnings_show_damage(&trace->warnings), "%s: %s", context,
                  tt_test_warnings(trace));
    tt_trace_free(trace);
}

/* A `chunk` of 0 is the usual window. */
static void check_synthetic(uint64_t seed, size_t chunk)
{
    struct tt_synthetic synthetic;
    tt_synthetic_init(&synthetic, seed);
    for (enum tt_dialect dialect = 0; dialect < TT_DIALECTS; dialect++) {
        const char *path = tt_test_write("synthetic", tt_synthetic_file(&synthetic, dialect));
        for (size_t i = 0; i < TT_COUNT(each_need); i++) {
            struct tt_needs needs = each_need[i];
            struct tt_trace *trace = chunk ? read_in_chunks(path, needs, chunk) : load(path, needs);
            needs.cpu_time &= dialect != TT_AS_WORKERD_PERFETTO;
            assert_shows(trace, &synthetic, needs,
                         tt_test_format("seed %" PRIu64 ", dialect %d, needs %zu, chunks of %zu",
                                        seed, dialect, i, chunk));
        }
    }
}

START_TEST(json_and_protobuf_give_the_events_that_were_written)
{
    for (uint64_t seed = 0; seed < 18; seed++)
        check_synthetic(seed, 0);
}
END_TEST

START_TEST(they_do_so_in_chunks_of_any_size)
{
    for (size_t chunk = 1; chunk < 5000; chunk += 1 + chunk / 2)
        check_synthetic(100 + chunk, chunk);
}
END_TEST

/* Frees the trace. */
static const char *digest(struct tt_trace *trace)
{
    const char *text = tt_test_format("%s\n%s\n%s\n%zu arguments, %zu flows", tt_test_events(trace),
                                      tt_test_samples(trace), tt_test_warnings(trace),
                                      trace->args.count, trace->flows.count);
    tt_trace_free(trace);
    return text;
}

START_TEST(files_of_every_format_read_alike_in_chunks_of_any_size)
{
    static const char *const paths[] = {
        "testdata/workerd.perfetto",
        "testdata/chrome.pftrace.gz",
        "testdata/chrome.json.gz",
        "testdata/node-trace-events.json.gz",
        "testdata/node-names.cpuprofile",
        "testdata/small.json",
        "testdata/fuzz/heapprofile/two-functions.heapprofile",
        "testdata/fuzz/tick-log/moves.log",
        "testdata/fuzz/perf/clock.txt",
        "testdata/fuzz/folded/mixed.txt",
        "testdata/fuzz/pprof/converted.pb",
        "testdata/fuzz/otlp/shop.json",
        "testdata/fuzz/otlp-protobuf/workerd.pb",
    };
    static const size_t chunks[] = {1, 97, 1021};
    for (size_t i = 0; i < 2 * TT_COUNT(paths); i++) {
        const char *path = paths[i / 2];
        struct tt_needs needs = each_need[i % 2 ? TT_COUNT(each_need) - 1 : 0];
        const char *whole = digest(read_in_chunks(path, needs, 8 << 20));
        for (size_t j = 0; j < TT_COUNT(chunks); j++)
            ck_assert_msg(strcmp(digest(read_in_chunks(path, needs, chunks[j])), whole) == 0,
                          "%s differs in chunks of %zu", path, chunks[j]);
    }
}
END_TEST

START_TEST(compression_may_start_again_at_any_byte)
{
    struct tt_synthetic synthetic;
    uint64_t seed = 1;
    for (enum tt_dialect dialect = 0; dialect < TT_DIALECTS; dialect++) {
        tt_synthetic_init(&synthetic, 200 + dialect);
        struct tt_str rest = tt_synthetic_file(&synthetic, dialect), gzip = tt_str_of(""),
                      zstd = gzip;
        while (rest.len) {
            struct tt_str piece = {rest.ptr, 1 + tt_test_random(&seed) % TT_MIN(rest.len, 4000)};
            gzip = tt_test_join(gzip, tt_test_gzip(piece));
            zstd = tt_test_join(zstd, tt_test_zstd(piece));
            rest = tt_str_after(rest, piece.len);
        }
        assert_shows(load(tt_test_write("gz", gzip), each_need[0]), &synthetic, each_need[0],
                     "gzip");
        assert_shows(load(tt_test_write("zst", zstd), each_need[1]), &synthetic, each_need[1],
                     "zstd");
    }
}
END_TEST

TT_RUN_TESTS(json_and_protobuf_give_the_events_that_were_written, they_do_so_in_chunks_of_any_size,
             files_of_every_format_read_alike_in_chunks_of_any_size,
             compression_may_start_again_at_any_byte)
