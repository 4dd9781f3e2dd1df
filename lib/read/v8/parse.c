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

static void take_head(const struct v8_parser *parser)
{
    parser->profile->is_old_form = true;
    v8_take_nodes(parser);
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

static const struct tt_v8_numbers *take_noted_numbers(struct tt_json *json)
{
    const struct tt_v8_numbers *numbers = tt_json_note(json, TT_V8_NUMBERS_NOTE);
    if (numbers)
        json->at += numbers->note.length - strlen(",");
    return numbers;
}

static void take_samples(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        const struct tt_v8_numbers *ids = take_noted_numbers(json);
        uint32_t id = ids ? 0 : take_id(parser), count = ids ? ids->count : 1;
        struct tt_sample *samples = next_samples(parser, &parser->profile->id_count, count);
        for (size_t i = 0; samples && i < count; i++)
            samples[i].stack = ids ? ids->values[i] : id;
    }
}

static void take_times(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        const struct tt_v8_numbers *micros = take_noted_numbers(json);
        int64_t ns = micros ? 0 : tt_json_take_micros(json);
        size_t count = micros ? micros->count : 1;
        struct tt_sample *samples = next_samples(parser, &parser->profile->time_count, count);
        for (size_t i = 0; samples && i < count; i++)
            samples[i].ts = micros ? (int64_t)micros->values[i] * 1000 : ns;
    }
}

static void take_timestamps(const struct v8_parser *parser)
{
    parser->profile->times_are_absolute = true;
    take_times(parser);
}

static struct tt_v8_time take_time(const struct v8_parser *parser)
{
    struct tt_str text = tt_json_take(parser->json).text;
    struct tt_v8_time time = {TT_NONE, TT_NONE};
    tt_parse_scaled(text, 3, &time.if_micros);
    tt_parse_scaled(text, 9, &time.if_seconds);
    return time;
}

static void take_start(const struct v8_parser *parser)
{
    parser->profile->start = take_time(parser);
}

static void take_end(const struct v8_parser *parser)
{
    parser->profile->end = take_time(parser);
}

static void take_source(const struct v8_parser *parser)
{
    parser->profile->from_inspector = !tt_str_is(tt_json_take(parser->json).text, "Internal");
}

static void take_lines(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    if (!parser->builder->needs.lines)
        tt_json_skip(json);
    else if (tt_json_enter(json, '['))
        while (tt_json_next_item(json)) {
            uint32_t line = take_position(parser, 1);
            allocated(parser, TT_PUSH(&parser->profile->lines, line));
        }
}

static void take_trace_ids(const struct v8_parser *parser)
{
    struct tt_json *json = parser->json;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        uint64_t trace_id;
        bool numeric = tt_parse_unsigned(key, &trace_id);
        uint32_t id = take_id(parser);
        if (numeric && id != UINT32_MAX)
            allocated(parser, TT_PUSH(&parser->profile->trace_ids,
                                      (struct tt_v8_trace_id){(int64_t)trace_id, id}));
    }
}

bool tt_v8_profile_take(struct tt_v8_profile *profile, struct tt_builder *builder,
                        struct tt_json *json, struct tt_str key)
{
    static const struct {
        const char *key;
        void (*take)(const struct v8_parser *parser);
    } members[] = {
        {"nodes", v8_take_nodes},        {"head", take_head},
        {"samples", take_samples},       {"timeDeltas", take_times},
        {"timestamps", take_timestamps}, {"startTime", take_start},
        {"endTime", take_end},           {"source", take_source},
        {"lines", take_lines},           {"trace_ids", take_trace_ids},
    };
    for (size_t i = 0; i < TT_COUNT(members); i++) {
        if (tt_str_is(key, members[i].key)) {
            members[i].take(&(struct v8_parser){profile, builder, json});
            return true;
        }
    }
    return false;
}
