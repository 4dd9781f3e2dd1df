#include "record/workerd/worker_scripts.h"

#include "base/hash.h"
#include "base/path.h"
#include "io/whole_file.h"
#include "record/sources.h"

/* The file with this text among those that the configuration embeds, or NULL. */
static const char *find_embedded(struct tt_recorder *recorder, const char *config,
                                 struct tt_str text)
{
    static const char keyword[] = "embed \"";
    tt_chars settings = {0}, bytes = {0};
    const char *path = NULL;
    tt_read_whole_file(config, &settings);
    struct tt_str rest = tt_chars_text(&settings), name;
    for (const char *found; !path && (found = tt_str_find(rest, keyword));) {
        rest = tt_str_after(rest, (size_t)(found - rest.ptr) + strlen(keyword));
        if (!tt_str_split(&rest, '"', &name))
            break;
        path = tt_recorder_format(recorder, "%.*s%.*s", (int)(tt_base_name(config) - config),
                                  config, TT_STR_ARGS(name));
        if (tt_read_whole_file(path, &bytes) != TT_FILE_READ ||
            !tt_str_equal(tt_chars_text(&bytes), text))
            path = NULL;
    }
    free(settings.items);
    free(bytes.items);
    return path;
}

/* Counted from 1, or 0 when memory runs out. */
static size_t version_of(json_t *versions, struct tt_script_source source)
{
    json_int_t digest = (json_int_t)(tt_scramble(tt_digest(source.text)) ^ tt_digest(source.map));
    if (!json_object_get(versions, source.url))
        json_object_set_new(versions, source.url, json_array());
    json_t *digests = json_object_get(versions, source.url);
    for (size_t i = 0; i < json_array_size(digests); i++)
        if (json_integer_value(json_array_get(digests, i)) == digest)
            return i + 1;
    return json_array_append_new(digests, json_integer(digest)) ? 0 : json_array_size(digests);
}

static bool store(struct tt_recorder *recorder, struct tt_worker_scripts scripts,
                  struct tt_script_source source)
{
    const char *name = source.url,
               *embedded =
                   *source.map_url ? find_embedded(recorder, scripts.config, source.text) : NULL;
    tt_chars map = {0};
    source.location = embedded ? embedded : source.location;
    if (tt_find_source_map(recorder, source, &map))
        source.map = tt_chars_text(&map);
    size_t version = version_of(scripts.versions, source);
    if (version > 1)
        source.url = tt_recorder_format(recorder, "%s?%zu", name, version);
    bool ok = version == 1 ||
              (version && json_object_set_new(scripts.renamed, name, json_string(source.url)) == 0);
    if (ok)
        tt_store_source(recorder, source);
    free(map.items);
    return ok || tt_fail_memory(recorder->err);
}

/* Miniflare adds a sourceURL comment, which the debugger takes for the URL and frames do not. */
static const char *name_of(const json_t *script)
{
    return tt_message_text(script, "embedderName");
}

static void note_script(void *list, const char *method, json_t *message)
{
    json_t *script = json_object_get(message, "params");
    if (strcmp(method, "Debugger.scriptParsed") == 0 && tt_has_source(name_of(script)))
        json_array_append(list, script);
}

static bool fetch_and_store(struct tt_recorder *recorder, struct tt_target target,
                            struct tt_worker_scripts scripts, const json_t *script,
                            struct tt_error *err)
{
    json_t *which = json_pack("{ss}", "scriptId", tt_message_text(script, "scriptId"));
    json_t *result = tt_inspector_call(target.inspector,
                                       tt_call_to(target, "Debugger.getScriptSource", which), err);
    const json_t *text = json_object_get(result, "scriptSource");
    bool ok = result &&
              store(recorder, scripts,
                    (struct tt_script_source){name_of(script),
                                              {json_string_value(text), json_string_length(text)},
                                              tt_message_text(script, "sourceMapURL"),
                                              tt_message_text(script, "url")});
    json_decref(result);
    return ok;
}

/* A profile lacks the frames of code that was optimized before it began. V8 discards that code when
 * asked where breakpoints could go, and optimizes anew once the debugger is off. */
static void discard_optimized_code(struct tt_target target, const json_t *script)
{
    json_t *range = json_pack("{s{ss si}}", "start", "scriptId",
                              tt_message_text(script, "scriptId"), "lineNumber", 0);
    tt_target_command(target, "Debugger.getPossibleBreakpoints", range, &(struct tt_error){0});
}

bool tt_prepare_worker_scripts(struct tt_recorder *recorder, struct tt_inspector *inspector,
                               struct tt_worker_scripts scripts, struct tt_error *err)
{
    struct tt_target target = {inspector};
    json_t *loaded = json_array();
    bool ok =
        (loaded || tt_fail_memory(err)) && tt_enable_debugger(target, note_script, loaded, err);
    for (size_t i = 0; ok && i < json_array_size(loaded); i++) {
        const json_t *script = json_array_get(loaded, i);
        if (scripts.have_run)
            discard_optimized_code(target, script);
        ok = recorder->options->no_sources ||
             fetch_and_store(recorder, target, scripts, script, err);
    }
    json_decref(loaded);
    return ok && tt_target_command(target, "Debugger.disable", NULL, err);
}
