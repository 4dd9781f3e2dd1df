#include "load/snapshot_files.h"

#include "base/sort.h"
#include "heap/heap.h"
#include "io/decode.h"

static bool starts_as_snapshot(struct tt_input *in)
{
    enum { HEAD_BYTES = 256 };
    if (!tt_decode_detected(in))
        return false;
    tt_input_need(in, HEAD_BYTES);
    return tt_heap_sniff(tt_input_unread(in));
}

bool tt_path_is_snapshot(const struct tt_path *path, const struct tt_limits *limits)
{
    return path->listed ? path->listed->content == TT_HEAP_SNAPSHOT
                        : tt_peek_at_file(path->text, limits, starts_as_snapshot, false);
}

static bool is_same_heap(const struct tt_recording_file *a, const struct tt_recording_file *b)
{
    return a->pid == b->pid && strcmp(a->worker ? a->worker : "", b->worker ? b->worker : "") == 0;
}

/* So that "heap-9" comes before "heap-10". */
static int by_numbers(const void *a, const void *b, const void *context)
{
    const char *x = *(const char *const *)a, *y = *(const char *const *)b;
    (void)context;
    for (; *x && *x == *y; x++, y++)
        continue;
    size_t x_digits = strspn(x, "0123456789"), y_digits = strspn(y, "0123456789");
    return x_digits != y_digits ? TT_COMPARE(x_digits, y_digits) : strcmp(x, y);
}

static bool add_file(tt_snapshot_lists *lists, const struct tt_path *path, bool by_heap)
{
    size_t i = 0;
    while (by_heap && i < lists->count &&
           !is_same_heap(lists->items[i].first->listed, path->listed))
        i++;
    return (i < lists->count || TT_PUSH(lists, (struct tt_snapshot_files){path})) &&
           TT_PUSH(&lists->items[i].paths, path->text);
}

bool tt_list_snapshots(const struct tt_paths *paths, const struct tt_limits *limits,
                       tt_snapshot_lists *lists, struct tt_error *err)
{
    const struct tt_path *first = paths->list.items, *end = first + paths->list.count;
    bool is_one_directory = first->directory, is_one_recording = first->recording;
    for (const struct tt_path *path = first; path < end; path++) {
        is_one_directory &= path->directory == first->directory;
        is_one_recording &= path->recording == first->recording;
    }
    for (const struct tt_path *path = first; path < end; path++)
        if ((!path->directory || tt_path_is_snapshot(path, limits)) &&
            !add_file(lists, path, is_one_recording))
            return tt_fail_memory(err);
    if (!lists->count)
        return tt_fail_input(
            err, first->directory, TT_NO_OFFSET,
            "no heap snapshot in this directory; `record --snapshots N` takes them");
    tt_texts *names = &lists->items[0].paths;
    return !is_one_directory || is_one_recording ||
           tt_sort(names->items, names->count, sizeof *names->items, by_numbers, NULL) ||
           tt_fail_memory(err);
}

void tt_snapshot_lists_release(tt_snapshot_lists *lists)
{
    for (size_t i = 0; i < lists->count; i++)
        free(lists->items[i].paths.items);
    free(lists->items);
}
