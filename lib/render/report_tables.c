#include "render/report_tables.h"

#include <inttypes.h>

#include "analyze/label.h"
#include "base/sort.h"
#include "render/finding_words.h"
#include "render/request_table.h"
#include "render/trace_cells.h"
#include "render/units.h"

/* In the order of enum tt_part. */
#define PART_COLUMN(name, title)               \
    {                                          \
        "split." name, title, TT_COLUMN_AMOUNT \
    }
#define SPLIT_COLUMNS                                                                       \
    PART_COLUMN("js", NULL), PART_COLUMN("wasm", NULL), PART_COLUMN("boundary", NULL),      \
        PART_COLUMN("gc", NULL), PART_COLUMN("compile", NULL), PART_COLUMN("layout", NULL), \
        PART_COLUMN("paint", NULL), PART_COLUMN("other", NULL), PART_COLUMN("idle", NULL)

#define SPLIT_CELLS(parts)                                                                     \
    tt_integer_cell((parts)[0]), tt_integer_cell((parts)[1]), tt_integer_cell((parts)[2]),     \
        tt_integer_cell((parts)[3]), tt_integer_cell((parts)[4]), tt_integer_cell((parts)[5]), \
        tt_integer_cell((parts)[6]), tt_integer_cell((parts)[7]), tt_integer_cell((parts)[8])

static const struct {
    const char *brief, *full;
} part_names[TT_PARTS] = {
    [TT_PART_JS] = {"js", "JavaScript"},
    [TT_PART_WASM] = {"wasm", "Wasm"},
    [TT_PART_BOUNDARY] = {"boundary", "JavaScript around Wasm calls"},
    [TT_PART_GC] = {"gc", "garbage collection"},
    [TT_PART_COMPILE] = {"compile", "compiling"},
    [TT_PART_LAYOUT] = {"layout", "style and layout"},
    [TT_PART_PAINT] = {"paint", "paint"},
    [TT_PART_OTHER] = {"other", "other"},
};

static const struct tt_cell null = {TT_CELL_NULL};

static const char *duration(struct tt_table *table, int64_t ns)
{
    struct tt_digits digits;
    return tt_sentence(table, "%.*s", TT_STR_ARGS(tt_duration_text(ns, &digits)));
}

static const char *title_with_limit(struct tt_table *table, const char *title, size_t shown,
                                    size_t count)
{
    return shown < count ? tt_sentence(table, "%s; the top %zu:", title, shown) : title;
}

/* Lists the parts that are large enough to show, largest first, and returns their number. */
static size_t rank_parts(const struct tt_split *split, size_t ranked[TT_PARTS])
{
    enum { SMALLEST_PERCENT = 2 };
    int64_t least = tt_portion(tt_split_busy(split), SMALLEST_PERCENT, 100);
    return tt_rank_above(split->parts, TT_PART_IDLE, least, ranked);
}

/* Such as "wasm 48%, js 30%". */
static struct tt_cell split_cell(struct tt_table *table, const struct tt_split *split, size_t most)
{
    size_t ranked[TT_PARTS];
    size_t count = tt_shown_rows(rank_parts(split, ranked), most);
    struct tt_cell cell = null;
    for (size_t i = 0; i < count; i++)
        cell = tt_format_cell(table, "%s%s%s %.0f%%", tt_cell_text(cell), i ? ", " : "",
                              part_names[ranked[i]].brief,
                              100 * tt_share(split->parts[ranked[i]], tt_split_busy(split)));
    return cell;
}

static struct tt_cell spot_cell(struct tt_table *table, const struct tt_trace *trace,
                                struct tt_hot_spot spot)
{
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    if (!spot.frame)
        return null;
    tt_write_function(&text, trace, spot.frame);
    tt_write_format(&text, ", %s self", duration(table, spot.self));
    return tt_written_cell(table, &text);
}

static int64_t busy_with_pauses(const struct tt_report *report)
{
    return tt_add(report->busy_between_pauses, report->gc.total);
}

static struct tt_cell gc_cell(struct tt_table *table, const struct tt_report *report)
{
    const struct tt_tally *gc = &report->gc;
    if (!gc->count)
        return report->records_gc ? tt_word_cell("no pauses") : null;
    return tt_format_cell(
        table, "%" PRId64 " pause%s, %s in all (%.1f%% of busy time), the worst %s", gc->count,
        TT_PLURAL(gc->count), duration(table, gc->total),
        100 * tt_share(gc->total, busy_with_pauses(report)), duration(table, gc->max));
}

static struct tt_cell program_cell(enum tt_program program)
{
    static const char *const descriptions[TT_PROGRAMS] = {
        [TT_PROGRAM_UNKNOWN] = "",
        [TT_PROGRAM_COMMAND] = "a Node command",
        [TT_PROGRAM_SERVICE] = "a long-running Node program",
        [TT_PROGRAM_SERVER] = "a Node server",
        [TT_PROGRAM_WORKERS] = "Workers in workerd",
        [TT_PROGRAM_PAGE] = "a web page",
    };
    return tt_word_cell(descriptions[program]);
}

/* Such as "320.0 ms, of which fastify 180.0 ms, pino 41.00 ms". */
static struct tt_cell startup_cell(struct tt_table *table, const struct tt_report_view *view)
{
    const struct tt_tally *workers = &view->report->worker_starts;
    const struct tt_culprits *startup = &view->report->startup;
    if (workers->count)
        return tt_format_cell(table, "%s for %" PRId64 " Worker%s", duration(table, workers->total),
                              workers->count, TT_PLURAL(workers->count));
    if (!startup->total.time)
        return null;
    struct tt_cell cell = tt_format_cell(table, "%s", duration(table, startup->total.time));
    for (size_t i = 0; i < tt_shown_rows(startup->list.count, view->limit); i++) {
        const struct tt_culprit *package = &startup->list.items[i];
        if (package->cost.time >= startup->total.time / 50)
            cell = tt_format_cell(table, "%s%s %s %s", tt_cell_text(cell), i ? "," : ", of which",
                                  tt_frame_name(view->trace, package->frame).ptr,
                                  duration(table, package->cost.time));
    }
    return cell;
}

struct tt_table tt_report_table_facts(const struct tt_report_view *view)
{
    static const struct tt_column columns[] = {
        {"duration", NULL, TT_COLUMN_AMOUNT},
        {"cpu_throttling", NULL, TT_COLUMN_NUMBER},
        SPLIT_COLUMNS,
        {"gc.count", NULL, TT_COLUMN_NUMBER},
        {"gc.total", NULL, TT_COLUMN_AMOUNT},
        {"gc.max", NULL, TT_COLUMN_AMOUNT},
        {"gc.share", NULL, TT_COLUMN_SHARE},
        {"startup", NULL, TT_COLUMN_AMOUNT},
        {"program", NULL, TT_COLUMN_TEXT},
        {NULL, "program", TT_COLUMN_TEXT},
        {NULL, "recording", TT_COLUMN_TEXT},
        {NULL, "start-up", TT_COLUMN_TEXT},
        {NULL, "GC", TT_COLUMN_TEXT},
    };
    struct tt_table table = {.unit = "ns", TT_COLUMNS(columns)};
    const struct tt_trace *trace = view->trace;
    const struct tt_report *report = view->report;
    const struct tt_tally *gc = &report->gc;
    const char *program = tt_program_name(report->program);
    int64_t startup =
        report->worker_starts.count ? report->worker_starts.total : report->startup.total.time;
    int64_t length = trace->start == TT_NONE ? TT_NONE : tt_subtract(trace->end, trace->start);
    double rate = tt_cpu_throttling(trace);
    const char *throttling = rate > 1 ? tt_sentence(&table, " at %gx CPU throttling", rate) : "";
    const char *warmup =
        trace->warnings.of[TT_NOTE_WARMUP].count ? "; its warm-up is left out" : "";
    bool has_gc = report->records_gc;
    TT_ADD_ROW(&table, tt_integer_cell(length), rate > 0 ? tt_real_cell(rate) : null,
               SPLIT_CELLS(report->parts), has_gc ? tt_integer_cell(gc->count) : null,
               has_gc ? tt_integer_cell(gc->total) : null, has_gc ? tt_integer_cell(gc->max) : null,
               has_gc ? tt_share_cell(gc->total, busy_with_pauses(report)) : null,
               startup ? tt_integer_cell(startup) : null, tt_word_cell(program),
               program_cell(report->program),
               length == TT_NONE
                   ? tt_word_cell("empty")
                   : tt_format_cell(&table, "%s%s%s", duration(&table, length), throttling, warmup),
               startup_cell(&table, view), gc_cell(&table, report));
    return table;
}

static struct tt_cell pid_cell(const struct tt_trace *trace, uint32_t thread)
{
    return tt_integer_cell(trace->processes.items[trace->threads.items[thread].process].pid);
}

/* A browser has dozens of threads that hardly run. */
static size_t count_busy_threads(const struct tt_report_view *view)
{
    const struct tt_thread_report *threads = view->report->threads.items;
    size_t count = tt_shown_rows(view->report->threads.count, view->limit);
    while (count > 1 &&
           tt_split_busy(&threads[count - 1].split) < tt_split_busy(&threads[0].split) / 20)
        count--;
    return count;
}

struct tt_table tt_report_table_threads(const struct tt_report_view *view)
{
    static const struct tt_column columns[] = {
        {"pid", NULL, TT_COLUMN_NUMBER},
        {"tid", NULL, TT_COLUMN_NUMBER},
        {"name", NULL, TT_COLUMN_TEXT},
        {"busy", "busy", TT_COLUMN_AMOUNT},
        {"cpu", "on a CPU", TT_COLUMN_AMOUNT},
        {"utilization", "util", TT_COLUMN_SHARE},
        {"unsampled", "unsampled", TT_COLUMN_AMOUNT},
        SPLIT_COLUMNS,
        {NULL, "thread", TT_COLUMN_LOCATION},
        {NULL, "split", TT_COLUMN_TEXT},
    };
    struct tt_table table = {.key = "threads", .unit = "ns", TT_COLUMNS(columns)};
    struct tt_trace *trace = view->trace;
    size_t count = view->report->threads.count;
    size_t shown = view->for_people && view->limit ? count_busy_threads(view) : count;
    for (size_t i = 0; i < shown; i++) {
        const struct tt_thread_report *row = &view->report->threads.items[i];
        const struct tt_thread *thread = &trace->threads.items[row->thread];
        int64_t busy = tt_split_busy(&row->split);
        uint32_t title = tt_thread_title(trace, row->thread);
        TT_ADD_ROW(&table, pid_cell(trace, row->thread), tt_integer_cell(thread->tid),
                   tt_text_cell(tt_trace_text(trace, thread->name)), tt_integer_cell(busy),
                   tt_integer_cell(row->cpu),
                   tt_share_cell(tt_scale_to_cpu_time(row, busy),
                                 tt_add(busy, row->split.parts[TT_PART_IDLE])),
                   tt_integer_cell(row->unsampled), SPLIT_CELLS(row->split.parts),
                   tt_text_cell(tt_trace_text(trace, title)), split_cell(&table, &row->split, 5));
    }
    if (shown < count)
        table.title =
            title_with_limit(&table, tt_sentence(&table, "%zu threads", count), shown, count);
    table.out_of_memory |= trace->out_of_memory;
    return table;
}

static struct tt_table list_tasks(const struct tt_report_view *view, const char *key,
                                  const char *noun, const tt_tasks *tasks)
{
    static const struct tt_column columns[] = {
        {"ts", NULL, TT_COLUMN_NUMBER},
        {"offset", "start", TT_COLUMN_AMOUNT},
        {"dur", "duration", TT_COLUMN_AMOUNT},
        {"unfinished", NULL, TT_COLUMN_TEXT},
        {NULL, "", TT_COLUMN_TEXT},
        {"pid", NULL, TT_COLUMN_NUMBER},
        {"tid", NULL, TT_COLUMN_NUMBER},
        {"trigger", "trigger", TT_COLUMN_TEXT},
        SPLIT_COLUMNS,
        {"hottest.name", NULL, TT_COLUMN_TEXT},
        {"hottest.self", NULL, TT_COLUMN_AMOUNT},
        {NULL, "split", TT_COLUMN_TEXT},
        {NULL, "hottest", TT_COLUMN_TEXT},
    };
    struct tt_table table = {.key = key, .unit = "ns", TT_COLUMNS(columns)};
    const struct tt_trace *trace = view->trace;
    size_t shown = view->for_people ? tt_shown_rows(tasks->count, view->limit) : tasks->count;
    for (size_t i = 0; i < shown; i++) {
        const struct tt_task *task = &tasks->items[i];
        struct tt_hot_spot spot = tt_split_hottest(trace, &task->split);
        TT_ADD_ROW(
            &table, tt_integer_cell(task->interval.start),
            tt_integer_cell(tt_subtract(task->interval.start, trace->start)),
            tt_integer_cell(tt_subtract(task->interval.end, task->interval.start)),
            tt_bool_cell(task->unfinished), tt_word_cell(task->unfinished ? "or more" : ""),
            pid_cell(trace, task->thread), tt_integer_cell(trace->threads.items[task->thread].tid),
            tt_text_cell(tt_trace_text(trace, task->trigger)), SPLIT_CELLS(task->split.parts),
            tt_function_cell(trace, spot.frame), spot.frame ? tt_integer_cell(spot.self) : null,
            split_cell(&table, &task->split, 3),
            task->is_starved ? null : spot_cell(&table, trace, spot));
    }
    struct tt_cell title =
        tt_format_cell(&table, "%zu %s%s over %s", tasks->count, noun, TT_PLURAL(tasks->count),
                       duration(&table, view->report->long_task_ns));
    table.title = title_with_limit(&table, tt_cell_text(title), shown, tasks->count);
    return table;
}

struct tt_table tt_report_table_long_tasks(const struct tt_report_view *view)
{
    return list_tasks(view, "long_tasks", "long task", &view->report->long_tasks);
}

struct tt_table tt_report_table_blocks(const struct tt_report_view *view)
{
    return list_tasks(view, "blocks", "likely event-loop block", &view->report->blocks);
}

struct tt_table tt_report_table_longest_task(const struct tt_report_view *view)
{
    static const struct tt_column columns[] = {{NULL, "time", TT_COLUMN_AMOUNT},
                                               {NULL, "in the longest task", TT_COLUMN_TEXT},
                                               {NULL, "hottest", TT_COLUMN_TEXT}};
    struct tt_table table = {.key = "longest_task", .unit = "ns", TT_COLUMNS(columns)};
    if (!view->report->long_tasks.count || view->report->long_tasks.items->is_starved)
        return table;
    const struct tt_split *split = &view->report->long_tasks.items[0].split;
    size_t ranked[TT_PARTS];
    size_t count = rank_parts(split, ranked);
    for (size_t i = 0; i < count; i++)
        TT_ADD_ROW(&table, tt_integer_cell(split->parts[ranked[i]]),
                   tt_word_cell(part_names[ranked[i]].full),
                   spot_cell(&table, view->trace, split->hottest[ranked[i]]));
    return table;
}

/* People need this only where no task or request says what was hot. */
struct tt_table tt_report_table_hottest(const struct tt_report_view *view)
{
    static const struct tt_column columns[] = {
        {"self", "self", TT_COLUMN_AMOUNT}, {"share", "%", TT_COLUMN_SHARE}, TT_FRAME_COLUMNS};
    struct tt_table table = {.key = "hottest", .unit = "ns", TT_COLUMNS(columns)};
    const struct tt_report *report = view->report;
    const struct tt_culprits *hottest = &report->hottest;
    bool has_only_runtime_slices = report->script_busy && !report->has_samples;
    if (view->for_people && (report->long_tasks.count || has_only_runtime_slices ||
                             (report->program == TT_PROGRAM_WORKERS && report->requests.count)))
        return table;
    table.title = report->startup.total.time ? "After start-up:" : NULL;
    for (size_t i = 0; i < tt_shown_rows(hottest->list.count, view->limit); i++) {
        const struct tt_culprit *row = &hottest->list.items[i];
        struct tt_frame_cells frame = tt_frame_cells(&table, view->trace, row->frame);
        TT_ADD_ROW(&table, tt_integer_cell(row->cost.time),
                   tt_share_cell(row->cost.time, hottest->total.time), TT_FRAME_CELLS(frame));
    }
    return table;
}

static void add_package(struct tt_table *table, const struct tt_trace *trace,
                        const struct tt_culprit *package, int64_t whole)
{
    TT_ADD_ROW(table, tt_integer_cell(package->cost.time), tt_share_cell(package->cost.time, whole),
               tt_text_cell(tt_frame_name(trace, package->frame)));
}

static const struct tt_column package_columns[] = {
    {"total", "total", TT_COLUMN_AMOUNT},
    {"share", "%", TT_COLUMN_SHARE},
    {"name", "dependency, with all that it calls", TT_COLUMN_TEXT}};

/* A tool and its parser would crowd a plugin out, so the costliest of those always has a row. */
struct tt_table tt_report_table_packages(const struct tt_report_view *view)
{
    struct tt_table table = {.key = "packages", .unit = "ns", TT_COLUMNS(package_columns)};
    const struct tt_culprits *packages = &view->report->packages;
    const struct tt_culprit *plugin = tt_costliest_plugin(view->trace, view->report);
    int64_t work = view->report->work.time;
    for (size_t i = 0; i < packages->list.count; i++) {
        const struct tt_culprit *package = &packages->list.items[i];
        bool is_in_limit = !view->limit || i < view->limit || package == plugin;
        if (!view->for_people || (is_in_limit && package->cost.time >= work / 50))
            add_package(&table, view->trace, package, work);
    }
    return table;
}

struct tt_table tt_report_table_startup(const struct tt_report_view *view)
{
    struct tt_table table = {.key = "startup_packages", .unit = "ns", TT_COLUMNS(package_columns)};
    const struct tt_culprits *startup = &view->report->startup;
    for (size_t i = 0; i < startup->list.count; i++)
        add_package(&table, view->trace, &startup->list.items[i], startup->total.time);
    return table;
}

struct tt_table tt_report_table_timings(const struct tt_report_view *view)
{
    static const struct tt_column columns[] = {{"total", "total", TT_COLUMN_AMOUNT},
                                               {"max", "max", TT_COLUMN_AMOUNT},
                                               {"count", "count", TT_COLUMN_NUMBER},
                                               {"name", "user timing", TT_COLUMN_TEXT}};
    struct tt_table table = {.key = "user_timings", .unit = "ns", TT_COLUMNS(columns)};
    size_t count = view->report->timings.count,
           shown = view->for_people ? tt_shown_rows(count, view->limit) : count;
    for (size_t i = 0; i < shown; i++) {
        const struct tt_tally *timing = &view->report->timings.items[i];
        TT_ADD_ROW(&table, tt_integer_cell(timing->total), tt_integer_cell(timing->max),
                   tt_integer_cell(timing->count),
                   tt_text_cell(tt_trace_text(view->trace, timing->name)));
    }
    if (shown < count)
        table.title =
            title_with_limit(&table, tt_sentence(&table, "%zu user timings", count), shown, count);
    return table;
}

struct tt_table tt_report_table_requests(const struct tt_report_view *view)
{
    const tt_requests *requests = &view->report->requests;
    struct tt_table table = tt_request_table("requests");
    size_t listable = 0;
    for (size_t i = 0; i < requests->count; i++) {
        if (tt_request_is_timed_job(&requests->items[i]))
            continue;
        if (!view->limit || listable < view->limit)
            tt_request_table_add(&table, view->trace, requests, i, 0);
        listable++;
    }
    const char *title = tt_request_count_text(&table, requests);
    table.title = table.row_count == listable && listable < requests->count
                      ? tt_sentence(&table, "%s; alarms and crons are left out:", title)
                      : title_with_limit(&table, title, table.row_count, listable);
    return table;
}

/* For people, only routes whose functions are known earn the room. */
struct tt_table tt_report_table_routes(const struct tt_report_view *view)
{
    const tt_requests *requests = &view->report->requests;
    bool is_shown = !view->for_people;
    for (size_t i = 0; i < requests->count; i++)
        is_shown |= requests->items[i].hottest.frame != 0;
    tt_requests without_timed_jobs = {0};
    bool ok = true;
    for (size_t i = 0; ok && is_shown && i < requests->count; i++)
        ok = tt_request_is_timed_job(&requests->items[i]) ||
             TT_PUSH(&without_timed_jobs, requests->items[i]);
    struct tt_table table = tt_route_table(view->trace, &without_timed_jobs, view->limit, false);
    table.out_of_memory |= !ok;
    free(without_timed_jobs.items);
    return table;
}
