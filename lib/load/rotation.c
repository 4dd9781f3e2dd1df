#include "load/rotation.h"

#include <ctype.h>
#include <stdio.h>

#include "base/path.h"
#include "read/reader.h"

struct finder {
    const struct tt_path *paths;
    const struct tt_limits *limits;
    struct tt_rotation *rotations;
    struct tt_pool names;
    tt_ids indexes; /* in `paths`, by id in `names` */
};

static bool is_later_perfetto(struct tt_input *in)
{
    const struct tt_reader *reader = tt_reader_detect(in);
    return reader && reader->read == tt_perfetto_read &&
           tt_perfetto_starts_midway(tt_input_unread(in));
}

static bool starts_midway(const char *path, const struct tt_limits *limits)
{
    return tt_peek_at_file(path, limits, is_later_perfetto, false);
}

/* The path that is `first` with `number` in place of the digit at `one`, or NULL. */
static const struct tt_path *find_part(const struct finder *finder, const char *first,
                                       const char *one, size_t number)
{
    char name[FILENAME_MAX];
    snprintf(name, sizeof name, "%.*s%zu%s", (int)(one - first), first, number, one + 1);
    uint32_t id = tt_pool_find(&finder->names, tt_str_of(name));
    return id ? &finder->paths[finder->indexes.items[id]] : NULL;
}

static void link_parts(struct finder *finder, const struct tt_path *first, const char *one)
{
    struct tt_rotation *last = &finder->rotations[first - finder->paths];
    for (size_t number = 2;; number++) {
        const struct tt_path *part = find_part(finder, first->text, one, number);
        if (!part || finder->rotations[part - finder->paths].is_later_part ||
            !starts_midway(part->text, finder->limits) ||
            (number == 2 && starts_midway(first->text, finder->limits)))
            return;
        last->next = part;
        last = &finder->rotations[part - finder->paths];
        last->is_later_part = true;
    }
}

/* The user chooses the pattern of the names, so any 1 in them may be the count. */
static void link_file(struct finder *finder, const struct tt_path *path)
{
    const char *name = tt_base_name(path->text);
    const struct tt_rotation *rotation = &finder->rotations[path - finder->paths];
    for (const char *at = name; !rotation->next && (at = strchr(at, '1')); at++)
        if ((at == name || !isdigit((unsigned char)at[-1])) && !isdigit((unsigned char)at[1]))
            link_parts(finder, path, at);
}

struct tt_rotation *tt_find_rotations(const struct tt_paths *paths, const struct tt_limits *limits)
{
    size_t count = paths->list.count;
    struct finder finder = {paths->list.items, limits,
                            tt_allocate(count, sizeof *finder.rotations)};
    bool ok = finder.rotations;
    for (uint32_t i = 0, id; ok && i < count; i++) {
        ok = tt_pool_intern(&finder.names, tt_str_of(finder.paths[i].text), &id) &&
             TT_EXTEND(&finder.indexes, (size_t)id + 1);
        if (ok)
            finder.indexes.items[id] = i;
    }
    for (size_t i = 0; ok && i < count; i++)
        link_file(&finder, &finder.paths[i]);
    tt_pool_release(&finder.names);
    free(finder.indexes.items);
    if (ok)
        return finder.rotations;
    free(finder.rotations);
    return NULL;
}
