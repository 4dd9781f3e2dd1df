#include "record/profiler.h"

#include "record/sources.h"
#include "json/writer.h"

struct profile_kind {
    const char *stop, *ending, *type;
};

static const struct profile_kind cpu = {"Profiler.stop", "cpuprofile", "cpu-profile"};
static const struct profile_kind heap = {"HeapProfiler.stopSampling", "heapprofile",
                                         "heap-profile"};

/* Without `err`, the answer is not waited for. */
static bool command(struct tt_target target, const char *method, json_t *params,
                    struct tt_error *err)
{
    if (err)
        return tt_target_command(target, method, params, err);
    tt_inspector_send(target.inspector, tt_call_to(target, method, params));
    return true;
}

/* By default V8 reports only what is still alive, and not all that was allocated. */
static bool start_heap_sampling(struct tt_target target, struct tt_error *err)
{
    return command(target, "HeapProfiler.enable", NULL, err) &&
           command(target, "HeapProfiler.startSampling",
                   json_pack("{sb sb}", "includeObjectsCollectedByMajorGC", true,
                             "includeObjectsCollectedByMinorGC", true),
                   err);
}

static bool start_cpu_sampling(struct tt_target target, json_int_t interval_us,
                               struct tt_error *err)
{
    return command(target, "Profiler.enable", NULL, err) &&
           command(target, "Profiler.setSamplingInterval",
                   json_pack("{sI}", "interval", interval_us), err) &&
           command(target, "Profiler.start", NULL, err);
}

void tt_profiler_send_start(struct tt_recorder *recorder, struct tt_target target, bool with_cpu)
{
    if (recorder->options->allocations)
        start_heap_sampling(target, NULL);
    if (with_cpu)
        start_cpu_sampling(target, tt_recorder_interval_us(recorder), NULL);
}

bool tt_profiler_start(struct tt_recorder *recorder, struct tt_target target, struct tt_error *err)
{
    return (!recorder->options->allocations || start_heap_sampling(target, err)) &&
           start_cpu_sampling(target, tt_recorder_interval_us(recorder), err);
}

static void note_context(void *context, const char *method, json_t *message)
{
    json_int_t *id = context;
    if (strcmp(method, "Debugger.scriptParsed") == 0)
        *id = json_integer_value(
            json_object_get(json_object_get(message, "params"), "executionContextId"));
}

static json_t *find_builtin(struct tt_target target, json_t *context, struct tt_error *err)
{
    json_t *params = json_pack("{ss so*}", "expression", "unescape", "contextId", context);
    return tt_inspector_call(target.inspector, tt_call_to(target, "Runtime.evaluate", params), err);
}

/* The parameters of a breakpoint on a built-in function, which never pauses. `context` is for
 * workerd, which has no default one. NULL after filling `err`. */
static json_t *breakpoint_on_builtin(struct tt_target target, json_int_t context,
                                     struct tt_error *err)
{
    json_t *found = find_builtin(target, NULL, &(struct tt_error){0});
    if (!found && !(found = find_builtin(target, json_integer(context), err)))
        return NULL;
    const char *function = tt_message_text(json_object_get(found, "result"), "objectId");
    json_t *breakpoint = json_pack("{ss ss}", "objectId", function, "condition", "false");
    json_decref(found);
    return breakpoint;
}

/* V8 cannot name all the frames of code that it optimized before the profiler started, such as a
 * long loop's or those that workerd has inlined, and gives their samples to the caller. A built-in
 * function may be inlined anywhere, so a breakpoint on one makes V8 discard all such code. */
bool tt_profiler_start_late(struct tt_recorder *recorder, struct tt_target target,
                            struct tt_error *err)
{
    struct tt_error failure = {0};
    json_int_t context = 0;
    json_t *breakpoint = tt_enable_debugger(target, note_context, &context, &failure)
                             ? breakpoint_on_builtin(target, context, &failure)
                             : NULL;
    bool ok = tt_profiler_start(recorder, target, err);
    if (breakpoint)
        tt_target_command(target, "Debugger.setBreakpointOnFunctionCall", breakpoint, &failure);
    tt_target_command(target, "Debugger.disable", NULL, &failure);
    if (ok && failure.code != TT_OK)
        tt_recorder_warn(recorder,
                         "The time of functions that were optimized earlier may be shown as their "
                         "callers': %s.",
                         failure.message);
    return ok;
}

/* No string in a profile can hold this key unescaped. */
static void write_renamed(struct tt_output *out, struct tt_str profile, const json_t *renamed)
{
    static const char key[] = "\"callFrame\":";
    for (const char *found; (found = tt_str_find(profile, key));) {
        size_t length = (size_t)(found - profile.ptr) + strlen(key);
        struct tt_str written = tt_message_member(tt_str_after(profile, length), "url");
        json_t *url = tt_message_parse(written);
        const char *other =
            json_is_string(url) ? tt_message_text(renamed, json_string_value(url)) : "";
        json_decref(url);
        length = *other ? (size_t)(written.ptr - profile.ptr) : length;
        tt_write(out, (struct tt_str){profile.ptr, length});
        if (*other)
            tt_write_json_string(out, tt_str_of(other));
        profile = tt_str_after(profile, length + (*other ? written.len : 0));
    }
    tt_write(out, profile);
}

static bool save_profile(struct tt_recorder *recorder, struct tt_target target,
                         const struct profile_kind *kind, struct tt_recorded_file file,
                         const json_t *renamed, struct tt_sampled_scripts *scripts,
                         struct tt_error *err)
{
    struct tt_str result;
    if (!tt_inspector_call_for_text(target.inspector, tt_call_to(target, kind->stop, NULL), &result,
                                    err))
        return false;
    struct tt_str profile = tt_message_member(result, "profile");
    if (!tt_str_starts_with(profile, "{"))
        return tt_fail(err, TT_ERROR_INPUT, "the inspector answered %s with no profile",
                       kind->stop);
    file.path = tt_recorder_format(recorder, "%s.%s", file.path, kind->ending);
    file.type = kind->type;
    struct tt_output changed = {.descriptor = TT_TO_MEMORY};
    if (json_object_size(renamed)) {
        write_renamed(&changed, profile, renamed);
        profile = tt_output_text(&changed);
    }
    bool ok = (!changed.failure || tt_fail_memory(err)) &&
              (tt_recorder_save(recorder, file.path, profile) ||
               tt_fail(err, TT_ERROR_OUTPUT, "%s could not be written", file.path));
    if (ok)
        tt_manifest_add_file(&recorder->manifest, file);
    ok = ok && (recorder->options->no_sources || tt_find_sampled_scripts(profile, scripts) ||
                tt_fail_memory(err));
    tt_output_release(&changed);
    return ok;
}

bool tt_profiler_save(struct tt_recorder *recorder, struct tt_target target,
                      struct tt_recorded_file file, struct tt_error *err)
{
    return tt_profiler_save_renamed(recorder, target, file, NULL, err);
}

bool tt_profiler_save_renamed(struct tt_recorder *recorder, struct tt_target target,
                              struct tt_recorded_file file, const json_t *renamed,
                              struct tt_error *err)
{
    struct tt_sampled_scripts scripts = {0};
    bool ok = save_profile(recorder, target, &cpu, file, renamed, &scripts, err) &&
              (!recorder->options->allocations ||
               save_profile(recorder, target, &heap, file, renamed, &scripts, err));
    if (ok)
        tt_store_sources_from_inspector(recorder, target, &scripts);
    tt_sampled_scripts_release(&scripts);
    return ok;
}
