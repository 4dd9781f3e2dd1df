#include "export/export.h"

#include <inttypes.h>

#include "base/sort.h"
#include "model/args.h"
#include "pprof.pb-c.h"
#include "render/args_to_json.h"
#include "testing/reports.h"
#include "json/writer.h"

#define ZLIB_CONST
#include <zlib.h>

enum { RANDOM_TRACES = 150, DEEPEST = 5 };

static const enum tt_export_format timelines[] = {TT_EXPORT_JSON, TT_EXPORT_PERFETTO};

struct export
{
    struct tt_str bytes;
    const char *lost;
};

static struct export export_of(struct tt_trace *trace, struct tt_filters filters,
                               enum tt_export_format format)
{
    struct tt_error err = {0};
    struct tt_selection selection;
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_warning *warning = &trace->warnings.of[TT_WARN_NOT_CONVERTED];
    *warning = (struct tt_warning){0};
    ck_assert(tt_selection_init(&selection, trace, &filters, &err));
    ck_assert(tt_export(&out, &selection, format));
    tt_selection_release(&selection);
    return (struct export){tt_test_keep(&out), tt_test_format("%s", warning->detail)};
}

static struct export convert(struct tt_str bytes, struct tt_filters filters,
                             enum tt_export_format format)
{
    struct tt_trace *trace = tt_test_load(bytes);
    struct export export = export_of(trace, filters, format);
    tt_trace_free(trace);
    return export;
}

struct generator {
    struct tt_output out;
    uint64_t seed;
    int tid;
    bool is_async;
};

static int64_t below(struct generator *generator, int64_t limit)
{
    return (int64_t)(tt_test_random(&generator->seed) % (uint64_t)limit);
}

static void add_event(struct generator *generator, char phase, const char *name, int64_t ns)
{
    static const char *const args[] = {"{}", "{'n':-3,'x':0.25,'big':18446744073709551615}",
                                       "{'a':[1,[],{'b':null}],'o':{},'s':'\\u0000\\n','t':true}"};
    tt_write_format(&generator->out,
                    "{'ph':'%c','name':'%s','cat':'c,d','pid':7,'tid':%d,'id':%d,"
                    "'ts':%" PRId64 ".%03d,'args':%s},",
                    phase, name, generator->tid, generator->tid, ns / 1000, (int)(ns % 1000),
                    args[below(generator, TT_COUNT(args))]);
}

/* Steps are coarse, so that many events start or end together. Recurses at most DEEPEST deep. */
static int64_t add_slices(struct generator *generator, int64_t ns, int depth)
{
    static const char *const names[] = {"a", "b;c", "line\\nbreak", "\\u00e9\\\\", "d e"};
    for (int64_t left = below(generator, 4); left > 0 && depth < DEEPEST; left--) {
        const char *name = names[below(generator, TT_COUNT(names))];
        ns += 1001 * below(generator, 3);
        if (!below(generator, 5)) {
            add_event(generator, generator->is_async ? 'n' : 'I', name, ns);
            continue;
        }
        add_event(generator, generator->is_async ? 'b' : 'B', name, ns);
        ns = add_slices(generator, ns, depth + 1) + 1001 * below(generator, 3);
        add_event(generator, generator->is_async ? 'e' : 'E', name, ns);
    }
    return ns;
}

static struct tt_str random_trace(uint64_t seed)
{
    struct generator generator = {.out.descriptor = TT_TO_MEMORY, .seed = seed};
    tt_write_text(&generator.out, "[{'ph':'C','name':'heap','pid':7,'ts':0,'args':{'used':1.5}},");
    for (generator.tid = 1; generator.tid <= 4; generator.tid++) {
        generator.is_async = generator.tid > 2;
        int64_t ns = add_slices(&generator, 0, 0);
        if (below(&generator, 2)) {
            add_event(&generator, generator.is_async ? 'b' : 'B', "open", ns + 1);
            add_slices(&generator, ns + 1, 1);
        }
    }
    tt_write_text(&generator.out, "{'ph':'I','name':'last','pid':7,'tid':1,'ts':9000}]");
    return tt_test_json(tt_test_keep(&generator.out).ptr);
}

static int by_text(const void *a, const void *b, const void *context)
{
    (void)context;
    return tt_str_compare(*(const struct tt_str *)a, *(const struct tt_str *)b);
}

static struct tt_str describe(const struct tt_trace *trace, const struct tt_track *track,
                              const struct tt_event *event)
{
    struct tt_output line = {.descriptor = TT_TO_MEMORY};
    tt_write_format(
        &line, "%" PRId64 " %" PRId64 " %d %s %s %d %" PRId64 " %" PRId64 " %d %g ",
        trace->processes.items[track->process].pid, trace->threads.items[track->thread].tid,
        track->type, tt_frame_name(trace, event->frame).ptr,
        tt_trace_text(trace, trace->frames.items[event->frame].category).ptr, event->type,
        event->ts, tt_event_end(event), event->unfinished,
        event->type == TT_COUNTER ? event->value : (double)(event->dur ? event->depth : 0));
    struct tt_escape_cache strings = {trace, tt_write_json_string};
    tt_write_json_args(&line, &strings, tt_event_args(trace, event));
    tt_escape_cache_release(&strings);
    return tt_test_keep(&line);
}

static void assert_same_events(const struct tt_trace *first, const struct tt_trace *second)
{
    const struct tt_trace *traces[] = {first, second};
    TT_VECTOR(struct tt_str) lines[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        const struct tt_trace *trace = traces[side];
        bool ok = true;
        for (const struct tt_track *track = trace->tracks.items; track <= &TT_LAST(&trace->tracks);
             track++)
            for (size_t i = 0; i < track->events.count; i++)
                ok &= TT_PUSH(&lines[side], describe(trace, track, &track->events.items[i]));
        ck_assert(ok && tt_sort(lines[side].items, lines[side].count, sizeof(struct tt_str),
                                by_text, NULL));
    }
    ck_assert_uint_eq(lines[0].count, lines[1].count);
    for (size_t i = 0; i < TT_MIN(lines[0].count, lines[1].count); i++)
        ck_assert_str_eq(lines[0].items[i].ptr, lines[1].items[i].ptr);
    free(lines[0].items);
    free(lines[1].items);
}

/* Each name's self time, as `top` sums it. */
static void assert_same_self_times(struct tt_trace *first, struct tt_filters filters,
                                   struct tt_trace *second)
{
    struct tt_trace *traces[] = {first, second};
    const struct tt_filters choices[] = {filters, {.async = filters.async}};
    struct tt_pool names = {0};
    int64_t difference[16] = {0};
    for (size_t side = 0; side < 2; side++) {
        struct tt_error err = {0};
        struct tt_selection selection;
        struct tt_tree tree;
        ck_assert(tt_selection_init(&selection, traces[side], &choices[side], &err));
        ck_assert(tt_call_tree(&selection, (struct tt_tree_shape){0}, &tree));
        for (const struct tt_node *node = tree.nodes.items + 1; node <= &TT_LAST(&tree.nodes);
             node++) {
            uint32_t name;
            ck_assert(tt_pool_intern(&names, tt_frame_name(traces[side], node->frame), &name));
            difference[name] += side ? -node->self : node->self;
        }
        tt_tree_release(&tree);
        tt_selection_release(&selection);
    }
    for (size_t name = 0; name < TT_COUNT(difference); name++)
        ck_assert_int_eq(difference[name], 0);
    tt_pool_release(&names);
}

START_TEST(random_traces_come_back_the_same)
{
    for (uint64_t seed = 1; seed <= RANDOM_TRACES; seed++) {
        struct tt_trace *trace = tt_test_load(random_trace(seed));
        for (size_t i = 0; i < TT_COUNT(timelines); i++) {
            struct export export = export_of(trace, (struct tt_filters){0}, timelines[i]);
            struct tt_trace *back = tt_test_load(export.bytes);
            ck_assert_str_eq(export.lost, "");
            ck_assert_str_eq(tt_test_warnings(back), "");
            assert_same_events(trace, back);
            assert_same_self_times(trace, (struct tt_filters){0}, back);
            tt_trace_free(back);
        }
        tt_trace_free(trace);
    }
}
END_TEST

START_TEST(a_random_window_ranks_as_it_did_before_the_cut)
{
    for (uint64_t seed = 1; seed <= RANDOM_TRACES; seed++) {
        struct tt_trace *trace = tt_test_load(random_trace(seed));
        int64_t since = (int64_t)(seed % 7) * 1001;
        struct tt_filters filters = {.since = {TT_TIME_ON_CLOCK, since},
                                     .until = {TT_TIME_ON_CLOCK, since + 5005},
                                     .async = true};
        for (size_t i = 0; i < TT_COUNT(timelines); i++) {
            struct tt_trace *back = tt_test_load(export_of(trace, filters, timelines[i]).bytes);
            assert_same_self_times(trace, filters, back);
            tt_trace_free(back);
        }
        tt_trace_free(trace);
    }
}
END_TEST

#define PROFILE "main;f(x)@app.js@3@10 2|main 1|(idle) 4|main;f(x)@app.js@3@10 1|(program) 1"

START_TEST(samples_become_a_slice_for_each_call)
{
    for (size_t i = 0; i < TT_COUNT(timelines); i++) {
        struct tt_trace *trace = tt_test_load(tt_test_profile(PROFILE));
        struct export export = export_of(trace, (struct tt_filters){0}, timelines[i]);
        struct tt_trace *back = tt_test_load(export.bytes);
        ck_assert_str_eq(export.lost, "5 samples, joined into a slice for each call");
        ck_assert_str_eq(tt_test_call_tree(back, (struct tt_filters){0}),
                         tt_test_call_tree(trace, (struct tt_filters){0}));
        struct export again = export_of(back, (struct tt_filters){0}, TT_EXPORT_JSON);
        tt_assert_holds(again.bytes.ptr, "{\"url\":\"app.js\",\"line\":3,\"column\":10}");
        tt_trace_free(trace);
        tt_trace_free(back);
    }
}
END_TEST

static const char *folded_of(struct tt_str trace, struct tt_filters filters)
{
    return convert(trace, filters, TT_EXPORT_FOLDED).bytes.ptr;
}

START_TEST(a_browsers_samples_stay_samples_in_json)
{
    struct tt_str trace = tt_test_read("testdata/chrome.json.gz");
    struct tt_filters all = {.thread = "CrRendererMain"};
    struct export export = convert(trace, all, TT_EXPORT_JSON);
    ck_assert_str_eq(export.lost, "that 2 slices never ended");
    ck_assert(strstr(export.bytes.ptr, "\"ProfileChunk\""));
    ck_assert(strcmp(folded_of(export.bytes, all), folded_of(trace, all)) == 0);
}
END_TEST

static struct tt_str busy_trace(void)
{
    return tt_test_json(
        "[{'ph':'M','name':'thread_name','pid':1,'args':{'name':'main'}},"
        "{'ph':'X','name':'a;b\\n','pid':1,'ts':0,'dur':4e3,'tts':5,'tdur':2.5,'args':{'k':[1]}},"
        "{'ph':'s','name':'post','pid':1,'ts':1e3,'id':9},"
        "{'ph':'f','name':'post','pid':1,'ts':2e3,'id':9},"
        "{'ph':'b','name':'wait','pid':1,'ts':1e3,'id':1},"
        "{'ph':'e','name':'wait','pid':1,'ts':2e3,'id':1}]");
}

START_TEST(names_flows_and_cpu_time_survive)
{
    struct tt_str direct = convert(busy_trace(), (struct tt_filters){0}, TT_EXPORT_JSON).bytes;
    tt_assert_holds(direct.ptr, "\"args\":{\"name\":\"main\"}");
    tt_assert_holds(direct.ptr, "\"tts\":5,\"tdur\":2.500");
    tt_assert_holds(direct.ptr, "\"ts\":1000,\"id\":\"0x9\"");
    tt_assert_holds(direct.ptr, "{\"ph\":\"s\"");
    struct tt_str packed = convert(busy_trace(), (struct tt_filters){0}, TT_EXPORT_PERFETTO).bytes;
    const char *through = convert(packed, (struct tt_filters){0}, TT_EXPORT_JSON).bytes.ptr;
    tt_assert_holds(through, "\"args\":{\"name\":\"main\"}");
    tt_assert_holds(through, "\"tts\":5,\"tdur\":2.500");
    tt_assert_holds(through, "{\"ph\":\"f\",\"name\":\"post\"");
}
END_TEST

START_TEST(a_folded_name_stays_one_frame_on_one_line)
{
    struct export export = convert(busy_trace(), (struct tt_filters){0}, TT_EXPORT_FOLDED);
    tt_assert_text(export.bytes, "a:b\\n 4000000\n");
    ck_assert_str_eq(export.lost,
                     "the order and arguments of 1 slice; 1 async slice that --async would keep; "
                     "2 flow points; the semicolons in 1 frame, written as colons");
}
END_TEST

START_TEST(pprof_has_the_stacks_leaf_first)
{
    struct tt_str bytes =
        convert(tt_test_profile(PROFILE), (struct tt_filters){0}, TT_EXPORT_PPROF).bytes;
    uint8_t plain[1024];
    z_stream gzip = {.next_in = (const Bytef *)bytes.ptr,
                     .avail_in = (uInt)bytes.len,
                     .next_out = plain,
                     .avail_out = sizeof plain};
    ck_assert_int_eq(inflateInit2(&gzip, 15 + 16), Z_OK);
    ck_assert_int_eq(inflate(&gzip, Z_FINISH), Z_STREAM_END);
    Pprof__Profile *profile = pprof__profile__unpack(NULL, gzip.total_out, plain);
    inflateEnd(&gzip);
    ck_assert_uint_eq(profile->n_sample, 3);
    const Pprof__Sample *sample = profile->sample[2];
    ck_assert_uint_eq(sample->n_location_id, 2);
    ck_assert_int_eq(sample->value[0], 3);
    ck_assert_int_eq(sample->value[1], 3000000);
    const Pprof__Line *line = profile->location[sample->location_id[0] - 1]->line[0];
    ProtobufCBinaryData name =
        profile->string_table[profile->function[line->function_id - 1]->name];
    tt_assert_text(((struct tt_str){(const char *)name.data, name.len}), "f(x)");
    ck_assert_int_eq(line->line, 3);
    ck_assert_int_eq(line->column, 10);
    ck_assert_uint_eq(profile->string_table[0].len, 0);
    pprof__profile__free_unpacked(profile, NULL);
}
END_TEST

START_TEST(speedscope_has_a_profile_for_each_thread)
{
    struct tt_str trace = tt_test_json("[{'ph':'X','name':'a','pid':1,'tid':1,'ts':0,'dur':1},"
                                       "{'ph':'X','name':'a','pid':1,'tid':2,'ts':0,'dur':5},"
                                       "{'ph':'X','name':'b','pid':1,'tid':2,'ts':1,'dur':2}]");
    const char *text = convert(trace, (struct tt_filters){0}, TT_EXPORT_SPEEDSCOPE).bytes.ptr;
    tt_assert_holds(text, tt_test_json("'frames':[\n{'name':'a'},\n{'name':'b'}]").ptr);
    tt_assert_holds(text, tt_test_json("'name':'thread (1/2)','unit':'nanoseconds','samples':[\n"
                                       "[0],\n[0,1]],\n'weights':[3000,2000],'startValue':0,"
                                       "'endValue':5000}]}")
                              .ptr);
}
END_TEST

START_TEST(perfetto_moves_a_clock_that_starts_below_zero)
{
    struct tt_str trace = tt_test_json("[{'ph':'X','name':'a','pid':1,'ts':-2.5,'dur':4}]");
    tt_assert_holds(convert(trace, (struct tt_filters){0}, TT_EXPORT_JSON).bytes.ptr, ":-2.500,");
    struct export export = convert(trace, (struct tt_filters){0}, TT_EXPORT_PERFETTO);
    ck_assert_str_eq(export.lost, "the clock of 1 trace, moved to start at 0");
    tt_assert_holds(convert(export.bytes, (struct tt_filters){0}, TT_EXPORT_JSON).bytes.ptr,
                    "\"ts\":0,\"dur\":4,");
}
END_TEST

START_TEST(perfetto_gets_a_null_as_an_annotation_without_a_value)
{
    struct tt_str trace =
        tt_test_json("[{'ph':'X','name':'a','pid':1,'ts':0,'dur':4,'args':{'gone':null}}]");
    struct tt_str packed = convert(trace, (struct tt_filters){0}, TT_EXPORT_PERFETTO).bytes;
    ck_assert(tt_str_find(packed, "gone") && !tt_str_find(packed, "null"));
    tt_assert_holds(convert(packed, (struct tt_filters){0}, TT_EXPORT_JSON).bytes.ptr,
                    "{\"gone\":null}");
}
END_TEST

/* Each point of a flow in the JSON that `trace` becomes, such as "s1 f1", with a "+" if it binds to
 * the next slice. */
static const char *points_of(struct tt_str trace, struct tt_filters filters)
{
    const char *points = "";
    struct tt_str rest = convert(trace, filters, TT_EXPORT_JSON).bytes;
    for (struct tt_str line; tt_str_split(&rest, '\n', &line);) {
        const char *id = tt_str_find(line, "\"id\":\"0x");
        if (id)
            points = tt_test_format("%s%s%c%c%s", points, *points ? " " : "",
                                    line.ptr[strlen("{\"ph\":\"")], id[strlen("\"id\":\"0x")],
                                    tt_str_find(line, "\"bp\"") ? "" : "+");
    }
    return points;
}

#define POINT(phase, name, tid, ts) \
    "{'ph':'" phase "','name':'" name "','pid':1,'tid':" #tid ",'ts':" #ts ",'id':1},"
#define BUSY(tid, ts) "{'ph':'X','name':'busy','pid':1,'tid':" #tid ",'ts':" #ts ",'dur':10}"

START_TEST(each_flow_starts_once)
{
    struct tt_str reused = tt_test_json("[" POINT("s", "a", 1, 1) POINT("f", "a", 1, 2) POINT(
        "s", "a", 1, 3) POINT("t", "a", 2, 4) POINT("f", "a", 2, 5) BUSY(1, 0) "," BUSY(2, 0) "]");
    ck_assert_str_eq(points_of(reused, (struct tt_filters){0}), "s1 f1 s2 t2 f2");
    ck_assert_str_eq(points_of(reused, (struct tt_filters){.thread = "2"}), "s1 f1");
    struct tt_str two_names = tt_test_json("[" POINT("s", "a", 1, 1) POINT("s", "b", 1, 2) POINT(
        "f", "a", 1, 3) POINT("f", "b", 1, 4) BUSY(1, 0) "]");
    ck_assert_str_eq(points_of(two_names, (struct tt_filters){0}), "s1 s1 f1 f1");
}
END_TEST

START_TEST(a_point_needs_a_slice_to_bind_to)
{
    struct tt_str trace = tt_test_json("[" POINT("s", "next", 1, 1) POINT("f", "next", 2, 12) POINT(
        "s", "late", 1, 15) POINT("f", "late", 2, 21) BUSY(1, 0) "," BUSY(2, 20) "]");
    ck_assert_str_eq(points_of(trace, (struct tt_filters){0}), "s1 s1+ f1+ f1");
    struct export export = convert(trace, (struct tt_filters){0}, TT_EXPORT_PERFETTO);
    ck_assert_str_eq(export.lost, "1 flow point");
    ck_assert_str_eq(points_of(export.bytes, (struct tt_filters){0}), "s1 f1+ f1");
}
END_TEST

#define SPAN(name, id, parent, kind, start, end)                                   \
    "{'traceId':'7','spanId':'" #id "','parentSpanId':'" #parent "','name':'" name \
    "','kind':" #kind ",'startTimeUnixNano':" #start "000,'endTimeUnixNano':" #end "000}"

START_TEST(spans_keep_their_parents)
{
    struct tt_str spans = tt_test_json(
        "{'resourceSpans':[{'scopeSpans':[{'spans':[" SPAN("serve", 1, 0, 2, 10, 60) "," SPAN(
            "read", 2, 1, 3, 15, 40) "," SPAN("check", 3, 1, 1, 30,
                                              50) "," SPAN("retry", 4, 2, 2, 20,
                                                           25) "," SPAN("log", 5, 3, 1, 45,
                                                                        80) "]}]}]}");
    for (size_t i = 0; i < TT_COUNT(timelines); i++) {
        struct export export = convert(spans, (struct tt_filters){0}, timelines[i]);
        tt_assert_holds(export.lost, "the nesting of 2 spans");
        struct tt_trace *back = tt_test_load(export.bytes);
        ck_assert_str_eq(tt_test_call_tree(back, (struct tt_filters){0}),
                         "serve 15/90, .check 15/50, ..log 35/35, .read 20/25, ..retry 5/5");
        tt_trace_free(back);
    }
}
END_TEST

struct attempt {
    const char *path;
    enum tt_export_format format;
};

static bool attempt_export(const void *context)
{
    const struct attempt *attempt = context;
    struct tt_error err = {0};
    struct tt_filters filters = {0};
    struct tt_selection selection = {0};
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_trace *trace = tt_test_try_load(&attempt->path, 1, false, &err);
    bool ok = trace && tt_selection_init(&selection, trace, &filters, &err) &&
              tt_export(&out, &selection, attempt->format) && !out.failure;
    tt_output_release(&out);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return ok;
}

START_TEST(every_writer_survives_running_out_of_memory)
{
    struct attempt attempt = {tt_test_write("trace", busy_trace())};
    for (; attempt.format < TT_EXPORT_FORMATS; attempt.format++)
        tt_test_each_allocation(attempt_export, &attempt);
}
END_TEST

START_TEST(random_stacks_come_back_with_their_weights)
{
    static const enum tt_export_format formats[] = {TT_EXPORT_PPROF, TT_EXPORT_FOLDED};
    const struct tt_filters filters = {.thread = "1"};
    int compared = 0;
    for (uint64_t seed = 1; seed <= RANDOM_TRACES; seed++) {
        struct tt_trace *trace = tt_test_load(random_trace(seed));
        struct tt_str stacks = export_of(trace, filters, TT_EXPORT_FOLDED).bytes;
        for (size_t i = 0; stacks.len && i < TT_COUNT(formats); i++) {
            struct tt_str exported = export_of(trace, filters, formats[i]).bytes;
            ck_assert_str_eq(folded_of(exported, (struct tt_filters){0}), stacks.ptr);
            compared++;
        }
        tt_trace_free(trace);
    }
    ck_assert_int_gt(compared, RANDOM_TRACES);
}
END_TEST

TT_RUN_TESTS(random_traces_come_back_the_same, a_random_window_ranks_as_it_did_before_the_cut,
             samples_become_a_slice_for_each_call, a_browsers_samples_stay_samples_in_json,
             names_flows_and_cpu_time_survive, a_folded_name_stays_one_frame_on_one_line,
             pprof_has_the_stacks_leaf_first, speedscope_has_a_profile_for_each_thread,
             perfetto_moves_a_clock_that_starts_below_zero,
             perfetto_gets_a_null_as_an_annotation_without_a_value, each_flow_starts_once,
             a_point_needs_a_slice_to_bind_to, spans_keep_their_parents,
             every_writer_survives_running_out_of_memory,
             random_stacks_come_back_with_their_weights)
