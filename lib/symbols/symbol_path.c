#include "symbols/symbol_path.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "symbols/wasm.h"

enum { DEEPEST_DIRECTORY = 16 };

static const char *const endings[] = {[TT_SYMBOLS_MAP] = "*.map",
                                      [TT_SYMBOLS_SCRIPT] = "*.js,*.mjs,*.cjs",
                                      [TT_SYMBOLS_WASM] = "*.wasm"};

static bool add_directory(struct tt_symbol_path *symbol_path, DIR *stream, const char *path,
                          int depth);

/* Links to directories are not followed, so there are no cycles. */
static bool add_entry(struct tt_symbol_path *symbol_path, const char *directory, const char *name,
                      int depth)
{
    char *path = tt_join_path(&symbol_path->text, directory, name);
    if (!path)
        return false;
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (depth == DEEPEST_DIRECTORY)
            return true;
        DIR *stream = opendir(path);
        return stream ? add_directory(symbol_path, stream, path, depth + 1) : errno != ENOMEM;
    }
    for (size_t type = 0; type < TT_COUNT(endings); type++)
        if (tt_str_matches(tt_str_of(name), endings[type]))
            return TT_PUSH(&symbol_path->files,
                           (struct tt_symbol_file){path, (enum tt_symbol_type)type});
    return true;
}

/* Closes `stream`. */
static bool add_directory(struct tt_symbol_path *symbol_path, DIR *stream, const char *path,
                          int depth)
{
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(stream));)
        ok = tt_str_matches(tt_str_of(entry->d_name), ".*,node_modules") ||
             add_entry(symbol_path, path, entry->d_name, depth);
    closedir(stream);
    return ok;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const struct tt_symbol_file *)a)->path,
                  ((const struct tt_symbol_file *)b)->path);
}

/* The map of a Wasm module is of use only with the module, through which it is then found. */
static bool prefer_module(struct tt_symbol_path *symbol_path, struct tt_symbol_file *file)
{
    if (!tt_str_ends_with(tt_str_of(file->path), ".wasm.map"))
        return true;
    size_t length = strlen(file->path) - strlen(".map");
    char *module = tt_arena_allocate(&symbol_path->text, length + 1);
    if (!module)
        return false;
    snprintf(module, length + 1, "%s", file->path);
    if (access(module, F_OK) == 0)
        *file = (struct tt_symbol_file){module, TT_SYMBOLS_WASM, true};
    return true;
}

static bool add_file(struct tt_symbol_path *symbol_path, const char *path, struct tt_error *err)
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
    return (prefer_module(symbol_path, &file) && TT_PUSH(&symbol_path->files, file)) ||
           tt_fail_memory(err);
}

bool tt_symbol_path_add(struct tt_symbol_path *symbol_path, const char *path, struct tt_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return tt_fail_errno(err, TT_ERROR_INPUT, path, errno);
    symbol_path->first_path = symbol_path->first_path ? symbol_path->first_path : path;
    if (S_ISREG(status.st_mode))
        return add_file(symbol_path, path, err);
    if (!S_ISDIR(status.st_mode))
        return tt_fail_input(err, path, TT_NO_OFFSET,
                             "--symbols takes a regular file or a directory");
    DIR *stream = opendir(path);
    if (!stream)
        return tt_fail_errno(err, TT_ERROR_INPUT, path, errno);
    size_t first = symbol_path->files.count;
    if (!add_directory(symbol_path, stream, path, 0))
        return tt_fail_memory(err);
    if (symbol_path->files.count > first)
        qsort(symbol_path->files.items + first, symbol_path->files.count - first,
              sizeof *symbol_path->files.items, by_path);
    return true;
}

void tt_symbol_path_release(struct tt_symbol_path *symbol_path)
{
    free(symbol_path->files.items);
    tt_arena_release(&symbol_path->text);
    *symbol_path = (struct tt_symbol_path){0};
}
