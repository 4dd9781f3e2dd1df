/* Reads what the preload says of each thread. preload/thread.js writes it. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sort.h"
#include "io/whole_file.h"
#include "record/node.h"
#include "record/sources.h"

static const char *const stage_names[] = {
    [TT_NODE_RUNNING] = "running", [TT_NODE_SAVING] = "saving", [TT_NODE_SAVED] = "saved"};

struct path {
    char text[PATH_MAX];
};

struct thread {
    int64_t pid, tid;
    enum tt_node_stage stage;
    json_t *state; /* NULL if it was cut short */
};

typedef TT_VECTOR(struct thread) threads;

static struct path state_path(const struct tt_recorder *recorder, struct thread thread)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/threads/%" PRId64 ".%" PRId64 ".%s",
             recorder->scratch, thread.pid, thread.tid, stage_names[thread.stage]);
    return path;
}

static json_t *read_state(const struct tt_recorder *recorder, struct thread thread)
{
    tt_chars text = {0};
    json_t *state = tt_read_whole_file(state_path(recorder, thread).text, &text) == TT_FILE_READ
                        ? tt_message_parse(tt_chars_text(&text))
                        : NULL;
    free(text.items);
    return state;
}

static bool is_launcher(const json_t *state)
{
    return json_is_true(json_object_get(state, "launcher"));
}

/* The stages are tried in their order, so a file that is renamed meanwhile is not missed. */
enum tt_node_stage tt_node_stage_of(const struct tt_recorder *recorder, pid_t pid)
{
    for (enum tt_node_stage stage = TT_NODE_RUNNING; stage <= TT_NODE_SAVED; stage++)
        if (access(state_path(recorder, (struct thread){pid, 0, stage}).text, F_OK) == 0)
            return stage;
    return TT_NODE_UNKNOWN;
}

bool tt_node_is_launcher(const struct tt_recorder *recorder, pid_t pid)
{
    enum tt_node_stage stage = tt_node_stage_of(recorder, pid);
    json_t *state = stage ? read_state(recorder, (struct thread){pid, 0, stage}) : NULL;
    bool result = is_launcher(state);
    json_decref(state);
    return result;
}

bool tt_node_listens_for(const struct tt_recorder *recorder, pid_t pid, int signal)
{
    struct path path;
    struct stat status;
    snprintf(path.text, sizeof path.text, "%s/%ld.%s", recorder->scratch, (long)pid,
             signal == SIGINT ? "SIGINT" : "SIGTERM");
    return stat(path.text, &status) == 0 && status.st_size;
}

static DIR *open_states(const struct tt_recorder *recorder)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/threads", recorder->scratch);
    return opendir(path.text);
}

/* False at the end of the folder, which may be NULL. */
static bool next_thread(DIR *folder, struct thread *thread)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char *rest;
        *thread = (struct thread){strtoll(entry->d_name, &rest, 10)};
        thread->tid = *rest ? strtoll(rest + 1, &rest, 10) : 0;
        for (thread->stage = TT_NODE_RUNNING; thread->stage <= TT_NODE_SAVED; thread->stage++)
            if (*rest && strcmp(rest + 1, stage_names[thread->stage]) == 0)
                return true;
    }
    return false;
}

bool tt_node_has_started(const struct tt_recorder *recorder)
{
    DIR *folder = open_states(recorder);
    bool has_any = next_thread(folder, &(struct thread){0});
    if (folder)
        closedir(folder);
    return has_any;
}

static int compare_threads(const void *a, const void *b, const void *context)
{
    const struct thread *x = a, *y = b;
    (void)context;
    return x->pid != y->pid ? TT_COMPARE(x->pid, y->pid) : TT_COMPARE(x->tid, y->tid);
}

static bool list_threads(const struct tt_recorder *recorder, threads *all)
{
    DIR *folder = open_states(recorder);
    bool ok = true;
    for (struct thread thread; ok && next_thread(folder, &thread);)
        if ((ok = TT_PUSH(all, thread)))
            TT_LAST(all).state = read_state(recorder, thread);
    if (folder)
        closedir(folder);
    return ok && tt_sort(all->items, all->count, sizeof *all->items, compare_threads, NULL);
}

static bool is_saved(const struct thread *thread)
{
    return thread->stage == TT_NODE_SAVED && thread->state &&
           !json_object_get(thread->state, "error");
}

/* Two threads add to a trace, so neither knows when it is complete. */
static void close_trace(struct tt_recorder *recorder, const char *path)
{
    FILE *file = fopen(path, "a");
    bool ok = file && fputs("\n]}\n", file) >= 0;
    if ((file && fclose(file) != 0) || !ok)
        tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, path, errno);
}

/* What a thread left that did not finish saving may be cut short, and is removed. */
static void collect_files(struct tt_recorder *recorder, const struct thread *thread, bool hidden)
{
    static const struct {
        const char *extension, *type;
    } kinds[] = {
        {"cpuprofile", "cpu-profile"}, {"heapprofile", "heap-profile"}, {"trace.json", "trace"}};
    for (size_t i = 0; i < TT_COUNT(kinds); i++) {
        const char *name = tt_recorder_format(recorder, "node-%" PRId64 "-%" PRId64 ".%s",
                                              thread->pid, thread->tid, kinds[i].extension);
        const char *path = tt_recorder_format(recorder, "%s/%s", recorder->directory, name);
        if (!is_saved(thread))
            unlink(path);
        if (access(path, F_OK) != 0)
            continue;
        if (strcmp(kinds[i].type, "trace") == 0)
            close_trace(recorder, path);
        tt_manifest_add_file(&recorder->manifest,
                             (struct tt_recorded_file){
                                 name, kinds[i].type, thread->pid, thread->tid,
                                 tt_message_text(thread->state, "name"), .is_launcher = hidden});
    }
}

static void collect_sources(struct tt_recorder *recorder, const json_t *sources)
{
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const char *url = tt_message_text(json_array_get(sources, i), "url");
        const char *copy = tt_message_text(json_array_get(sources, i), "copy");
        tt_chars text = {0};
        if (*copy && tt_read_whole_file(copy, &text) == TT_FILE_READ)
            tt_store_source(recorder, (struct tt_script_source){url, tt_chars_text(&text)});
        else
            tt_store_source_from_disk(recorder, url);
        free(text.items);
    }
}

static const char *describe(struct tt_recorder *recorder, const struct thread *thread)
{
    const char *name = tt_message_text(thread->state, "name");
    return thread->tid
               ? tt_recorder_format(recorder, "Worker thread %" PRId64 " of process %" PRId64,
                                    thread->tid, thread->pid)
               : tt_recorder_format(recorder, "Process %" PRId64 " (%s)", thread->pid, name);
}

static const char *reason_for_loss(const struct thread *thread)
{
    if (json_object_get(thread->state, "error"))
        return tt_message_text(thread->state, "error");
    if (thread->stage == TT_NODE_SAVING)
        return "it was ended while it was saving its profile";
    return thread->tid ? "it ran out of memory, or was ended during a call that blocks"
                       : "it crashed or was killed, or it could not write its profile";
}

/* A launcher is not missed, and the workers of a lost process need no warning of their own. */
static void warn_of_losses(struct tt_recorder *recorder, const threads *all)
{
    enum { MOST_NAMED = 5 };
    size_t lost = 0;
    int64_t lost_pid = 0;
    for (const struct thread *thread = all->items; thread < all->items + all->count; thread++) {
        const json_t *warnings = json_object_get(thread->state, "warnings");
        for (size_t i = 0; i < json_array_size(warnings); i++)
            tt_recorder_warn(recorder, "%s %s.", describe(recorder, thread),
                             json_string_value(json_array_get(warnings, i)));
        if (is_saved(thread) || is_launcher(thread->state) || thread->pid == lost_pid)
            continue;
        lost_pid = thread->tid ? 0 : thread->pid;
        if (++lost <= MOST_NAMED)
            tt_recorder_warn(recorder, "%s is missing from the recording: %s.",
                             describe(recorder, thread), reason_for_loss(thread));
    }
    if (lost > MOST_NAMED)
        tt_recorder_warn(recorder, "In all, %zu processes and threads are missing.", lost);
}

bool tt_node_collect_threads(struct tt_recorder *recorder)
{
    threads all = {0};
    bool ok = list_threads(recorder, &all) || tt_fail_memory(recorder->err);
    /* A package manager that started no other script, as in `npm ls`, is itself the program. */
    bool has_program = false;
    for (size_t i = 0; i < all.count; i++)
        has_program |= !is_launcher(all.items[i].state);
    if (ok && all.count)
        warn_of_losses(recorder, &all);
    for (size_t i = 0; i < all.count; i++) {
        json_t *state = all.items[i].state;
        collect_files(recorder, &all.items[i], has_program && is_launcher(state));
        collect_sources(recorder, json_object_get(state, "sources"));
        if (state)
            tt_manifest_add_version(&recorder->manifest, "node", tt_message_text(state, "version"));
        json_decref(state);
    }
    free(all.items);
    return recorder->err->code == TT_OK;
}
