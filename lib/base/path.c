#include "base/path.h"

#include <stdio.h>

#include "base/str.h"

char *tt_join_path(struct tt_arena *arena, const char *directory, const char *name)
{
    const char *slash = tt_str_ends_with(tt_str_of(directory), "/") ? "" : "/";
    size_t size = strlen(directory) + strlen(slash) + strlen(name) + 1;
    char *path = tt_arena_allocate(arena, size);
    if (path)
        snprintf(path, size, "%s%s%s", directory, slash, name);
    return path;
}

const char *tt_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct tt_str tt_last_component(const char *path)
{
    size_t end = strlen(path);
    while (end && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start && path[start - 1] != '/')
        start--;
    return (struct tt_str){path + start, end - start};
}
