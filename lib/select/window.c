#include "select/window.h"

#include "base/sort.h"

bool tt_window_add(struct tt_window *window, struct tt_interval interval)
{
    return TT_PUSH(&window->parts, (struct tt_window_part){interval, 0});
}

static int64_t length_through(const struct tt_window_part *part, int64_t ts)
{
    return tt_add(part->before, tt_subtract(TT_MIN(ts, part->interval.end), part->interval.start));
}

bool tt_window_close(struct tt_window *window, struct tt_interval bounds)
{
    struct tt_window_part *parts = window->parts.items;
    if (!tt_sort_by_key(parts, window->parts.count, sizeof *parts))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < window->parts.count; i++) {
        struct tt_interval interval = tt_interval_intersection(parts[i].interval, bounds);
        if (interval.end <= interval.start)
            continue;
        if (kept && interval.start <= parts[kept - 1].interval.end) {
            parts[kept - 1].interval.end = TT_MAX(parts[kept - 1].interval.end, interval.end);
        } else {
            parts[kept] = (struct tt_window_part){
                interval, kept ? length_through(&parts[kept - 1], INT64_MAX) : 0};
            kept++;
        }
    }
    window->parts.count = kept;
    window->is_set = true;
    return true;
}

/* How many parts start before `ts`. */
static size_t count_started(const struct tt_window *window, int64_t ts)
{
    size_t low = 0, high = window->parts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (window->parts.items[middle].interval.start < ts)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t tt_window_before(const struct tt_window *window, int64_t ts)
{
    size_t started = count_started(window, ts);
    return started ? length_through(&window->parts.items[started - 1], ts) : 0;
}

struct tt_interval tt_window_first_part(const struct tt_window *window, struct tt_interval interval)
{
    if (!window->is_set)
        return interval;
    const struct tt_window_part *parts = window->parts.items;
    size_t next = count_started(window, interval.start);
    next -= next && parts[next - 1].interval.end > interval.start;
    if (next == window->parts.count || parts[next].interval.start >= interval.end)
        return (struct tt_interval){interval.end, interval.end};
    return tt_interval_intersection(interval, parts[next].interval);
}

struct tt_interval tt_window_clip(const struct tt_window *window, struct tt_interval interval)
{
    if (!window->is_set || interval.start == interval.end)
        return interval;
    const struct tt_window_part *parts = window->parts.items;
    size_t first = count_started(window, interval.start),
           last = count_started(window, interval.end) - 1;
    if (!first || parts[first - 1].interval.end <= interval.start)
        interval.start = parts[first].interval.start;
    interval.end = TT_MIN(interval.end, parts[last].interval.end);
    return interval;
}

void tt_window_release(struct tt_window *window)
{
    free(window->parts.items);
    *window = (struct tt_window){0};
}
