#include "read/json/events.h"

/* The next value, as it is written. */
static uint32_t parse_source(struct tt_json *json, struct tt_trace *trace)
{
    int64_t pin = json->pin, start = tt_json_offset(json);
    json->pin = pin == TT_NONE ? start : pin;
    tt_json_skip(json);
    uint32_t text = json->status == TT_JSON_OK
                        ? tt_trace_intern(trace, tt_json_span(json, start, tt_json_offset(json)))
                        : 0;
    json->pin = pin;
    return text;
}

void tt_json_parse_saved_maps(struct tt_json *json, struct tt_trace *trace)
{
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        struct tt_saved_map saved = {0};
        struct tt_str key;
        for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
            if (tt_str_is(key, "url"))
                saved.script_url = tt_trace_intern(trace, tt_json_parse_value(json).text);
            else if (tt_str_is(key, "sourceMapUrl"))
                saved.url = tt_trace_intern(trace, tt_json_parse_value(json).text);
            else if (tt_str_is(key, "sourceMap"))
                saved.text = parse_source(json, trace);
            else
                tt_json_skip(json);
        }
        if (saved.script_url && saved.text)
            tt_trace_allocated(trace, TT_PUSH(&trace->saved_maps, saved));
    }
}
