#include "record/chromium_events.h"

#include <stdio.h>

#include "json/parser.h"

static void parse_event(struct tt_json *json, struct tt_chromium_event *event)
{
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "name")) {
            struct tt_str name = tt_json_parse_value(json).text;
            snprintf(event->name, sizeof event->name, "%.*s", TT_STR_ARGS(name));
        } else if (tt_str_is(key, "pid")) {
            event->pid = tt_json_parse_integer(json);
        } else if (tt_str_is(key, "tid")) {
            event->tid = tt_json_parse_integer(json);
        } else if (tt_str_is(key, "ts")) {
            event->ts = tt_json_parse_micros(json);
        } else if (tt_str_is(key, "dur")) {
            event->dur = tt_json_parse_micros(json);
        } else {
            tt_json_skip(json);
        }
    }
}

static int64_t parse_events(struct tt_json *json, tt_chromium_event_fn *handle, void *context)
{
    int64_t end = 0;
    for (bool listed = tt_json_enter(json, '['); listed && tt_json_next_item(json);) {
        struct tt_chromium_event event = {0};
        tt_json_peek(json);
        json->pin = tt_json_offset(json);
        parse_event(json, &event);
        end = tt_json_offset(json);
        event.text = tt_json_span(json, json->pin, end);
        if (json->status == TT_JSON_OK)
            handle(context, &event);
        json->pin = TT_NONE;
    }
    return json->status == TT_JSON_OK ? end : 0;
}

int64_t tt_each_chromium_event(const char *path, tt_chromium_event_fn *handle, void *context,
                               struct tt_error *err)
{
    struct tt_input in;
    struct tt_error failure = {0}; /* `err` may hold an earlier one, which would end the input */
    int64_t end = 0;
    if (tt_input_open(&in, path, NULL, &failure)) {
        struct tt_json json = tt_json_from_input(&in);
        struct tt_str key;
        if (tt_json_enter(&json, '{') && tt_json_next_key(&json, &key) &&
            tt_str_is(key, "traceEvents"))
            end = parse_events(&json, handle, context);
        tt_json_release(&json);
    }
    tt_input_close(&in);
    if (!end)
        tt_fail_input(err, path, TT_NO_OFFSET, "%s",
                      failure.code ? failure.message : "the browser wrote no whole list of events");
    return end;
}
