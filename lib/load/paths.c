#include "load/paths.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/str.h"

bool tt_fail_no_traces(struct tt_error *err, const char *directory)
{
    return tt_fail_input(
        err, directory, TT_NO_OFFSET,
        "no trace in this directory; Node writes its profile only on a clean exit, "
        "not on an unhandled SIGTERM, so handle the signal and call process.exit()");
}

static bool add_recording(struct tt_paths *paths, const char *path, struct tt_error *err)
{
    const struct tt_recording *recording = tt_recording_read(path, &paths->text, err);
    if (!recording)
        return false;
    bool ok = TT_PUSH(&paths->recordings, recording);
    for (size_t i = 0; ok && i < recording->files.count; i++) {
        const struct tt_recording_file *file = &recording->files.items[i];
        ok = TT_PUSH(&paths->list,
                     (struct tt_path){file->path, recording->directory, recording, file});
    }
    return ok || tt_fail_memory(err);
}

static bool add_entry(struct tt_paths *paths, const char *directory, const char *name,
                      tt_texts *recordings)
{
    char *text = tt_join_path(&paths->text, directory, name);
    if (!text)
        return false;
    struct stat status;
    if (stat(text, &status) == 0 && !S_ISREG(status.st_mode))
        return !tt_is_recording(text) || TT_PUSH(recordings, text);
    return TT_PUSH(&paths->list, (struct tt_path){text, directory});
}

/* For paths too, which start with their text. */
static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool add_directory(struct tt_paths *paths, const char *directory, struct tt_error *err)
{
    DIR *stream = opendir(directory);
    if (!stream)
        return tt_fail_errno(err, TT_ERROR_INPUT, directory, errno);
    size_t first = paths->list.count;
    tt_texts recordings = {0};
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(stream));)
        ok = entry->d_name[0] == '.' || add_entry(paths, directory, entry->d_name, &recordings);
    closedir(stream);
    ok = ok || tt_fail_memory(err);
    if (paths->list.count > first)
        qsort(paths->list.items + first, paths->list.count - first, sizeof *paths->list.items,
              by_text);
    if (recordings.count)
        qsort(recordings.items, recordings.count, sizeof *recordings.items, by_text);
    for (size_t i = 0; ok && i < recordings.count; i++)
        ok = add_recording(paths, recordings.items[i], err);
    free(recordings.items);
    return ok && (paths->list.count > first || tt_fail_no_traces(err, directory));
}

static bool look_up(const char *path, struct stat *status)
{
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

bool tt_paths_add(struct tt_paths *paths, const char *path, struct tt_error *err)
{
    struct stat status;
    if (tt_is_recording(path))
        return add_recording(paths, path, err);
    if (look_up(path, &status) && S_ISDIR(status.st_mode))
        return add_directory(paths, path, err);
    return TT_PUSH(&paths->list, (struct tt_path){path, NULL}) || tt_fail_memory(err);
}

static bool is_same_file(const char *path, const struct stat *wanted)
{
    struct stat status;
    return path && look_up(path, &status) && status.st_dev == wanted->st_dev &&
           status.st_ino == wanted->st_ino;
}

static bool is_beside_files(const struct tt_recording *recording, const struct stat *wanted)
{
    for (size_t i = 0; i < recording->sources.count; i++)
        if (is_same_file(recording->sources.items[i].path, wanted) ||
            is_same_file(recording->sources.items[i].map, wanted))
            return true;
    return is_same_file(recording->manifest, wanted);
}

bool tt_paths_include(const struct tt_paths *paths, const char *path)
{
    struct stat wanted;
    if (stat(path, &wanted) != 0 || !S_ISREG(wanted.st_mode))
        return false;
    for (size_t i = 0; i < paths->list.count; i++) {
        const struct tt_path *known = &paths->list.items[i];
        bool starts_recording = known->listed && known->listed == known->recording->files.items;
        if (is_same_file(known->text, &wanted) ||
            (starts_recording && is_beside_files(known->recording, &wanted)))
            return true;
    }
    return false;
}

bool tt_identify_file(const char *path, struct tt_key *key)
{
    struct stat status;
    if (!look_up(path, &status) || !S_ISREG(status.st_mode))
        return false;
    *key = (struct tt_key){(uint64_t)status.st_dev, (uint64_t)status.st_ino, 0};
    return true;
}

bool tt_peek_at_file(const char *path, const struct tt_limits *limits,
                     bool (*test)(struct tt_input *in), bool if_pipe)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return if_pipe;
    struct tt_error ignored = {0};
    struct tt_input in;
    bool is_open = tt_input_open(&in, path, NULL, &ignored);
    in.guard.limits = *limits;
    bool passes = is_open && test(&in);
    tt_input_close(&in);
    return passes;
}

bool tt_path_is_heap_profile(const struct tt_path *path)
{
    return path->listed ? path->listed->content == TT_HEAP_PROFILE
                        : tt_str_matches(tt_str_of(tt_base_name(path->text)), "*.heapprofile*");
}

bool tt_metric_is_of_heap(const char *metric)
{
    return metric && strcmp(metric, "bytes") == 0;
}

void tt_paths_release(struct tt_paths *paths)
{
    free(paths->list.items);
    free(paths->recordings.items);
    tt_arena_release(&paths->text);
    *paths = (struct tt_paths){0};
}
