#include "load/run_files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/number.h"
#include "base/path.h"

/* What a file's name says of the process that wrote it. */
struct writer {
    struct tt_str id; /* empty if it says nothing */
    bool starts_process, is_of_heap;
};

static bool is_number(struct tt_str text)
{
    uint64_t value;
    return tt_parse_unsigned(text, &value);
}

/* Node names a profile CPU.DATE.TIME.PID.TID.SEQ.cpuprofile, by when its thread began, and rotates
 * trace events through node_trace.1.log and so on. In a container every run has the same pid, so
 * each main thread starts a process of its own. */
static struct writer writer_of(const char *path)
{
    enum { PID = 3, TID, SEQUENCE, MOST_PARTS = 8 };
    const char *name = tt_base_name(path);
    struct tt_str rest = tt_str_of(name), parts[MOST_PARTS];
    size_t count = 0;
    while (count < MOST_PARTS && tt_str_split(&rest, '.', &parts[count]))
        count++;
    if (count > SEQUENCE && tt_str_matches(parts[0], "CPU,Heap") && is_number(parts[PID]) &&
        is_number(parts[TID]) && is_number(parts[SEQUENCE]))
        return (struct writer){parts[PID], tt_str_is(parts[TID], "0"), tt_str_is(parts[0], "Heap")};
    for (size_t i = 1; i + 1 < count; i++)
        if (tt_str_starts_with(parts[0], "node_trace") && is_number(parts[i]) &&
            tt_str_is(parts[i + 1], "log"))
            return (struct writer){{name, (size_t)(parts[i].ptr - name)}, false};
    return (struct writer){0};
}

/* The latest run from `first` on that `path` belongs to, or NULL. */
static struct tt_run_files *find_process(struct tt_run_list *list, size_t first, const char *path)
{
    struct writer writer = writer_of(path);
    for (size_t i = list->runs.count; writer.id.len && !writer.starts_process && i-- > first;) {
        struct tt_run_files *run = &list->runs.items[i];
        struct writer other = writer_of(run->name);
        if (!run->paths.list.items[0].directory && tt_str_equal(other.id, writer.id) &&
            other.is_of_heap == writer.is_of_heap)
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
    return ok && (list->runs.count > first || tt_fail_no_traces(err, directory));
}

static bool refuse_repeats(const struct tt_run_list *list, size_t first, struct tt_error *err)
{
    for (size_t i = first; i < list->runs.count; i++) {
        const char *path = list->runs.items[i].paths.list.items[0].text;
        for (size_t earlier = 0; earlier < first; earlier++)
            if (tt_paths_include(&list->runs.items[earlier].paths, path))
                return tt_fail(err, TT_ERROR_USAGE,
                               "%s is given twice; each run must be a recording of its own", path);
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
           refuse_repeats(list, first, err);
}

static bool is_file_like(const struct tt_run_files *run, const char *globs)
{
    const struct tt_path *first = run->paths.list.items;
    return first && !first->directory &&
           tt_str_matches(tt_str_of(tt_base_name(first->text)), globs);
}

/* The trace whose path starts most like the profile's. Of equals, that is the last one before it.
 */
static struct tt_run_files *find_trace_of(struct tt_run_list *list,
                                          const struct tt_run_files *profile)
{
    struct tt_run_files *best = NULL;
    size_t longest = 0;
    for (struct tt_run_files *run = list->runs.items; run <= &TT_LAST(&list->runs); run++) {
        size_t common = 0;
        while (run->name[common] && run->name[common] == profile->name[common])
            common++;
        if (is_file_like(run, "*.perfetto*,*.pftrace*") &&
            (!best || common > longest || (common == longest && run < profile))) {
            best = run;
            longest = common;
        }
    }
    return best;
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

bool tt_run_list_join_profiles(struct tt_run_list *list, struct tt_error *err)
{
    for (size_t i = 0; i < list->runs.count; i++) {
        struct tt_run_files *run = &list->runs.items[i];
        struct tt_run_files *trace =
            is_file_like(run, "*.cpuprofile*") && !writer_of(run->name).id.len
                ? find_trace_of(list, run)
                : NULL;
        if (trace && !tt_paths_add(&trace->paths, run->name, err))
            return false;
        if (trace)
            drop(run);
    }
    remove_dropped(list);
    return true;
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
        for (size_t i = first; directory && has_heap && has_time && i < end; i++)
            if (tt_metric_is_of_heap(metric) ? is_time_file(&runs[i]) : is_heap_file(&runs[i]))
                drop(&runs[i]);
    }
    remove_dropped(list);
}

void tt_run_list_release(struct tt_run_list *list)
{
    for (size_t i = 0; i < list->runs.count; i++)
        tt_paths_release(&list->runs.items[i].paths);
    free(list->runs.items);
    tt_arena_release(&list->text);
}
