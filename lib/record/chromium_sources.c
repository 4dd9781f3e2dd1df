#include "record/chromium_sources.h"

#include <stdio.h>

#include "record/chromium_events.h"
#include "symbols/url.h"

struct collector {
    struct tt_tab *tab;
    const json_t *urls;
    json_t *scripts; /* by isolate and id: the data of its first event, or null once it is stored */
};

void tt_tab_find_scripts(struct tt_tab *tab, struct tt_str profile,
                         struct tt_sampled_scripts *scripts)
{
    if (!tab->recorder->options->no_sources && !tt_find_sampled_scripts(profile, scripts))
        tt_fail_memory(tab->recorder->err);
    for (void *at = json_object_iter(scripts->urls), *next; at; at = next) {
        struct tt_str url = tt_url_path(tt_str_of(json_string_value(json_object_iter_value(at))));
        next = json_object_iter_next(scripts->urls, at);
        if (url.len && json_object_getn(tab->documents, url.ptr, url.len))
            json_object_del(scripts->urls, json_object_iter_key(at));
    }
}

static bool has_origin_of(struct tt_str url, const char *script)
{
    const char *host = strstr(script, "://");
    size_t length =
        host ? (size_t)(host - script) + strlen("://") + strcspn(host + strlen("://"), "/") + 1 : 0;
    return tt_str_matches(tt_str_of(script), "http://*,https://*") && url.len >= length &&
           strncmp(url.ptr, script, length) == 0;
}

/* The browser has the page's cookies, and speaks TLS. A script may name only its own server. */
static void fetch_map(struct tt_tab *tab, const char *script, const char *map_url,
                      struct tt_output *map)
{
    struct tt_output url = {.descriptor = TT_TO_MEMORY};
    struct tt_error ignored = {0};
    tt_write_resolved(&url, tt_url_path(tt_str_of(script)), tt_str_of(map_url));
    struct tt_str text = tt_output_text(&url);
    json_t *result = NULL;
    if (has_origin_of(text, script)) {
        struct tt_inspector_call call = tt_call_to(
            tab->page, "Network.loadNetworkResource",
            json_pack("{ss ss% s{sb sb}}", "frameId", tab->frame, "url", text.ptr, text.len,
                      "options", "disableCache", false, "includeCredentials", true));
        call.timeout_ns = TT_STOP_DEADLINE;
        result = tt_inspector_call(tab->page.inspector, call, &ignored);
    }
    const char *stream = tt_message_text(json_object_get(result, "resource"), "stream");
    if (*stream && !tt_tab_read_stream(tab, stream, map, &ignored))
        map->buffer.count = 0;
    json_decref(result);
    tt_output_release(&url);
}

static void store(struct tt_tab *tab, const json_t *script, const json_t *text)
{
    struct tt_recorder *recorder = tab->recorder;
    struct tt_script_source source = {tt_message_text(script, "url"),
                                      {json_string_value(text), json_string_length(text)}};
    struct tt_output map = {.descriptor = TT_TO_MEMORY};
    if (*tt_message_text(script, "sourceMapUrl"))
        source.map_url = tt_message_text(script, "sourceMapUrl");
    if (source.map_url && !tt_str_starts_with(tt_str_of(source.map_url), "data:") &&
        !tt_manifest_has_source(&recorder->manifest, source.url))
        fetch_map(tab, source.url, source.map_url, &map);
    source.map = tt_output_text(&map);
    tt_store_source(recorder, source);
    tt_output_release(&map);
}

/* A long text comes in pieces. Returns all of it once the last has come, and otherwise NULL. */
static const json_t *add_piece(struct tt_tab *tab, json_t *script, const json_t *data)
{
    json_int_t index = json_integer_value(json_object_get(data, "splitIndex"));
    const char *before = index ? tt_message_text(script, "sourceText") : "";
    const json_t *piece = json_object_get(data, "sourceText");
    json_t *text = json_pack("s+%", before, json_string_value(piece), json_string_length(piece));
    if (json_object_set_new(script, "sourceText", text) != 0)
        tt_fail_memory(tab->recorder->err);
    else if (index + 1 >= json_integer_value(json_object_get(data, "splitCount")))
        return text;
    return NULL;
}

/* A script's URLs come in one event and its text in the next, and all comes again at the end. */
static void collect(void *context, const struct tt_chromium_event *event)
{
    struct collector *collector = context;
    if (!tt_str_ends_with(tt_str_of(event->name), "ScriptCatchup"))
        return;
    json_t *data =
        tt_message_parse(tt_message_member(tt_message_member(event->text, "args"), "data"));
    char key[64];
    snprintf(key, sizeof key, "%.40s %" JSON_INTEGER_FORMAT, tt_message_text(data, "isolate"),
             json_integer_value(json_object_get(data, "scriptId")));
    json_t *script = json_object_get(collector->scripts, key);
    const json_t *text = NULL;
    if (!script && json_object_get(collector->urls, tt_message_text(data, "url")))
        json_object_set(collector->scripts, key, data);
    else if (json_is_object(script) && json_is_string(json_object_get(data, "sourceText")))
        text = add_piece(collector->tab, script, data);
    if (text) {
        store(collector->tab, script, text);
        json_object_set_new(collector->scripts, key, json_null());
    }
    json_decref(data);
}

void tt_tab_store_sources(struct tt_tab *tab, const char *path, const json_t *urls)
{
    struct collector collector = {tab, urls, json_object()};
    if (!collector.scripts)
        tt_fail_memory(tab->recorder->err);
    else if (json_object_size(urls))
        tt_each_chromium_event(path, collect, &collector, tab->recorder->err);
    json_decref(collector.scripts);
}
