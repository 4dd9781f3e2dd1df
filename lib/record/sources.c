#include "record/sources.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "io/whole_file.h"
#include "symbols/javascript.h"
#include "symbols/source_map.h"
#include "symbols/url.h"

#define FOLDER "sources"

/* Ends the text with a NUL, or gives "" if memory ran out. */
static const char *finish_text(struct tt_recorder *recorder, struct tt_output *memory)
{
    tt_write_char(memory, '\0');
    return !memory->failure || tt_fail_memory(recorder->err) ? memory->buffer.items : "";
}

static bool read_local(struct tt_recorder *recorder, struct tt_str url, tt_chars *bytes)
{
    struct tt_output path = {.descriptor = TT_TO_MEMORY};
    enum tt_file_status status = tt_write_local_path(&path, url)
                                     ? tt_read_whole_file(finish_text(recorder, &path), bytes)
                                     : TT_FILE_ABSENT;
    tt_output_release(&path);
    return status == TT_FILE_NO_MEMORY ? tt_fail_memory(recorder->err) : status == TT_FILE_READ;
}

static bool fetch_from_origin(const char *script_url, const char *url, tt_chars *bytes)
{
    struct tt_address origin, address;
    const char *path;
    if (!tt_parse_address(script_url, &origin, &path) || !tt_is_loopback(origin) ||
        !tt_str_starts_with(tt_str_of(url), "http://") || !tt_parse_address(url, &address, &path) ||
        strcmp(address.host, origin.host) != 0 || address.port != origin.port)
        return false;
    return !strpbrk(path, " \t\r\n") &&
           tt_http_get(address, path, TT_SECONDS(5), bytes) == TT_HTTP_OK;
}

/* A path is written as a file: URL, since what is relative to it has a URL's escapes. */
static void write_base_url(struct tt_output *out, const char *location)
{
    if (*location != '/') {
        tt_write(out, tt_url_path(tt_str_of(location)));
        return;
    }
    tt_write_text(out, "file://");
    for (; *location; location++)
        tt_write_format(out, strchr("%?#", *location) ? "%%%02X" : "%c", *location);
}

static bool decode_data_url(struct tt_recorder *recorder, struct tt_str url, tt_chars *bytes)
{
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    bool is_valid = tt_write_data_url(&text, url);
    *bytes = text.buffer;
    return text.failure ? tt_fail_memory(recorder->err) : is_valid;
}

/* A script is not trusted: one from the network can name neither a file nor another server. */
static bool find_map(struct tt_recorder *recorder, const char *location, struct tt_str map_url,
                     tt_chars *map)
{
    if (tt_str_starts_with(map_url, "data:"))
        return decode_data_url(recorder, map_url, map);
    struct tt_output base = {.descriptor = TT_TO_MEMORY}, resolved = base;
    write_base_url(&base, location);
    struct tt_str script_url = tt_str_of(finish_text(recorder, &base));
    tt_write_resolved(&resolved, script_url, map_url);
    const char *url = finish_text(recorder, &resolved);
    bool found = tt_str_starts_with(script_url, "file:///")
                     ? read_local(recorder, tt_str_of(url), map)
                     : tt_str_starts_with(script_url, "http://") &&
                           fetch_from_origin(script_url.ptr, url, map);
    tt_output_release(&base);
    tt_output_release(&resolved);
    return found;
}

static bool is_source_map(struct tt_recorder *recorder, struct tt_str text)
{
    struct tt_source_map map = {0};
    bool is_map = tt_source_map_parse(text, &map);
    if (!is_map && !*map.problem)
        tt_fail_memory(recorder->err);
    tt_source_map_release(&map);
    return is_map;
}

bool tt_find_source_map(struct tt_recorder *recorder, struct tt_script_source source, tt_chars *map)
{
    struct tt_str map_url = source.map_url ? tt_str_of(source.map_url)
                                           : tt_script_comment(source.text, "sourceMappingURL");
    return map_url.len &&
           find_map(recorder, source.location ? source.location : source.url, map_url, map);
}

/* Returns its path in the recording, or NULL. */
static const char *store_map(struct tt_recorder *recorder, struct tt_script_source source,
                             const char *script_path)
{
    tt_chars found = {0};
    if (!source.map.len && tt_find_source_map(recorder, source, &found))
        source.map = tt_chars_text(&found);
    const char *path = source.map.len && is_source_map(recorder, source.map)
                           ? tt_recorder_format(recorder, "%s.map", script_path)
                           : NULL;
    bool is_saved = path && tt_recorder_save(recorder, path, source.map);
    free(found.items);
    return is_saved ? path : NULL;
}

/* Such as "sources/5d41402abc4b2a76-app.js". The digest keeps scripts of the same name apart. */
static const char *path_for(struct tt_recorder *recorder, struct tt_script_source source)
{
    char name[64] = "";
    struct tt_str last = tt_last_part(tt_url_path(tt_str_of(source.url)));
    last = tt_str_after(last, last.len - TT_MIN(last.len, sizeof name - 1));
    for (size_t i = 0; i < last.len; i++) {
        unsigned char c = (unsigned char)last.ptr[i];
        name[i] = (char)(c < 0x80 && (isalnum(c) || c == '.' || c == '-') ? c : '_');
    }
    uint64_t digest = tt_scramble(tt_digest(tt_str_of(source.url))) ^ tt_digest(source.text);
    return tt_recorder_format(recorder, FOLDER "/%016" PRIx64 "-%s%s", digest, name,
                              tt_str_matches(last, "*.js,*.mjs,*.cjs,*.ts") ? "" : ".js");
}

void tt_store_source(struct tt_recorder *recorder, struct tt_script_source source)
{
    if (recorder->options->no_sources || !*source.url || !source.text.len)
        return;
    const char *path = path_for(recorder, source);
    if (access(tt_recorder_format(recorder, "%s/%s", recorder->directory, path), F_OK) == 0)
        return;
    mkdir(tt_recorder_format(recorder, "%s/" FOLDER, recorder->directory), S_IRWXU);
    if (tt_recorder_save(recorder, path, source.text))
        tt_manifest_add_source(&recorder->manifest, source.url, path,
                               store_map(recorder, source, path));
}

/* A comment in a script can give it any URL, such as that of a file with secrets in it. */
static bool is_script(struct tt_str url, struct tt_str text)
{
    struct tt_str first_line;
    return tt_str_matches(tt_url_path(url), "*.js,*.mjs,*.cjs,*.jsx,*.ts,*.mts,*.cts,*.tsx") ||
           (tt_str_split(&text, '\n', &first_line) && tt_str_matches(first_line, "#!*node*"));
}

void tt_store_source_from_disk(struct tt_recorder *recorder, const char *url)
{
    tt_chars text = {0};
    if (!recorder->options->no_sources && !tt_manifest_has_source(&recorder->manifest, url) &&
        read_local(recorder, tt_str_of(url), &text) &&
        is_script(tt_str_of(url), tt_chars_text(&text)))
        tt_store_source(recorder, (struct tt_script_source){url, tt_chars_text(&text)});
    free(text.items);
}

bool tt_has_source(const char *url)
{
    return *url && !tt_str_matches(tt_str_of(url), "wasm:*,*.wasm,node:*,node-internal:*,"
                                                   "cloudflare:*,cloudflare-internal:*,workerd:*");
}

static bool add_script(struct tt_str call_frame, struct tt_sampled_scripts *scripts)
{
    char id[24];
    struct tt_str written = tt_message_member(call_frame, "scriptId");
    if (tt_str_matches(written, "\"*\""))
        written = (struct tt_str){written.ptr + 1, written.len - 2};
    snprintf(id, sizeof id, "%.*s", TT_STR_ARGS(written));
    if (json_object_get(scripts->urls, id) || !*id || id[strspn(id, "0123456789")])
        return true;
    json_t *url = tt_message_parse(tt_message_member(call_frame, "url"));
    if (json_is_string(url) && tt_has_source(json_string_value(url)))
        return json_object_set_new(scripts->urls, id, url) == 0;
    json_decref(url);
    return true;
}

/* Both kinds of profile have these objects, and no string can hold their key unescaped. */
bool tt_find_sampled_scripts(struct tt_str profile, struct tt_sampled_scripts *scripts)
{
    static const char key[] = "\"callFrame\":";
    bool ok = scripts->urls || (scripts->urls = json_object());
    for (const char *found; ok && (found = tt_str_find(profile, key));) {
        profile = tt_str_after(profile, (size_t)(found - profile.ptr) + strlen(key));
        ok = add_script(profile, scripts);
    }
    return ok;
}

void tt_sampled_scripts_release(struct tt_sampled_scripts *scripts)
{
    json_decref(scripts->urls);
}

struct announcements {
    const json_t *urls;
    const char *worker;
    json_t *scripts; /* the parameters of each Debugger.scriptParsed that is for a sampled one */
    bool out_of_memory;
};

static void note_script(void *context, const char *method, json_t *message)
{
    struct announcements *found = context;
    json_t *script = json_object_get(message, "params");
    if (strcmp(method, "Debugger.scriptParsed") == 0 &&
        strcmp(tt_message_text(message, "worker"), found->worker) == 0 &&
        json_object_get(found->urls, tt_message_text(script, "scriptId")))
        found->out_of_memory |= json_array_append(found->scripts, script) != 0;
}

/* Under wrangler, a frame has only the name of the bundle, and the debugger has its path. */
static bool store_announced(struct tt_recorder *recorder, struct tt_target target,
                            const json_t *urls, const json_t *script, struct tt_error *err)
{
    const char *id = tt_message_text(script, "scriptId");
    json_t *result = tt_inspector_call(
        target.inspector,
        tt_call_to(target, "Debugger.getScriptSource", json_pack("{ss}", "scriptId", id)), err);
    const json_t *text = json_object_get(result, "scriptSource");
    tt_store_source(recorder,
                    (struct tt_script_source){tt_message_text(urls, id),
                                              {json_string_value(text), json_string_length(text)},
                                              tt_message_text(script, "sourceMapURL"),
                                              tt_message_text(script, "url")});
    json_decref(result);
    return result;
}

void tt_store_sources_from_inspector(struct tt_recorder *recorder, struct tt_target target,
                                     const struct tt_sampled_scripts *scripts)
{
    if (recorder->options->no_sources || !json_object_size(scripts->urls))
        return;
    struct announcements found = {scripts->urls, target.worker ? target.worker : "", json_array()};
    struct tt_error err = {0};
    bool ok = tt_enable_debugger(target, note_script, &found, &err);
    for (size_t i = 0; ok && i < json_array_size(found.scripts); i++)
        ok = store_announced(recorder, target, found.urls, json_array_get(found.scripts, i), &err);
    tt_target_command(target, "Debugger.disable", NULL, &(struct tt_error){0});
    if (found.out_of_memory)
        tt_fail_memory(recorder->err);
    if (!ok)
        tt_recorder_warn(recorder, "Not all sampled scripts were stored: %s.", err.message);
    json_decref(found.scripts);
}
