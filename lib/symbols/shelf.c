#include "symbols/shelf.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/path.h"
#include "symbols/wasm.h"

enum { DEEPEST_DIRECTORY = 16 };

static const char *const endings[] = {[TT_SYMBOLS_MAP] = "*.map",
                                      [TT_SYMBOLS_SCRIPT] = "*.js,*.mjs,*.cjs",
                                      [TT_SYMBOLS_WASM] = "*.wasm"};

static bool add_directory(struct tt_shelf *shelf, DIR *stream, const char *path, int depth);

/* Links to directories are not followed, so there are no cycles. */
static bool add_entry(struct tt_shelf *shelf, const char *directory, const char *name, int depth)
{
    char *path = tt_join_path(&shelf->text, directory, name);
    if (!path)
        return false;
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (depth == DEEPEST_DIRECTORY)
            return true;
        DIR *stream = opendir(path);
        return stream ? add_directory(shelf, stream, path, depth + 1) : errno != ENOMEM;
    }
    for (size_t type = 0; type < TT_COUNT(endings); type++)
        if (tt_str_matches(tt_str_of(name), endings[type]))
            return TT_PUSH(&shelf->files, (struct tt_symbol_file){path, (enum tt_symbol_type)type});
    return true;
}

/* Closes `stream`. */
static bool add_directory(struct tt_shelf *shelf, DIR *stream, const char *path, int depth)
{
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(stream));)
        ok = tt_str_matches(tt_str_of(entry->d_name), ".*,node_modules") ||
             add_entry(shelf, path, entry->d_name, depth);
    closedir(stream);
    return ok;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const struct tt_symbol_file *)a)->path,
                  ((const struct tt_symbol_file *)b)->path);
}

static bool add_file(struct tt_shelf *shelf, const char *path, struct tt_error *err)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return tt_fail_errno(err, TT_ERROR_INPUT, path, errno);
    char start[4];
    struct tt_symbol_file file = {path, TT_SYMBOLS_MAP, true};
    if (tt_is_wasm((struct tt_str){start, fread(start, 1, sizeof start, stream)}) ||
        tt_str_matches(tt_str_of(path), endings[TT_SYMBOLS_WASM]))
        file.type = TT_SYMBOLS_WASM;
    else if (tt_str_matches(tt_str_of(path), endings[TT_SYMBOLS_SCRIPT]))
        file.type = TT_SYMBOLS_SCRIPT;
    fclose(stream);
    return TT_PUSH(&shelf->files, file) || tt_fail_memory(err);
}

bool tt_shelf_add(struct tt_shelf *shelf, const char *path, struct tt_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return tt_fail_errno(err, TT_ERROR_INPUT, path, errno);
    shelf->first_path = shelf->first_path ? shelf->first_path : path;
    if (S_ISREG(status.st_mode))
        return add_file(shelf, path, err);
    if (!S_ISDIR(status.st_mode))
        return tt_fail_input(err, path, TT_NO_OFFSET,
                             "--symbols takes a regular file or a directory");
    DIR *stream = opendir(path);
    if (!stream)
        return tt_fail_errno(err, TT_ERROR_INPUT, path, errno);
    size_t first = shelf->files.count;
    if (!add_directory(shelf, stream, path, 0))
        return tt_fail_memory(err);
    if (shelf->files.count > first)
        qsort(shelf->files.items + first, shelf->files.count - first, sizeof *shelf->files.items,
              by_path);
    return true;
}

void tt_shelf_release(struct tt_shelf *shelf)
{
    free(shelf->files.items);
    tt_arena_release(&shelf->text);
    *shelf = (struct tt_shelf){0};
}
