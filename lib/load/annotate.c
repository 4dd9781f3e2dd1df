#include "load/annotate.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/digits.h"
#include "base/sort.h"

struct tt_annotated_file {
    const struct tt_path *path;
    uint32_t first_thread, end_thread;
    struct tt_interval extent; /* on CLOCK_MONOTONIC; it ends before it starts if it is empty */
    int64_t monotonic_offset;
};

static uint32_t intern(struct tt_trace *trace, const char *text)
{
    return text ? tt_trace_intern(trace, tt_str_of(text)) : 0;
}

static void name_profile(struct tt_trace *trace, struct tt_thread *thread,
                         const struct tt_recording_file *file)
{
    const char *name = file->name ? file->name : file->worker;
    if (name)
        thread->name = intern(trace, name);
    thread->has_given_name = name != NULL;
    thread->is_main = file->tid <= 0 && !file->worker;
    thread->profile_worker = intern(trace, file->worker);
    thread->is_workerd_profile |= file->worker && file->content == TT_CPU_PROFILE;
}

void tt_annotate_file(struct tt_annotator *annotator, const struct tt_path *path)
{
    struct tt_trace *trace = annotator->builder->trace;
    const struct tt_builder_file *read = &annotator->builder->file;
    struct tt_annotated_file file = {
        path, read->first_thread, (uint32_t)trace->threads.count, {read->start, read->end}};
    for (uint32_t id = file.first_thread; id < file.end_thread; id++) {
        struct tt_thread *thread = &trace->threads.items[id];
        if (path->listed->content != TT_TRACE)
            name_profile(trace, thread, path->listed);
        if (thread->samples.count) {
            file.extent.start = TT_MIN(file.extent.start, thread->samples.items->ts);
            file.extent.end = TT_MAX(file.extent.end, TT_LAST(&thread->samples).ts);
        }
        file.monotonic_offset = thread->monotonic_offset;
    }
    if (file.extent.start <= file.extent.end)
        file.extent = (struct tt_interval){tt_subtract(file.extent.start, file.monotonic_offset),
                                           tt_subtract(file.extent.end, file.monotonic_offset)};
    tt_trace_allocated(trace, TT_PUSH(&annotator->files, file));
}

/* A process is named after its main thread. */
static void annotate_process(struct tt_trace *trace, const struct tt_annotated_file *file)
{
    const struct tt_recording_file *listed = file->path->listed;
    const char *ended_by = file->path->recording->ended_by;
    for (uint32_t id = file->first_thread; id < file->end_thread; id++) {
        struct tt_process *process = &trace->processes.items[trace->threads.items[id].process];
        if (listed->pid == TT_NONE || process->pid != listed->pid)
            continue;
        if (listed->name && listed->tid <= 0 && !listed->worker)
            process->name = intern(trace, listed->name);
        process->is_launcher |= listed->is_launcher;
        process->was_stopped = ended_by && strcmp(ended_by, "program") != 0;
    }
}

/* If nothing else was recorded, the launcher is what the user came for. */
static void show_lone_launchers(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count; id++)
        if (!trace->processes.items[trace->threads.items[id].process].is_launcher)
            return;
    for (size_t id = 1; id < trace->processes.count; id++)
        trace->processes.items[id].is_launcher = false;
}

static void repeat_warnings(struct tt_warnings *warnings, const struct tt_recording *recording)
{
    char sentences[sizeof warnings->of->detail] = "";
    for (size_t i = 0, used = 0; i < recording->warnings.count && used < sizeof sentences; i++)
        used += (size_t)snprintf(sentences + used, sizeof sentences - used, " %s",
                                 recording->warnings.items[i]);
    if (recording->warnings.count)
        tt_warn(warnings, TT_WARN_FROM_RECORDER, (int64_t)recording->warnings.count, "%s:%s",
                recording->directory, sentences);
}

static void warn_of_failure(struct tt_warnings *warnings, const struct tt_recording *recording)
{
    const struct tt_recording_process *failed = tt_recording_failure(recording);
    if (failed)
        tt_warn(warnings, TT_WARN_FAILED_RUN, 1, "%s: the %.100s %s %" PRId64, recording->directory,
                failed->role ? failed->role : "program",
                failed->signal > 0 ? "was ended by signal" : "exited with status",
                failed->signal > 0 ? failed->signal : failed->exit_status);
    else if (recording->ended_by && strcmp(recording->ended_by, "error") == 0)
        tt_warn(warnings, TT_WARN_FAILED_RUN, 1, "%s: an error ended it", recording->directory);
}

void tt_warn_of_recording(struct tt_warnings *warnings, const struct tt_recording *recording)
{
    repeat_warnings(warnings, recording);
    warn_of_failure(warnings, recording);
}

static void annotate_recording(struct tt_trace *trace, const struct tt_recording *recording)
{
    for (size_t i = 0; i < recording->sources.count; i++) {
        const struct tt_recording_source *source = &recording->sources.items[i];
        struct tt_stored_source stored = {intern(trace, source->url), intern(trace, source->path),
                                          intern(trace, source->map)};
        tt_trace_allocated(trace, !stored.url || TT_PUSH(&trace->stored_sources, stored));
    }
    struct tt_digits digits;
    if (recording->throttle > 1)
        tt_trace_set(trace, tt_str_of(TT_SETTING_CPU_THROTTLING),
                     tt_double_text(recording->throttle, &digits));
    trace->project_root = intern(trace, recording->root);
    tt_warn_of_recording(&trace->warnings, recording);
}

static bool starts_recording(const struct tt_annotator *annotator, size_t index)
{
    const struct tt_annotated_file *file = &annotator->files.items[index];
    return !index || file->path->recording != file[-1].path->recording;
}

void tt_annotate_trace(const struct tt_annotator *annotator)
{
    struct tt_trace *trace = annotator->builder->trace;
    for (size_t i = 0; i < annotator->files.count; i++) {
        annotate_process(trace, &annotator->files.items[i]);
        if (starts_recording(annotator, i))
            annotate_recording(trace, annotator->files.items[i].path->recording);
    }
    if (annotator->files.count)
        show_lone_launchers(trace);
}

/* One recording, on the trace's clock. */
struct run {
    struct tt_interval extent;
    const struct tt_recording *recording;
    int64_t monotonic_offset; /* workerd's clock also counts the time that the machine slept */
};

typedef TT_VECTOR(struct run) runs;

static bool measure_runs(const struct tt_annotator *annotator, runs *list)
{
    for (size_t i = 0; i < annotator->files.count; i++) {
        const struct tt_annotated_file *file = &annotator->files.items[i];
        if (starts_recording(annotator, i) &&
            !TT_PUSH(list, (struct run){{INT64_MAX, TT_NONE}, file->path->recording}))
            return false;
        struct run *run = &list->items[list->count - 1];
        run->extent.start = TT_MIN(run->extent.start, file->extent.start);
        run->extent.end = TT_MAX(run->extent.end, file->extent.end);
        if (file->monotonic_offset)
            run->monotonic_offset = file->monotonic_offset;
    }
    for (size_t i = 0; i < list->count; i++) {
        struct run *run = &list->items[i];
        run->extent = (struct tt_interval){tt_add(run->extent.start, run->monotonic_offset),
                                           tt_add(run->extent.end, run->monotonic_offset)};
    }
    return tt_sort_by_key(list->items, list->count, sizeof *list->items);
}

/* There is one window for all, so a warm-up during which another recording runs has to stay. */
void tt_annotate_warmups(const struct tt_annotator *annotator)
{
    struct tt_trace *trace = annotator->builder->trace;
    runs list = {0};
    if (trace->weights.are_untimed || !tt_trace_allocated(trace, measure_runs(annotator, &list)))
        list.count = 0;
    int64_t earlier_end = TT_NONE;
    for (size_t i = 0; i < list.count; i++) {
        const struct run *run = &list.items[i];
        int64_t until = run->recording->warmup_until;
        struct tt_interval warmup = {run->extent.start, tt_add(until, run->monotonic_offset)};
        bool has_warmup = until != TT_NONE && warmup.start < warmup.end;
        if (has_warmup && (earlier_end > warmup.start ||
                           (i + 1 < list.count && run[1].extent.start < warmup.end)))
            tt_warn(&trace->warnings, TT_WARN_WARMUP_SHOWN, 1, "%s", run->recording->directory);
        else if (has_warmup)
            tt_trace_allocated(trace, TT_PUSH(&trace->warmups, warmup));
        earlier_end = TT_MAX(earlier_end, run->extent.end);
    }
    free(list.items);
}
