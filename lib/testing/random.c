#include "testing/random.h"

/* For --mine: a and b are the user's own, and parse is a dependency. */
static const char *url_of(const char *name)
{
    return name[0] == '(' ? "" : name[1] ? "node_modules/x/index.js" : "index.js";
}

/* Samples of a small tree of calls, some of them out of order. */
static void write_samples(struct tt_output *out, uint64_t *seed)
{
    static const char *const names[] = {
        "(root)", "(idle)", "(program)", "(garbage collector)", "a", "b", "a", "parse", "b"};
    enum { SAMPLES = 40, FIRST_FUNCTION = 4 };
    tt_write_text(out, "{'ph':'P','name':'Profile','pid':1,'tid':0,'ts':0,'id':1,'args':{'data':{"
                       "'startTime':0}}},{'ph':'P','name':'ProfileChunk','pid':1,'tid':0,'ts':1,"
                       "'id':1,'args':{'data':{'cpuProfile':{'nodes':[");
    for (size_t i = 0; i < TT_COUNT(names); i++) {
        size_t parent = i > FIRST_FUNCTION ? i - tt_test_random(seed) % (i - FIRST_FUNCTION) : 1;
        tt_write_format(out, "{'id':%zu,%s'callFrame':{'functionName':'%s','url':'%s'}},", i + 1,
                        i ? tt_test_format("'parent':%zu,", parent) : "", names[i],
                        url_of(names[i]));
    }
    tt_write_text(out, "],'samples':[");
    for (int i = 0; i < SAMPLES; i++)
        tt_write_format(out, "%d,", 2 + (int)(tt_test_random(seed) % (TT_COUNT(names) - 1)));
    tt_write_text(out, "]},'timeDeltas':[");
    for (int i = 0; i < SAMPLES; i++)
        tt_write_format(out, "%d,", (int)(tt_test_random(seed) % 9) - (i > 0));
    tt_write_text(out, "]}}},");
}

struct tt_str tt_random_events(uint64_t seed)
{
    static const char *const names[] = {"a", "b", "RunTask", "FunctionCall", "MinorGC", "Layout"};
    static const char phases[] = "XXXXBBEEbei";
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_char(&out, '[');
    const char *own_category = seed % 4 < 2 ? "devtools.timeline" : "app";
    if (seed % 2)
        write_samples(&out, &seed);
    for (int i = 0; i < 50; i++) {
        uint64_t bits = tt_test_random(&seed);
        const char *name = names[(bits >> 8) % TT_COUNT(names)];
        tt_write_format(&out,
                        "{'ph':'%c','cat':'%s','name':'%s','pid':1,'tid':%d,'id':1,"
                        "'ts':%d,'dur':%d},",
                        phases[bits % strlen(phases)], name[1] ? "devtools.timeline" : own_category,
                        name, (bits >> 16) % 4 == 0, (int)((bits >> 24) % 150),
                        (int)((bits >> 40) % 64 >> (bits >> 56) % 4));
    }
    tt_write_char(&out, ']');
    return tt_test_json(tt_test_keep(&out).ptr);
}

struct tt_str tt_random_spans(uint64_t seed)
{
    enum { SPANS = 30 };
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_text(&out, "{'resourceSpans':[{'scopeSpans':[{'spans':[");
    for (unsigned id = 1; id <= SPANS; id++) {
        uint64_t bits = tt_test_random(&seed);
        int start = 1 + (int)(bits % 100);
        tt_write_format(&out,
                        "{'traceId':'1','spanId':'%x','parentSpanId':'%x','name':'%c',"
                        "'startTimeUnixNano':%d,'endTimeUnixNano':%d},",
                        id, (unsigned)(bits >> 8) % (id + 3), "abp"[(bits >> 40) % 3], start,
                        start + (int)((bits >> 48) % 60));
    }
    tt_write_text(&out, "]}]}]}");
    return tt_test_json(tt_test_keep(&out).ptr);
}

struct tt_filters tt_random_filters(const struct tt_trace *trace, uint64_t *seed)
{
    uint64_t bits = tt_test_random(seed), span = (uint64_t)(trace->end - trace->start) / 2 + 1;
    struct tt_filters filters = {
        .async = bits & 1,
        .idle = bits & 2,
        .all_events = bits & 4,
        .finished_only = !(bits & 12288),
        .hide = bits & 24 ? NULL : "b",
        .focus = bits & 96 ? NULL : "a",
        .ignore = bits & 384 ? NULL : "p",
        .during = bits & 1536 ? NULL : "a",
        .mine = !(bits & 12288),
        .by = (enum tt_grouping)((bits >> 16) % TT_GROUPINGS),
        .source = (enum tt_source_choice)((bits >> 32) % 6 % 4 % 3),
    };
    if (bits & 2048) {
        int64_t since = (int64_t)(tt_test_random(seed) % span);
        filters.since = (struct tt_time_point){TT_TIME_FROM_START, since};
        filters.until = (struct tt_time_point){TT_TIME_FROM_START, since + (int64_t)span};
    }
    return filters;
}
