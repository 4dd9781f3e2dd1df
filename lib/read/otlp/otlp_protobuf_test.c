#include "render/args_to_json.h"
#include "testing/protobuf.h"
#include "testing/traces.h"
#include "json/writer.h"

/* Fields go by their numbers, so any type will do. */
static struct tt_str message(const char *text)
{
    return tt_test_perfetto(text);
}

static struct tt_str fixed64(int number, uint64_t value)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_char(&out, (char)(number << 3 | 1));
    for (int byte = 0; byte < 8; byte++)
        tt_write_char(&out, (char)(value >> 8 * byte));
    return tt_test_keep(&out);
}

/* Times are microseconds, and an id is one letter eight times. */
static struct tt_str span(const char *name, char id, char parent, uint64_t start, uint64_t end,
                          struct tt_str more)
{
    char ids[2][9] = {{0}};
    memset(ids[0], id, 8);
    memset(ids[1], parent, 8);
    struct tt_str fields = message(
        tt_test_format("1: '0123456789abcdef' 2: '%s' 4: '%s' 5: '%s'", ids[0], ids[1], name));
    struct tt_str times = tt_test_join(fixed64(7, start * 1000), fixed64(8, end * 1000));
    return tt_test_field(2, tt_test_join(tt_test_join(fields, times), more));
}

static struct tt_str request(const char *service, struct tt_str records)
{
    struct tt_str resource =
        message(tt_test_format("1 { 1 { 1: 'service.name' 2 { 1: '%s' } } }", service));
    struct tt_str scope = tt_test_join(message("1 { 1: 'lib' }"), records);
    return tt_test_field(1, tt_test_join(resource, tt_test_field(2, scope)));
}

static struct tt_str with_length(struct tt_str bytes)
{
    char length[4] = {0, 0, (char)(bytes.len >> 8), (char)bytes.len};
    return tt_test_join((struct tt_str){length, sizeof length}, bytes);
}

static const struct tt_str nothing = {"", 0};

static struct tt_str web(void)
{
    return request("web", tt_test_join(span("GET", 'a', 0, 10, 90, nothing),
                                       span("render", 'b', 'a', 60, 80, nothing)));
}

static struct tt_str db(void)
{
    return request("db", span("query", 'c', 'a', 20, 70, nothing));
}

static struct tt_str log_record(void)
{
    return request("web", tt_test_field(2, tt_test_join(fixed64(1, 5), message("5 { 1: 'hi' }"))));
}

START_TEST(requests_may_follow_each_other_with_or_without_lengths)
{
    const struct tt_str files[] = {
        tt_test_join(db(), web()),
        tt_test_join(with_length(nothing), tt_test_join(with_length(db()), with_length(web()))),
        tt_test_join(log_record(), tt_test_join(db(), web())),
        tt_test_join(tt_test_field(1, nothing), tt_test_join(db(), web())),
    };
    for (size_t i = 0; i < TT_COUNT(files); i++) {
        struct tt_trace *trace = tt_test_load(files[i]);
        ck_assert_str_eq(trace->files.items->format, "otlp-protobuf");
        ck_assert_str_eq(tt_test_warnings(trace), "");
        ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}),
                         "GET 20/90, .query 50/50, .render 20/20");
        ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.by = TT_BY_THREAD}),
                         "db 50/50, web 40/40");
        tt_trace_free(trace);
    }
}
END_TEST

static struct tt_str detailed(void)
{
    struct tt_str fields =
        message("6: 3  9 { 1: 'n' 2 { 3: -2 } }  9 { 1: 'raw' 2 { 7: 'AB' } } "
                "9 { 1: 'm' 2 { 6 { 1 { 1: 'l' 2 { 5 { 1 { 2: 1 } 1 { } } } } } } } "
                "15 { 2: 'gone' 3: 2 }");
    struct tt_str half =
        tt_test_join(message("1: 'x'"), tt_test_field(2, fixed64(4, 0x3FE0000000000000)));
    struct tt_str event = tt_test_join(fixed64(1, 2000), message("2: 'retry'"));
    struct tt_str more = tt_test_join(tt_test_field(9, half), tt_test_field(11, event));
    return request("web", span("call", 'a', 0, 1, 3, tt_test_join(fields, more)));
}

START_TEST(attributes_status_and_events_are_read)
{
    struct tt_trace *trace = tt_test_load(detailed());
    ck_assert_str_eq(tt_test_events(trace), "call 1000+2000, .retry 2000");
    const struct tt_linked_span *call = trace->spans.items;
    ck_assert(call->kind == TT_SPAN_CLIENT && call->failed);
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_escape_cache strings = {trace, tt_write_json_string};
    tt_write_json_args(&out, &strings, trace->details.items[call->event.detail].args);
    ck_assert_str_eq(
        tt_test_keep(&out).ptr,
        tt_test_json("{'trace_id':'30313233343536373839616263646566','span_id':'6161616161616161',"
                     "'n':-2,'raw':'4142','m':{'l':[true,null]},'otel.status_description':'gone',"
                     "'otel.status_code':'ERROR','x':0.5,'otel.scope.name':'lib'}")
            .ptr);
    tt_escape_cache_release(&strings);
    tt_trace_free(trace);
}
END_TEST

START_TEST(a_resource_needs_no_attributes)
{
    tt_assert_reads(tt_test_field(1, tt_test_field(2, span("a", 'a', 0, 1, 2, nothing))),
                    "a 1000+1000", "");
}
END_TEST

START_TEST(damage_is_counted_and_the_rest_is_read)
{
    struct tt_str cut = web(), framed = with_length(tt_test_join(db(), web()));
    cut.len -= 3;
    tt_assert_reads(cut, "GET 10000+80000", "cut-short:1");
    framed.len -= web().len;
    tt_assert_reads(framed, "query 20000+50000", "cut-short:1");
    tt_assert_reads(tt_test_join(db(), tt_str_of("noise")), "query 20000+50000", "broken-events:1");
    tt_assert_reads(
        tt_test_join(request("s", span("a", 'a', 0, 1, 2, tt_str_of("\x4A\x7F"))), db()),
        "query 20000+50000", "broken-events:1");
    tt_assert_reads(tt_test_join(request("s", span("backwards", 'a', 0, 2, 1, nothing)), db()),
                    "query 20000+50000", "broken-events:1");
    cut.len = 40;
    tt_assert_holds(tt_test_load_error(cut), "first whole span");
    tt_assert_holds(tt_test_load_error(log_record()), "metrics or logs");
}
END_TEST

START_TEST(workerd_links_its_workers)
{
    struct tt_trace *trace = tt_test_load_path("testdata/fuzz/otlp-protobuf/workerd.pb");
    ck_assert_str_eq(tt_test_warnings(trace), "");
    size_t roots = 0, served = 0;
    for (size_t i = 0; i < trace->spans.count; i++) {
        roots += !trace->spans.items[i].parent;
        served += trace->spans.items[i].kind == TT_SPAN_SERVER;
    }
    ck_assert_uint_eq(roots, 1);
    ck_assert_uint_eq(served, 3);
    tt_trace_free(trace);
}
END_TEST

START_TEST(survives_corrupt_input)
{
    tt_test_corrupt_input(with_length(detailed()));
}
END_TEST

TT_RUN_TESTS(requests_may_follow_each_other_with_or_without_lengths,
             attributes_status_and_events_are_read, a_resource_needs_no_attributes,
             damage_is_counted_and_the_rest_is_read, workerd_links_its_workers,
             survives_corrupt_input)
