/* The JSON of a profile, or of a chunk of one. */
#include "read/v8/parser.h"
#include "read/v8/scout.h"

void tt_v8_profile_init(struct tt_v8_profile *profile)
{
    *profile = (struct tt_v8_profile){.start = {TT_NONE, TT_NONE}, .end = {TT_NONE, TT_NONE}};
}

void tt_v8_profile_release(struct tt_v8_profile *profile)
{
    tt_call_graph_release(&profile->graph);
    free(profile->samples.items);
    free(profile->hits.items);
    free(profile->lines.items);
    free(profile->trace_ids.items);
    tt_v8_profile_init(profile);
}

static void parse_head(const struct v8_parser *parser)
{
    parser->profile->is_old_form = true;
    parse_nodes(parser);
}

/* The `count` samples from `*done` on, which then counts them. NULL when memory runs out. */
static inline struct tt_sample *next_samples(const struct v8_parser *parser, size_t *done,
                                             size_t count)
{
    tt_samples *samples = &parser->profile->samples;
    if (parser->json->status != TT_JSON_OK ||
        !allocated(parser, TT_RESERVE(samples, *done + count)))
        return NULL;
    size_t known = samples->count;
    *done += count;
    samples->count = TT_MAX(known, *done);
    for (size_t i = known; i < samples->count; i++)
        samples->items[i] = (struct tt_sample){.count = 1};
    parser->builder->trace->events_read += (int64_t)(samples->count - known);
    return &samples->items[*done - count];
}

static const struct tt_v8_numbers *apply_preparsed_numbers(struct tt_json *json)
{
    const struct tt_v8_numbers *numbers = tt_json_preparsed(json, TT_V8_PREPARSED_NUMBERS);
    if (numbers)
        json->at += numbers->header.length - strlen(",");
    return numbers;
}

static void parse_samples(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        const struct tt_v8_numbers *ids = apply_preparsed_numbers(json);
        uint32_t id = ids ? 0 : parse_id(parser), count = ids ? ids->count : 1;
        struct tt_sample *samples = next_samples(parser, &parser->profile->id_count, count);
        for (size_t i = 0; samples && i < count; i++)
            samples[i].stack = ids ? ids->values[i] : id;
    }
}

static void parse_times(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        const struct tt_v8_numbers *micros = apply_preparsed_numbers(json);
        int64_t ns = micros ? 0 : tt_json_parse_micros(json);
        size_t count = micros ? micros->count : 1;
        struct tt_sample *samples = next_samples(parser, &parser->profile->time_count, count);
        for (size_t i = 0; samples && i < count; i++)
            samples[i].ts = micros ? (int64_t)micros->values[i] * 1000 : ns;
    }
}

static void parse_timestamps(const struct v8_parser *parser)
{
    parser->profile->times_are_absolute = true;
    parse_times(parser);
}

static struct tt_v8_time parse_time(const struct v8_parser *parser)
{
    struct tt_str text = tt_json_parse_value(parser->json).text;
    struct tt_v8_time time = {TT_NONE, TT_NONE};
    tt_parse_scaled(text, 3, &time.if_micros);
    tt_parse_scaled(text, 9, &time.if_seconds);
    return time;
}

static void parse_start(const struct v8_parser *parser)
{
    parser->profile->start = parse_time(parser);
}

static void parse_end(const struct v8_parser *parser)
{
    parser->profile->end = parse_time(parser);
}

static void parse_source(const struct v8_parser *parser)
{
    parser->profile->from_inspector =
        !tt_str_is(tt_json_parse_value(parser->json).text, "Internal");
}

static void parse_lines(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    if (!parser->builder->needs.lines)
        tt_json_skip(json);
    else if (tt_json_enter(json, '['))
        while (tt_json_next_item(json)) {
            uint32_t line = parse_position(parser, 1);
            allocated(parser, TT_PUSH(&parser->profile->lines, line));
        }
}

static void parse_trace_ids(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        uint64_t trace_id;
        bool numeric = tt_parse_unsigned(key, &trace_id);
        uint32_t id = parse_id(parser);
        if (numeric && id != UINT32_MAX)
            allocated(parser, TT_PUSH(&parser->profile->trace_ids,
                                      (struct tt_v8_trace_id){(int64_t)trace_id, id}));
    }
}

bool tt_v8_profile_parse_member(struct tt_v8_profile *profile, struct tt_builder *builder,
                                struct tt_json *json, struct tt_str key)
{
    static const struct {
        const char *key;
        void (*parse)(const struct v8_parser *parser);
    } members[] = {
        {"nodes", parse_nodes},           {"head", parse_head},
        {"samples", parse_samples},       {"timeDeltas", parse_times},
        {"timestamps", parse_timestamps}, {"startTime", parse_start},
        {"endTime", parse_end},           {"source", parse_source},
        {"lines", parse_lines},           {"trace_ids", parse_trace_ids},
    };
    for (size_t i = 0; i < TT_COUNT(members); i++) {
        if (tt_str_is(key, members[i].key)) {
            members[i].parse(&(struct v8_parser){profile, builder, json});
            return true;
        }
    }
    return false;
}
