#include "load/run_files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/sort.h"
#include "load/process_files.h"

/* The latest run from `first` on that `path` belongs to, or NULL. */
static struct tt_run_files *find_process(struct tt_run_list *list, size_t first, const char *path)
{
    struct tt_writer writer = tt_writer_of(path);
    uint64_t address = writer.sort == TT_TICKS_FILE ? tt_tick_log_address(path, &list->limits) : 0;
    for (size_t i = list->runs.count; writer.sort && !writer.starts_process && i-- > first;) {
        struct tt_run_files *run = &list->runs.items[i];
        struct tt_writer other = tt_writer_of(run->name);
        if (!run->paths.list.items[0].directory && other.sort == writer.sort &&
            tt_str_equal(other.id, writer.id) &&
            (writer.sort != TT_TICKS_FILE ||
             tt_tick_log_address(run->name, &list->limits) == address))
            return run;
    }
    return NULL;
}

static bool add_run(struct tt_run_list *list, const char *path, const char *directory,
                    struct tt_error *err)
{
    if (!TT_PUSH(&list->runs, (struct tt_run_files){path, directory}))
        return tt_fail_memory(err);
    struct tt_run_files *run = &TT_LAST(&list->runs);
    if (!tt_paths_add(&run->paths, path, err))
        return false;
    if (run->paths.recordings.count > 1)
        return tt_fail(err, TT_ERROR_USAGE,
                       "%s holds several recordings, so it is not one run; name it by itself",
                       path);
    return true;
}

static bool add_entry(struct tt_run_list *list, size_t first, const char *directory,
                      const char *name, struct tt_error *err)
{
    char *path = tt_join_path(&list->text, directory, name);
    if (!path)
        return tt_fail_memory(err);
    struct stat status;
    if (stat(path, &status) != 0)
        return tt_fail_errno(err, TT_ERROR_INPUT, path, errno);
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return true;
    struct tt_run_files *run = S_ISREG(status.st_mode) ? find_process(list, first, path) : NULL;
    return run ? tt_paths_add(&run->paths, path, err) : add_run(list, path, directory, err);
}

static void drop(struct tt_run_files *run)
{
    tt_paths_release(&run->paths);
    *run = (struct tt_run_files){""};
}

static void remove_dropped(struct tt_run_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->runs.count; i++)
        if (*list->runs.items[i].name)
            list->runs.items[kept++] = list->runs.items[i];
    list->runs.count = kept;
}

struct process {
    struct tt_lifetime lifetime; /* first, for tt_sort_by_key() */
    struct tt_run_files *run;
};

/* Processes that ran at the same time cannot have had the same id. */
static bool ran_together(const struct process *a, const struct process *b)
{
    return *a->run->name && tt_lifetimes_overlap(a->lifetime, b->lifetime) &&
           !tt_str_equal(tt_writer_of(a->run->name).id, tt_writer_of(b->run->name).id);
}

static bool join_process(struct process *into, const struct process *from, struct tt_error *err)
{
    const struct tt_paths *files = &from->run->paths;
    for (size_t i = 0; i < files->list.count; i++)
        if (!tt_paths_add(&into->run->paths, files->list.items[i].text, err))
            return false;
    into->lifetime.interval.end = TT_MAX(into->lifetime.interval.end, from->lifetime.interval.end);
    drop(from->run);
    return true;
}

/* A command such as `npx vite build` starts several processes, which together are one run. */
static bool join_processes(struct tt_run_list *list, size_t first, struct tt_error *err)
{
    struct process *processes = tt_allocate(list->runs.count - first, sizeof *processes);
    size_t count = 0;
    for (size_t i = first; processes && i < list->runs.count; i++) {
        struct tt_run_files *run = processes[count].run = &list->runs.items[i];
        count += tt_writer_of(run->name).sort == TT_CPU_FILE &&
                 tt_lifetime_of(run->name, &list->limits, &processes[count].lifetime);
    }
    bool ok =
        (processes && tt_sort_by_key(processes, count, sizeof *processes)) || tt_fail_memory(err);
    for (size_t later = 1; ok && later < count; later++) {
        size_t earlier = 0;
        while (earlier < later && !ran_together(&processes[earlier], &processes[later]))
            earlier++;
        ok = earlier == later || join_process(&processes[earlier], &processes[later], err);
    }
    free(processes);
    remove_dropped(list);
    return ok;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool add_directory(struct tt_run_list *list, const char *directory, struct tt_error *err)
{
    struct dirent **entries;
    int count = scandir(directory, &entries, is_visible, alphasort);
    if (count < 0)
        return tt_fail_errno(err, TT_ERROR_INPUT, directory, errno);
    size_t first = list->runs.count;
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && add_entry(list, first, directory, entries[i]->d_name, err);
        free(entries[i]);
    }
    free(entries);
    return ok && (list->runs.count > first || tt_fail_no_traces(err, directory)) &&
           join_processes(list, first, err);
}

static bool refuse_repeats(const struct tt_run_list *list, size_t first, struct tt_error *err)
{
    for (size_t i = first; i < list->runs.count; i++) {
        const char *path = list->runs.items[i].paths.list.items[0].text;
        struct tt_key key;
        if (strcmp(path, "-") != 0 && tt_identify_file(path, &key) && tt_map_get(&list->files, key))
            return tt_fail(err, TT_ERROR_USAGE,
                           "%s is given twice; each run must be a recording of its own", path);
    }
    return true;
}

static bool remember_files(struct tt_run_list *list, size_t first, struct tt_error *err)
{
    for (size_t run = first; run < list->runs.count; run++) {
        const struct tt_paths *paths = &list->runs.items[run].paths;
        struct tt_key key;
        for (size_t i = 0; i < paths->list.count; i++)
            if (tt_identify_file(paths->list.items[i].text, &key) &&
                !tt_map_put(&list->files, key, 1))
                return tt_fail_memory(err);
    }
    return true;
}

bool tt_run_list_add(struct tt_run_list *list, const char *path, struct tt_error *err)
{
    struct stat status;
    size_t first = list->runs.count;
    bool is_directory = strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
                        S_ISDIR(status.st_mode) && !tt_is_recording(path);
    return (is_directory ? add_directory(list, path, err) : add_run(list, path, NULL, err)) &&
           refuse_repeats(list, first, err) && remember_files(list, first, err);
}

static bool is_file_like(const struct tt_run_files *run, const char *globs)
{
    const struct tt_path *first = run->paths.list.items;
    return first && !first->directory &&
           tt_str_matches(tt_str_of(tt_base_name(first->text)), globs);
}

/* The trace whose path starts most like the profile's. Of equals, that is the last one before it.
 */
static struct tt_run_files *find_trace_of(struct tt_run_list *list, const tt_ids *traces,
                                          const struct tt_run_files *profile)
{
    struct tt_run_files *best = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < traces->count; i++) {
        struct tt_run_files *run = &list->runs.items[traces->items[i]];
        size_t common = 0;
        while (run->name[common] && run->name[common] == profile->name[common])
            common++;
        if (!best || common > longest || (common == longest && run < profile)) {
            best = run;
            longest = common;
        }
    }
    return best;
}

bool tt_run_list_join_profiles(struct tt_run_list *list, struct tt_error *err)
{
    tt_ids traces = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < list->runs.count; i++)
        ok = !is_file_like(&list->runs.items[i], "*.perfetto*,*.pftrace*") || TT_PUSH(&traces, i) ||
             tt_fail_memory(err);
    for (size_t i = 0; ok && i < list->runs.count; i++) {
        struct tt_run_files *run = &list->runs.items[i];
        struct tt_run_files *trace =
            is_file_like(run, "*.cpuprofile*") && !tt_writer_of(run->name).sort
                ? find_trace_of(list, &traces, run)
                : NULL;
        ok = !trace || tt_paths_add(&trace->paths, run->name, err);
        if (trace)
            drop(run);
    }
    free(traces.items);
    remove_dropped(list);
    return ok;
}

static bool is_heap_file(const struct tt_run_files *run)
{
    return is_file_like(run, "*") && tt_path_is_heap_profile(run->paths.list.items);
}

/* Other files may be no traces at all, such as a README. */
static bool is_time_file(const struct tt_run_files *run)
{
    return is_file_like(run, "*.cpuprofile*,*.perfetto*,*.pftrace*,node_trace*");
}

void tt_run_list_choose(struct tt_run_list *list, const char *metric)
{
    struct tt_run_files *runs = list->runs.items;
    for (size_t first = 0, end = 0; first < list->runs.count; first = end) {
        bool has_heap = false, has_time = false;
        const char *directory = runs[first].directory;
        for (; end < list->runs.count && runs[end].directory == directory; end++) {
            has_heap |= is_heap_file(&runs[end]);
            has_time |= is_time_file(&runs[end]);
        }
        for (size_t i = first; directory && (has_heap || has_time) && i < end; i++) {
            bool is_other_sort =
                tt_metric_is_of_heap(metric) ? is_time_file(&runs[i]) : is_heap_file(&runs[i]);
            if ((has_heap && has_time && is_other_sort) ||
                is_file_like(&runs[i], "*.heapsnapshot*"))
                drop(&runs[i]);
        }
    }
    remove_dropped(list);
}

void tt_run_list_release(struct tt_run_list *list)
{
    for (size_t i = 0; i < list->runs.count; i++)
        tt_paths_release(&list->runs.items[i].paths);
    free(list->runs.items);
    tt_map_release(&list->files);
    tt_arena_release(&list->text);
}
