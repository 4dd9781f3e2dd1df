/* One walk of each thread gives its split, those of its long tasks, and the time in each topic. */
#include "analyze/report/sections.h"
#include "runtime/classify.h"

/* Self time by frame, to find the hottest of a split. */
struct ledger {
    int64_t *self;
    tt_ids frames; /* that have any */
};

/* The tasks of the current thread, which come in order of time and do not overlap. */
struct task_cursor {
    tt_tasks *tasks;
    size_t next;
    struct ledger ledger;
};

struct accountant {
    const struct tt_selection *selection;
    struct tt_report *report;
    struct tt_activities activities;
    int64_t first_request;
    struct tt_map pair_places; /* from 1, by topic, frame and caller */
    tt_integers pair_times;
    bool ok;

    /* Of the current thread. */
    bool is_main;
    struct tt_split split;
    struct ledger ledger;
    struct task_cursor long_tasks, blocks;
    struct tt_window clocked; /* when it was at work with no slice to show for it */
    size_t next_clocked;
    int64_t until, gc_pause;
};

static void book(struct accountant *accountant, struct ledger *ledger, struct tt_split *split,
                 const struct tt_activity *activity, int64_t ns)
{
    split->parts[activity->part] = tt_add(split->parts[activity->part], ns);
    if (!activity->frame || !ns)
        return;
    int64_t *self = &ledger->self[activity->frame];
    accountant->ok &= *self || TT_PUSH(&ledger->frames, activity->frame);
    *self = tt_add(*self, ns);
    if (*self > split->hottest[activity->part].self)
        split->hottest[activity->part] = (struct tt_hot_spot){activity->frame, *self};
}

static void clear(struct ledger *ledger)
{
    for (; ledger->frames.count; ledger->frames.count--)
        ledger->self[TT_LAST(&ledger->frames)] = 0;
}

static void book_in_tasks(struct accountant *accountant, struct task_cursor *cursor,
                          struct tt_interval interval, const struct tt_activity *activity)
{
    for (; cursor->next < cursor->tasks->count; cursor->next++) {
        struct tt_task *task = &cursor->tasks->items[cursor->next];
        struct tt_interval common = {TT_MAX(interval.start, task->interval.start),
                                     TT_MIN(interval.end, task->interval.end)};
        if (common.start < common.end)
            book(accountant, &cursor->ledger, &task->split, activity,
                 tt_window_overlap(&accountant->selection->window, common));
        if (interval.end < task->interval.end)
            return;
        clear(&cursor->ledger);
    }
}

static void book_topic(struct accountant *accountant, enum tt_topic topic, uint32_t frame,
                       uint32_t caller, int64_t ns)
{
    struct tt_key key = {topic, frame, caller};
    uint32_t place = tt_map_get(&accountant->pair_places, key);
    if (!place) {
        place = (uint32_t)accountant->pair_times.count + 1;
        accountant->ok &=
            TT_PUSH(&accountant->pair_times, 0) && tt_map_put(&accountant->pair_places, key, place);
    }
    if (!accountant->ok)
        return;
    struct tt_topic_time *time = &accountant->report->topics[topic];
    int64_t *pair = &accountant->pair_times.items[place - 1];
    *pair = tt_add(*pair, ns);
    time->total = tt_add(time->total, ns);
    if (*pair > time->peak)
        *time = (struct tt_topic_time){time->total, *pair, frame, caller == frame ? 0 : caller};
}

static void book_topics(struct accountant *accountant, int64_t ts,
                        const struct tt_activity *activity, int64_t ns)
{
    /* A slice has no stack to say that it is part of start-up. */
    bool is_early_io =
        activity->topic == TT_TOPIC_SYNC_CALL && ts < accountant->first_request &&
        accountant->selection->trace->frames.items[activity->topic_frame].type == TT_FRAME_EVENT;
    if (activity->topic && activity->topic < TT_TOPIC_WASM_GLUE && !is_early_io)
        book_topic(accountant, activity->topic, activity->topic_frame, activity->caller, ns);
    if (activity->part == TT_PART_BOUNDARY)
        book_topic(accountant, TT_TOPIC_BOUNDARY, activity->frame, 0, ns);
    else if (activity->part == TT_PART_COMPILE && accountant->is_main)
        book_topic(accountant, TT_TOPIC_COMPILE, activity->frame, 0, ns);
    else if (activity->part == TT_PART_GC && activity->caller)
        book_topic(accountant, TT_TOPIC_GC, activity->caller, 0, ns);
}

/* In a profile, a pause is a run of samples in the collector. */
static void book_sampled_gc(struct accountant *accountant, const struct tt_activity *activity,
                            int64_t ns)
{
    const struct tt_trace *trace = accountant->selection->trace;
    struct tt_tally *const tallies[] = {&accountant->report->gc, &accountant->report->minor_gc};
    if (!ns || activity->part != TT_PART_GC || !tt_trace_has_clock(trace) ||
        !tt_is_gc_pause(trace, activity->frame) ||
        trace->frames.items[activity->frame].type == TT_FRAME_EVENT) {
        accountant->gc_pause = 0;
        return;
    }
    bool begins = !accountant->gc_pause;
    accountant->gc_pause = tt_add(accountant->gc_pause, ns);
    for (size_t i = 0; i < TT_COUNT(tallies); i++) {
        tallies[i]->count += begins;
        tallies[i]->total = tt_add(tallies[i]->total, ns);
        tallies[i]->max = TT_MAX(tallies[i]->max, accountant->gc_pause);
    }
}

static void spend(struct accountant *accountant, struct tt_interval interval,
                  const struct tt_activity *activity)
{
    int64_t ns = tt_window_overlap(&accountant->selection->window, interval);
    book(accountant, &accountant->ledger, &accountant->split, activity, ns);
    book_in_tasks(accountant, &accountant->long_tasks, interval, activity);
    book_in_tasks(accountant, &accountant->blocks, interval, activity);
    book_sampled_gc(accountant, activity, ns);
    if (ns)
        book_topics(accountant, interval.start, activity, ns);
}

/* Where no slice is open, the CPU clock may still show work, though not what it was. */
static void spend_outside_slices(struct accountant *accountant, struct tt_interval interval)
{
    static const struct tt_activity idle = {.part = TT_PART_IDLE},
                                    unknown = {.part = TT_PART_OTHER};
    const struct tt_window *clocked = &accountant->clocked;
    for (; accountant->next_clocked < clocked->parts.count; accountant->next_clocked++) {
        struct tt_interval work = clocked->parts.items[accountant->next_clocked].interval;
        struct tt_interval common = {TT_MAX(interval.start, work.start),
                                     TT_MIN(interval.end, work.end)};
        if (common.start < common.end) {
            spend(accountant, (struct tt_interval){interval.start, common.start}, &idle);
            spend(accountant, common, &unknown);
            interval.start = common.end;
        }
        if (interval.end < work.end)
            break;
    }
    spend(accountant, interval, &idle);
}

static void visit(void *context, struct tt_interval interval, const struct tt_activity *activity)
{
    struct accountant *accountant = context;
    const struct tt_window *clocked = &accountant->clocked;
    if (accountant->until == TT_NONE && clocked->parts.count &&
        clocked->parts.items[0].interval.start < interval.start)
        spend_outside_slices(
            accountant,
            (struct tt_interval){clocked->parts.items[0].interval.start, interval.start});
    /* perf samples a thread only while it runs. */
    if (accountant->until != TT_NONE && accountant->until < interval.start)
        spend_outside_slices(accountant, (struct tt_interval){accountant->until, interval.start});
    accountant->until = interval.end;
    if (activity->part == TT_PART_IDLE)
        spend_outside_slices(accountant, interval);
    else
        spend(accountant, interval, activity);
}

static bool account_for_track(struct accountant *accountant, const uint8_t *roles, uint32_t track)
{
    struct tt_report *report = accountant->report;
    struct tt_window *clocked = &accountant->clocked;
    accountant->long_tasks.next = report->long_tasks.count;
    accountant->blocks.next = report->blocks.count;
    accountant->next_clocked = 0;
    accountant->gc_pause = 0;
    accountant->until = TT_NONE;
    bool ok = tt_report_long_tasks(accountant->selection, roles, track, report) &&
              tt_report_loop(accountant->selection, roles, track, report, clocked) &&
              tt_each_activity(&accountant->activities, track, visit, accountant);
    if (ok && clocked->parts.count) {
        struct tt_interval rest = {accountant->until == TT_NONE
                                       ? clocked->parts.items[0].interval.start
                                       : accountant->until,
                                   TT_LAST(&clocked->parts).interval.end};
        if (rest.start < rest.end)
            spend_outside_slices(accountant, rest);
    }
    clear(&accountant->long_tasks.ledger);
    clear(&accountant->blocks.ledger);
    tt_window_release(clocked);
    return ok && accountant->ok;
}

static bool account_for_thread(struct accountant *accountant, const uint8_t *roles, uint32_t thread)
{
    struct tt_report *report = accountant->report;
    const struct tt_thread *record = &accountant->selection->trace->threads.items[thread];
    struct tt_split *split = &accountant->split;
    *split = (struct tt_split){0};
    accountant->is_main = record->is_main;
    if (!account_for_track(accountant, roles, record->track))
        return false;
    clear(&accountant->ledger);
    int64_t busy = tt_split_busy(split);
    if (!busy && !split->parts[TT_PART_IDLE])
        return true;
    for (int part = 0; part < TT_PARTS; part++)
        report->parts[part] = tt_add(report->parts[part], split->parts[part]);
    if (record->is_main || tt_split_runs_script(split))
        report->script_busy = tt_add(report->script_busy, busy);
    return TT_PUSH(&report->threads, (struct tt_thread_report){thread, *split});
}

static int64_t first_request_served(const tt_requests *requests)
{
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < requests->count; i++)
        first = requests->items[i].outgoing ? first : TT_MIN(first, requests->items[i].ts);
    return first;
}

bool tt_report_threads(const struct tt_selection *selection, const uint8_t *roles,
                       struct tt_report *report)
{
    const struct tt_trace *trace = selection->trace;
    struct accountant accountant = {selection,
                                    report,
                                    .first_request = first_request_served(&report->requests),
                                    .ok = true,
                                    .long_tasks = {&report->long_tasks},
                                    .blocks = {&report->blocks}};
    struct ledger *ledgers[] = {&accountant.ledger, &accountant.long_tasks.ledger,
                                &accountant.blocks.ledger};
    bool ok = tt_activities_init(&accountant.activities, selection);
    for (size_t i = 0; ok && i < TT_COUNT(ledgers); i++)
        ok = (ledgers[i]->self = tt_allocate(trace->frames.count, sizeof(int64_t))) != NULL;
    for (uint32_t thread = 1; ok && thread < trace->threads.count; thread++)
        if (selection->tracks[trace->threads.items[thread].track])
            ok = account_for_thread(&accountant, roles, thread);
    ok = ok && tt_report_workers(&accountant.activities, report);
    for (size_t i = 0; i < TT_COUNT(ledgers); i++) {
        free(ledgers[i]->self);
        free(ledgers[i]->frames.items);
    }
    tt_map_release(&accountant.pair_places);
    free(accountant.pair_times.items);
    tt_activities_release(&accountant.activities);
    return ok;
}
