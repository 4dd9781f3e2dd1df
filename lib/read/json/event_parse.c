#include "read/json/json_events.h"

const struct tt_json_event tt_json_blank_event = {
    .ts = TT_NONE,
    .dur = TT_NONE,
    .tts = TT_NONE,
    .tdur = TT_NONE,
    .pid.number = TT_NONE,
    .tid.number = TT_NONE,
};

static uint32_t intern(struct tt_json *json, struct tt_pool *strings, struct tt_str text)
{
    uint32_t id;
    if (tt_pool_intern(strings, text, &id))
        return id;
    json->status = TT_JSON_NO_MEMORY;
    return 0;
}

static uint32_t parse_text(struct tt_json *json, struct tt_pool *strings)
{
    struct tt_json_value value = tt_json_parse_value(json);
    bool is_null = value.type == TT_JSON_WORD && tt_str_is(value.text, "null");
    return is_null ? 0 : intern(json, strings, value.text);
}

static char parse_letter(struct tt_json *json)
{
    struct tt_json_value value = tt_json_parse_value(json);
    if (value.type != TT_JSON_STRING || !value.text.len)
        return '\0';
    return value.text.ptr[0];
}

/* Hermes quotes its numbers, and PyTorch names threads with words. */
static struct tt_os_id parse_os_id(struct tt_json *json, struct tt_pool *strings)
{
    struct tt_os_id id = {0};
    if (tt_json_parse_digits(json, &id.number))
        return id;
    id.number = TT_NONE;
    struct tt_json_value value = tt_json_parse_value(json);
    bool numeric = tt_parse_integer(value.text, &id.number) ||
                   (value.type == TT_JSON_WORD && tt_parse_scaled(value.text, 0, &id.number));
    if (!numeric && !tt_str_is(value.text, "null"))
        id.label = intern(json, strings, value.text);
    return id;
}

struct tt_json_value tt_json_parse_id(struct tt_json *json)
{
    struct tt_json_value value = tt_json_parse_value(json);
    if (value.type == TT_JSON_WORD && tt_str_ends_with(value.text, ".0"))
        value.text.len -= 2;
    return value;
}

static struct tt_json_id parse_id(struct tt_json *json, struct tt_pool *strings)
{
    struct tt_json_value value = tt_json_parse_id(json);
    struct tt_json_id id = {.present = true};
    id.is_text = value.type != TT_JSON_WORD || !tt_parse_unsigned(value.text, &id.value);
    if (id.is_text)
        id.value = intern(json, strings, value.text);
    return id;
}

static struct tt_json_id parse_id2(struct tt_json *json, struct tt_pool *strings)
{
    struct tt_json_id id = {0};
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        bool local = tt_str_is(key, "local");
        if (tt_str_is(key, "global") || (local && !id.present)) {
            id = parse_id(json, strings);
            id.local = local;
        } else {
            tt_json_skip(json);
        }
    }
    return id;
}

/* Adds to `excess_ps` what rounding to nanoseconds leaves out. */
static inline int64_t parse_time(struct tt_json *json, int64_t *excess_ps)
{
    int64_t ns, ps;
    if (tt_json_parse_digits(json, &ns))
        return ns * 1000;
    struct tt_str text = tt_json_parse_value(json).text;
    if (!tt_parse_scaled(text, 3, &ns))
        return TT_NONE;
    if (tt_parse_scaled(text, 6, &ps))
        *excess_ps += tt_subtract(ps, tt_multiply(ns, 1000));
    return ns;
}

static bool parse_flag(struct tt_json *json)
{
    return tt_str_is(tt_json_parse_value(json).text, "true");
}

static void parse_rare_member(struct tt_json *json, struct tt_pool *strings,
                              struct tt_json_event *event, struct tt_str key)
{
    if (tt_str_is(key, "id"))
        event->id = parse_id(json, strings);
    else if (tt_str_is(key, "id2") && !event->id.present)
        event->id = parse_id2(json, strings);
    else if (tt_str_is(key, "s"))
        event->scope = parse_letter(json);
    else if (tt_str_is(key, "bind_id"))
        event->bind_id = parse_id(json, strings);
    else if (tt_str_is(key, "flow_in"))
        event->flow_in = parse_flag(json);
    else if (tt_str_is(key, "flow_out"))
        event->flow_out = parse_flag(json);
    else if (tt_str_is(key, "sf"))
        event->stack_frame = parse_id(json, strings);
    else
        tt_json_skip(json);
}

static void parse_member(struct tt_json *json, struct tt_pool *strings, struct tt_json_event *event,
                         struct tt_str key)
{
    if (tt_str_is(key, "name")) {
        event->name = parse_text(json, strings);
    } else if (tt_str_is(key, "cat")) {
        event->category = parse_text(json, strings);
    } else if (tt_str_is(key, "ph")) {
        event->phase = parse_letter(json);
    } else if (tt_str_is(key, "ts")) {
        event->ts = parse_time(json, &event->excess_ps);
    } else if (tt_str_is(key, "dur")) {
        int64_t dur = parse_time(json, &event->excess_ps);
        event->dur = dur == TT_NONE ? -1 : dur;
    } else if (tt_str_is(key, "tts")) {
        event->tts = tt_json_parse_micros(json);
    } else if (tt_str_is(key, "tdur")) {
        event->tdur = tt_json_parse_micros(json);
    } else if (tt_str_is(key, "pid")) {
        event->pid = parse_os_id(json, strings);
    } else if (tt_str_is(key, "tid")) {
        event->tid = parse_os_id(json, strings);
    } else if (tt_str_is(key, "args")) {
        event->args_from = tt_json_offset(json);
        tt_json_skip(json);
        event->args_to = tt_json_offset(json);
    } else {
        parse_rare_member(json, strings, event, key);
    }
}

void tt_json_event_parse(struct tt_json *json, struct tt_pool *strings, struct tt_json_event *event)
{
    *event = tt_json_blank_event;
    event->offset = event->args_from = event->args_to = tt_json_offset(json);
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        event->has_members = true;
        parse_member(json, strings, event, key);
    }
    if (json->status == TT_JSON_OK)
        event->sample_id =
            tt_v8_sample_id_in_json(tt_json_span(json, event->args_from, event->args_to));
}
