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

static bool add_entry(struct tt_paths *paths, const char *directory, const char *name)
{
    char *text = tt_join_path(&paths->text, directory, name);
    if (!text)
        return false;
    struct stat status;
    if (stat(text, &status) == 0 && !S_ISREG(status.st_mode))
        return true;
    return TT_PUSH(&paths->list, (struct tt_path){text, directory});
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const struct tt_path *)a)->text, ((const struct tt_path *)b)->text);
}

static bool add_directory(struct tt_paths *paths, const char *directory, struct tt_error *err)
{
    DIR *stream = opendir(directory);
    if (!stream)
        return tt_fail_errno(err, TT_ERROR_INPUT, directory, errno);
    size_t first = paths->list.count;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(stream));)
        ok = entry->d_name[0] == '.' || add_entry(paths, directory, entry->d_name);
    closedir(stream);
    if (!ok)
        return tt_fail_memory(err);
    if (paths->list.count == first)
        return tt_fail_no_traces(err, directory);
    qsort(paths->list.items + first, paths->list.count - first, sizeof *paths->list.items, by_text);
    return true;
}

static bool look_up(const char *path, struct stat *status)
{
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

bool tt_paths_add(struct tt_paths *paths, const char *path, struct tt_error *err)
{
    struct stat status;
    if (look_up(path, &status) && S_ISDIR(status.st_mode))
        return add_directory(paths, path, err);
    return TT_PUSH(&paths->list, (struct tt_path){path, NULL}) || tt_fail_memory(err);
}

bool tt_paths_include(const struct tt_paths *paths, const char *path)
{
    struct stat wanted, status;
    if (stat(path, &wanted) != 0 || !S_ISREG(wanted.st_mode))
        return false;
    for (size_t i = 0; i < paths->list.count; i++)
        if (look_up(paths->list.items[i].text, &status) && status.st_dev == wanted.st_dev &&
            status.st_ino == wanted.st_ino)
            return true;
    return false;
}

void tt_paths_release(struct tt_paths *paths)
{
    free(paths->list.items);
    tt_arena_release(&paths->text);
    *paths = (struct tt_paths){0};
}
