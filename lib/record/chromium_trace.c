#include "record/chromium_trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/number.h"
#include "record/chromium_events.h"
#include "record/chromium_sources.h"
#include "record/profiler.h"
#include "symbols/url.h"
#include "json/writer.h"

#define TRACE_NAME "trace.json"
#define HIDDEN "disabled-by-default-"

enum { BUFFER_KB = 1200000, END_SECONDS = 30 };

static const char panel_categories[] =
    "blink.console,blink.user_timing,loading,devtools.timeline,v8.execute,v8,cppgc,navigation,"
    "rail," HIDDEN "devtools.timeline," HIDDEN "devtools.timeline.frame," HIDDEN
    "devtools.timeline.stack," HIDDEN "devtools.target-rundown," HIDDEN "layout_shift.debug," HIDDEN
    "v8.inspector," HIDDEN "lighthouse";
static const char sample_categories[] = HIDDEN "v8.cpu_profiler," HIDDEN "v8.cpu_profiler.hires";
static const char source_categories[] =
    HIDDEN "devtools.v8-source-rundown," HIDDEN "devtools.v8-source-rundown-sources";

static void add_categories(json_t *list, const char *categories)
{
    for (struct tt_str rest = tt_str_of(categories), name; tt_str_split(&rest, ',', &name);)
        json_array_append_new(list, json_stringn(name.ptr, name.len));
}

bool tt_tab_start_trace(struct tt_tab *tab)
{
    const struct tt_record_options *options = tab->recorder->options;
    json_t *categories = json_array();
    add_categories(categories, panel_categories);
    if (!options->interval)
        add_categories(categories, sample_categories);
    /* Chromium 156 crashes if the inspector's profiler starts under these. */
    if (!options->no_sources && !options->interval)
        add_categories(categories, source_categories);
    json_t *params =
        json_pack("{ss s{ss si so s[s]}}", "transferMode", "ReturnAsStream", "traceConfig",
                  "recordMode", "recordUntilFull", "traceBufferSizeInKb", BUFFER_KB,
                  "includedCategories", categories, "excludedCategories", "*");
    if (!tt_target_command(tab->page, "Tracing.start", params, tab->recorder->err))
        return false;
    tt_profiler_send_start(tab->recorder, tab->page, options->interval);
    return true;
}

/* The page's own thread or a worker's, with what the inspector's profilers gave for it. */
struct thread {
    struct tt_target target;
    struct tt_sampled_scripts scripts;
    struct tt_str profile; /* of the CPU */
    int64_t start;
    int64_t pid, tid, distance; /* of the nearest event that says that a profiler started */
};

struct saver {
    struct tt_tab *tab;
    const char *path;
    json_t *sampled_urls; /* a set */
    TT_VECTOR(struct thread) threads;
    int64_t lost_threads;
    int64_t pid; /* of the page */
};

static bool stop_profiler(struct tt_tab *tab, struct thread *thread, const char *method,
                          struct tt_str *profile)
{
    struct tt_inspector_call call = tt_call_to(thread->target, method, NULL);
    call.timeout_ns = 2 * TT_STOP_DEADLINE;
    if (!tt_inspector_call_for_text(thread->target.inspector, call, profile, &(struct tt_error){0}))
        return false;
    *profile = tt_message_member(*profile, "profile");
    tt_tab_find_scripts(tab, *profile, &thread->scripts);
    return profile->len;
}

static bool keep_cpu_profile(struct tt_tab *tab, struct thread *thread)
{
    struct tt_str text;
    int64_t start_us;
    if (!stop_profiler(tab, thread, "Profiler.stop", &text) ||
        !tt_parse_integer(tt_message_member(text, "startTime"), &start_us))
        return false;
    thread->profile = tt_str_of(tt_recorder_format(tab->recorder, "%.*s", TT_STR_ARGS(text)));
    thread->start = tt_multiply(start_us, 1000);
    return true;
}

static bool save_heap_profile(struct tt_tab *tab, struct thread *thread,
                              struct tt_recorded_file file)
{
    struct tt_str text;
    file.type = "heap-profile";
    /* Unlike the CPU profiler's, this call would wait for a script that never ends. */
    tt_inspector_send(thread->target.inspector,
                      tt_call_to(thread->target, "Runtime.terminateExecution", NULL));
    if (!stop_profiler(tab, thread, "HeapProfiler.stopSampling", &text) ||
        !tt_recorder_save(tab->recorder, file.path, text))
        return false;
    tt_manifest_add_file(&tab->recorder->manifest, file);
    return true;
}

static void stop_thread(struct saver *saver, const char *session, struct tt_recorded_file heap_file)
{
    struct tt_tab *tab = saver->tab;
    const struct tt_record_options *options = tab->recorder->options;
    if (!TT_PUSH(&saver->threads,
                 (struct thread){{tab->page.inspector, session}, .distance = INT64_MAX})) {
        tt_fail_memory(tab->recorder->err);
        return;
    }
    struct thread *thread = &TT_LAST(&saver->threads);
    saver->lost_threads += (options->interval && !keep_cpu_profile(tab, thread)) ||
                           (options->allocations && !save_heap_profile(tab, thread, heap_file));
}

static void stop_profilers(struct saver *saver)
{
    struct tt_tab *tab = saver->tab;
    struct tt_recorder *recorder = tab->recorder;
    if (tab->has_crashed || !(recorder->options->interval || recorder->options->allocations))
        return;
    stop_thread(saver, tab->page.session,
                (struct tt_recorded_file){"page.heapprofile", .name = "page"});
    for (size_t i = 0; i < tab->subtargets.count; i++) {
        struct tt_subtarget worker = tab->subtargets.items[i];
        struct tt_str script = tt_last_part(tt_url_path(tt_str_of(worker.url)));
        struct tt_recorded_file file = {
            tt_recorder_format(recorder, "worker-%zu.heapprofile", i + 1),
            .name = tt_recorder_format(recorder, "worker %.*s", TT_STR_ARGS(script))};
        if (worker.is_worker && worker.has_ended)
            saver->lost_threads++;
        else if (worker.is_worker && worker.is_running)
            stop_thread(saver, worker.session, file);
    }
}

static bool end_trace(struct tt_tab *tab, struct tt_error *err)
{
    if (!tt_target_command(tab->page, "Tracing.end", NULL, err))
        return false;
    for (int64_t deadline = tt_now() + TT_SECONDS(END_SECONDS);
         !tab->trace_end && tt_now() < deadline;)
        if (!tt_inspector_poll(tab->page.inspector, TT_SECONDS(1)))
            return tt_fail(err, TT_ERROR_INPUT,
                           "the browser ended before it handed over its trace");
    if (json_is_true(json_object_get(tab->trace_end, "dataLossOccurred")))
        tt_recorder_warn(
            tab->recorder,
            "The browser lost trace events, so totals are too low. Record for a shorter time.");
    return tab->trace_end ||
           tt_fail(err, TT_ERROR_INPUT, "the browser did not hand over its trace within %d s",
                   END_SECONDS);
}

static bool close_file(struct tt_output *out, const char *path, struct tt_error *err)
{
    tt_output_flush(out);
    int failure = out->failure;
    if (close(out->descriptor) != 0 && !failure)
        failure = errno;
    tt_output_release(out);
    return !failure || tt_fail_errno(err, TT_ERROR_OUTPUT, path, failure);
}

static bool download(struct saver *saver)
{
    struct tt_tab *tab = saver->tab;
    struct tt_error *err = tab->recorder->err;
    struct tt_output out = {.descriptor =
                                open(saver->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (out.descriptor < 0)
        return tt_fail_errno(err, TT_ERROR_OUTPUT, saver->path, errno);
    bool ok = tt_tab_read_stream(tab, tt_message_text(tab->trace_end, "stream"), &out, err);
    return close_file(&out, saver->path, err) && ok;
}

/* A mark ends with the last work that began before the page came to rest. */
static void extend_mark(struct tt_tab *tab, const struct tt_chromium_event *event)
{
    static const char work[] =
        "FunctionCall,EvaluateScript,v8.evaluateModule,EventDispatch,RunMicrotasks,"
        "TimerFire,HandlePostMessage,ParseHTML,ResourceFinish,UpdateLayoutTree,Layout,PrePaint,"
        "Paint,Layerize,Commit";
    for (size_t i = 0; i < tab->marks.count; i++) {
        struct tt_mark *mark = &tab->marks.items[i];
        int64_t end = TT_MIN(tt_add(event->ts, event->dur ? event->dur : 1000), mark->quiet_at);
        if (event->ts >= mark->start && event->ts < mark->quiet_at && end > mark->end &&
            tt_str_matches(tt_str_of(event->name), work))
            mark->end = end;
    }
}

static void find_threads(struct saver *saver, const struct tt_chromium_event *event)
{
    for (size_t i = 0; i < saver->threads.count; i++) {
        struct thread *thread = &saver->threads.items[i];
        int64_t distance = imaxabs(tt_subtract(event->ts, thread->start));
        if (thread->profile.len && distance < thread->distance) {
            thread->pid = event->pid;
            thread->tid = event->tid;
            thread->distance = distance;
        }
    }
}

static void add_urls(struct saver *saver, const struct tt_sampled_scripts *scripts)
{
    for (void *at = json_object_iter(scripts->urls); at;
         at = json_object_iter_next(scripts->urls, at))
        if (json_object_set_new(saver->sampled_urls, json_string_value(json_object_iter_value(at)),
                                json_true()) != 0)
            tt_fail_memory(saver->tab->recorder->err);
}

/* Each thread numbers its scripts by itself, so only the URLs are kept. */
static void note_chunk(struct saver *saver, struct tt_str chunk)
{
    struct tt_sampled_scripts scripts = {0};
    tt_tab_find_scripts(saver->tab, chunk, &scripts);
    add_urls(saver, &scripts);
    tt_sampled_scripts_release(&scripts);
}

static void survey(void *context, const struct tt_chromium_event *event)
{
    struct saver *saver = context;
    extend_mark(saver->tab, event);
    if (strcmp(event->name, "ProfileChunk") == 0)
        note_chunk(saver, event->text);
    else if (strcmp(event->name, "CpuProfiler::StartProfiling") == 0)
        find_threads(saver, event);
    else if (strcmp(event->name, "CommitLoad") == 0 && !saver->pid)
        saver->pid = event->pid;
}

static void begin_event(struct tt_output *out, const char *name, int64_t pid, int64_t tid,
                        int64_t ts)
{
    tt_write_text(out, ",\n{\"name\":");
    tt_write_json_string(out, tt_str_of(name));
    tt_write_format(out, ",\"pid\":%" PRId64 ",\"tid\":%" PRId64 ",\"ts\":%" PRId64 ",", pid, tid,
                    ts / 1000);
}

/* As performance.measure() would, but the page cannot see these and navigating does not end them.
 */
static void write_marks(const struct saver *saver, struct tt_output *out)
{
    for (size_t i = 0; i < 2 * saver->tab->marks.count; i++) {
        const struct tt_mark *mark = &saver->tab->marks.items[i / 2];
        begin_event(out, mark->name, saver->pid, saver->pid, i % 2 ? mark->end + 999 : mark->start);
        tt_write_format(out,
                        "\"cat\":\"blink.user_timing\",\"ph\":\"%c\",\"id2\":{\"local\":\"0x7ace%"
                        "zx\"},\"args\":{}}",
                        "be"[i % 2], i / 2);
    }
}

static void write_member(struct tt_output *out, const char *before, struct tt_str profile,
                         const char *key)
{
    struct tt_str list = tt_message_member(profile, key);
    tt_write_format(out, "%s\"%s\":", before, key);
    tt_write(out, list.len ? list : tt_str_of("[]"));
}

static void begin_profile_event(struct tt_output *out, const char *name,
                                const struct thread *thread)
{
    begin_event(out, name, thread->pid, thread->tid, thread->start);
    tt_write_format(out,
                    "\"cat\":\"" HIDDEN "v8.cpu_profiler\",\"ph\":\"P\",\"id\":\"0x%" PRIx64
                    "\",\"args\":{\"data\":{",
                    (uint64_t)thread->tid);
}

static void write_profile(struct tt_output *out, const struct thread *thread)
{
    begin_profile_event(out, "Profile", thread);
    tt_write_format(out, "\"startTime\":%" PRId64 "}}}", thread->start / 1000);
    begin_profile_event(out, "ProfileChunk", thread);
    write_member(out, "\"cpuProfile\":{", thread->profile, "nodes");
    write_member(out, ",", thread->profile, "samples");
    write_member(out, "},", thread->profile, "timeDeltas");
    tt_write_text(out, "}}}");
}

static void write_profiles(struct saver *saver, struct tt_output *out)
{
    for (size_t i = 0; i < saver->threads.count; i++) {
        const struct thread *thread = &saver->threads.items[i];
        if (thread->pid)
            write_profile(out, thread);
        else
            saver->lost_threads += thread->profile.len > 0;
    }
}

/* What follows the events is only the metadata, so it is written again after the new ones. */
static bool add_events(struct saver *saver, int64_t at)
{
    struct tt_error *err = saver->tab->recorder->err;
    struct tt_output out = {.descriptor = open(saver->path, O_RDWR | O_CLOEXEC)};
    if (out.descriptor < 0)
        return tt_fail_errno(err, TT_ERROR_OUTPUT, saver->path, errno);
    size_t size = (size_t)TT_MAX(lseek(out.descriptor, 0, SEEK_END) - at, 0);
    char *rest = tt_allocate(size, 1);
    if (!rest || pread(out.descriptor, rest, size, at) != (ssize_t)size ||
        lseek(out.descriptor, at, SEEK_SET) != at) {
        out.failure = rest ? EIO : ENOMEM;
    } else {
        write_marks(saver, &out);
        write_profiles(saver, &out);
        tt_write(&out, (struct tt_str){rest, size});
    }
    free(rest);
    return close_file(&out, saver->path, err);
}

static void store_sources(struct saver *saver)
{
    struct tt_recorder *recorder = saver->tab->recorder;
    for (size_t i = 0; i < saver->threads.count; i++) {
        const struct thread *thread = &saver->threads.items[i];
        if (recorder->options->interval)
            tt_store_sources_from_inspector(recorder, thread->target, &thread->scripts);
        else
            add_urls(saver, &thread->scripts);
    }
    tt_tab_store_sources(saver->tab, saver->path, saver->sampled_urls);
}

static void warn_of_losses(const struct saver *saver)
{
    struct tt_recorder *recorder = saver->tab->recorder;
    const struct tt_record_options *options = recorder->options;
    const char *lost = !options->interval     ? "allocations"
                       : options->allocations ? "samples and allocations"
                                              : "samples";
    const char *advice = options->interval ? " Without --interval, the samples are kept." : "";
    if (saver->threads.count && saver->tab->navigations > 1)
        tt_recorder_warn(recorder, "The page navigated, so the %s from before that are missing.%s",
                         lost, advice);
    else if (saver->lost_threads)
        tt_recorder_warn(
            recorder,
            "The %s of %" PRId64
            " thread%s are missing, as happens when a worker ends before the recording does.%s",
            lost, saver->lost_threads, TT_PLURAL(saver->lost_threads), advice);
}

bool tt_tab_save_trace(struct tt_tab *tab)
{
    struct tt_recorder *recorder = tab->recorder;
    struct saver saver = {tab, tt_recorder_format(recorder, "%s/" TRACE_NAME, recorder->directory),
                          json_object()};
    stop_profilers(&saver);
    bool ok = end_trace(tab, recorder->err) && download(&saver);
    if (ok)
        tt_manifest_add_file(&recorder->manifest, (struct tt_recorded_file){TRACE_NAME, "trace"});
    int64_t end = ok ? tt_each_chromium_event(saver.path, survey, &saver, recorder->err) : 0;
    ok = end && add_events(&saver, end);
    if (ok)
        store_sources(&saver);
    if (ok)
        warn_of_losses(&saver);
    for (size_t i = 0; i < saver.threads.count; i++)
        tt_sampled_scripts_release(&saver.threads.items[i].scripts);
    free(saver.threads.items);
    json_decref(saver.sampled_urls);
    return ok;
}
