#include "analyze/report/costs.h"

#include "analyze/bottom_up.h"
#include "analyze/report/sections.h"

enum { STARTUP_LIST = TT_TOPICS };

static int64_t first_request_served(const tt_requests *requests)
{
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < requests->count; i++)
        first = requests->items[i].outgoing ? first : TT_MIN(first, requests->items[i].ts);
    return first;
}

static uint32_t label(struct tt_trace *trace, const char *name)
{
    return tt_trace_frame(
        trace, (struct tt_frame){tt_trace_intern(trace, tt_str_of(name)), .type = TT_FRAME_GROUP});
}

bool tt_cost_counter_init(struct tt_cost_counter *counter, struct tt_activities *activities,
                          struct tt_report *report)
{
    struct tt_trace *trace = activities->selection->trace;
    *counter = (struct tt_cost_counter){
        activities, report, .first_request = first_request_served(&report->requests),
        .runtime = label(trace, "(runtime)"), .own_code = label(trace, "(own code)")};
    counter->self = tt_allocate(trace->frames.count, sizeof *counter->self);
    return counter->ok = counter->self != NULL;
}

void tt_cost_counter_release(struct tt_cost_counter *counter)
{
    tt_map_release(&counter->indexes);
    tt_map_release(&counter->charge_indexes);
    free(counter->charges.items);
    free(counter->self);
}

/* `list` is a topic, or STARTUP_LIST. */
static void blame(struct tt_cost_counter *counter, uint32_t list, uint32_t frame, uint32_t caller,
                  struct tt_cost cost)
{
    struct tt_charge charge = {list,
                               {.frame = frame, .caller = !frame || caller == frame ? 0 : caller}};
    struct tt_key key = {list, frame, charge.culprit.caller};
    uint32_t index = tt_map_get(&counter->charge_indexes, key);
    if (!index) {
        index = (uint32_t)counter->charges.count + 1;
        counter->ok = counter->ok && TT_PUSH(&counter->charges, charge) &&
                      tt_map_put(&counter->charge_indexes, key, index);
    }
    if (counter->ok)
        tt_cost_add(&counter->charges.items[index - 1].culprit.cost, cost);
}

static bool add_to_report(struct tt_cost_counter *counter, struct tt_charge charge)
{
    struct tt_report *report = counter->report;
    struct tt_culprits *culprits =
        charge.list == STARTUP_LIST ? &report->startup : &report->topics[charge.list];
    struct tt_culprit culprit = charge.culprit;
    struct tt_key key = {charge.list, culprit.frame, culprit.caller};
    uint32_t index = tt_map_get(&counter->indexes, key);
    tt_cost_add(&culprits->total, culprit.cost);
    if (index)
        tt_cost_add(&culprits->list.items[index - 1].cost, culprit.cost);
    return index || !culprit.frame ||
           (TT_PUSH(&culprits->list, culprit) &&
            tt_map_put(&counter->indexes, key, (uint32_t)culprits->list.count));
}

static void blame_for_compiling(struct tt_cost_counter *counter, uint32_t package)
{
    if (counter->compiled.time)
        blame(counter, STARTUP_LIST, package ? package : counter->runtime, 0, counter->compiled);
    counter->compiled = (struct tt_cost){0};
}

void tt_begin_thread_costs(struct tt_cost_counter *counter, uint32_t thread)
{
    const struct tt_thread *record = &counter->activities->selection->trace->threads.items[thread];
    counter->phases = counter->activities->programs->threads[thread];
    counter->is_main = record->is_main;
    counter->has_samples = record->samples.count;
    counter->work = (struct tt_cost){0};
}

void tt_end_thread_costs(struct tt_cost_counter *counter, bool runs_script)
{
    blame_for_compiling(counter, 0);
    if (runs_script)
        tt_cost_add(&counter->report->work, counter->work);
    for (size_t i = 0; runs_script && i < counter->charges.count; i++)
        counter->ok = counter->ok && add_to_report(counter, counter->charges.items[i]);
    counter->charges.count = 0;
    tt_map_release(&counter->charge_indexes);
}

bool tt_is_startup(const struct tt_cost_counter *counter, int64_t ts,
                   const struct tt_activity *activity)
{
    enum tt_program program = counter->phases.program;
    if (tt_is_before_serving(&counter->phases, ts) || activity->stage == TT_STAGE_LOADING)
        return true;
    if (activity->stage == TT_STAGE_MAIN_MODULE)
        return program == TT_PROGRAM_SERVER || program == TT_PROGRAM_WORKERS;
    return activity->stage == TT_STAGE_TOP_LEVEL && program == TT_PROGRAM_WORKERS;
}

/* No frame says which module is being compiled, but require() runs it straight afterwards. */
static void count_startup(struct tt_cost_counter *counter, const struct tt_activity *activity,
                          struct tt_cost cost)
{
    if (activity->loaded)
        blame(counter, STARTUP_LIST, activity->loaded, 0, cost);
    else if (activity->in_require)
        tt_cost_add(&counter->compiled, cost);
    else if (activity->caller && activity->stage != TT_STAGE_LOADING)
        blame(counter, STARTUP_LIST, counter->own_code, activity->caller, cost);
    else
        blame(counter, STARTUP_LIST, counter->runtime, 0, cost);
}

static void count_topic(struct tt_cost_counter *counter, int64_t ts,
                        const struct tt_activity *activity, struct tt_cost cost)
{
    const struct tt_trace *trace = counter->activities->selection->trace;
    enum tt_topic topic = activity->topic;
    if (topic == TT_TOPIC_SYNC_CALL && counter->phases.program == TT_PROGRAM_COMMAND)
        topic = TT_TOPIC_SYNC_WAIT;
    /* A slice has no stack to say that it is part of start-up. */
    bool is_early_io = topic == TT_TOPIC_SYNC_CALL && ts < counter->first_request &&
                       trace->frames.items[activity->topic_frame].type == TT_FRAME_EVENT;
    if (topic && activity->topic < TT_TOPIC_WASM_GLUE && !is_early_io &&
        !(topic == TT_TOPIC_UNNAMED_WASM && activity->in_dependency)) /* built by someone else */
        blame(counter, topic, activity->topic_frame, activity->caller, cost);
}

static void count_part(struct tt_cost_counter *counter, const struct tt_activity *activity,
                       struct tt_cost cost)
{
    const struct tt_frame *frame =
        &counter->activities->selection->trace->frames.items[activity->frame];
    bool is_function = frame->type != TT_FRAME_EVENT && !(frame->traits & TT_TRAIT_PSEUDO);
    bool is_unexplained = !tt_topic_takes_callees(activity->topic) &&
                          activity->topic != TT_TOPIC_JSON && activity->topic != TT_TOPIC_PROMISES;
    bool is_suspect = is_function && is_unexplained && !activity->in_runtime;
    if (activity->part == TT_PART_JS)
        blame(counter, TT_TOPIC_SCRIPT, is_suspect && activity->caller ? activity->frame : 0,
              activity->caller, cost);
    else if (activity->part == TT_PART_WASM)
        blame(counter, TT_TOPIC_WASM, is_suspect ? activity->frame : 0, activity->caller, cost);
    else if (activity->part == TT_PART_BOUNDARY)
        blame(counter, TT_TOPIC_BOUNDARY, activity->frame, 0, cost);
    else if (activity->part == TT_PART_COMPILE && counter->is_main)
        blame(counter, TT_TOPIC_COMPILE, activity->frame, 0, cost);
    else if (activity->part == TT_PART_GC && (counter->is_main || counter->has_samples))
        blame(counter, TT_TOPIC_GC, activity->caller, 0, cost);
}

void tt_count_cost(struct tt_cost_counter *counter, int64_t ts, const struct tt_activity *activity,
                   struct tt_cost cost)
{
    if (activity->caller && activity->stage != TT_STAGE_RUNNING &&
        (activity->loaded || activity->frame == activity->caller))
        blame_for_compiling(counter, activity->loaded);
    if (tt_is_startup(counter, ts, activity)) {
        count_startup(counter, activity, cost);
        return;
    }
    tt_cost_add(&counter->work, cost);
    tt_cost_add(&counter->self[activity->frame], cost);
    count_topic(counter, ts, activity, cost);
    count_part(counter, activity, cost);
    if (activity->packages)
        tt_node_add(&counter->activities->packages.nodes.items[activity->packages], cost.time,
                    cost.time, 0);
}

/* Makes one culprit of each function, which keeps a caller that has most of its cost. */
static bool merge_callers(struct tt_culprits *culprits)
{
    struct tt_map indexes = {0};
    tt_integers under_caller = {0};
    struct tt_culprit *list = culprits->list.items;
    bool ok = tt_sort_culprits(culprits);
    for (size_t i = 0; ok && i < culprits->list.count; i++) {
        struct tt_key key = {.a = list[i].frame};
        uint32_t index = tt_map_get(&indexes, key);
        if (index) {
            tt_cost_add(&list[index - 1].cost, list[i].cost);
            continue;
        }
        list[under_caller.count] = list[i];
        ok = TT_PUSH(&under_caller, list[i].cost.time) &&
             tt_map_put(&indexes, key, (uint32_t)under_caller.count);
    }
    culprits->list.count = under_caller.count;
    for (size_t i = 0; i < under_caller.count; i++) {
        list[i].caller = under_caller.items[i] > list[i].cost.time / 2 ? list[i].caller : 0;
        list[i].has_other_callers = under_caller.items[i] < list[i].cost.time;
    }
    tt_map_release(&indexes);
    free(under_caller.items);
    return ok;
}

static bool list_hottest(const struct tt_cost_counter *counter, struct tt_culprits *hottest)
{
    for (uint32_t id = 1; id < counter->activities->selection->trace->frames.count; id++) {
        tt_cost_add(&hottest->total, counter->self[id]);
        if (counter->self[id].time &&
            !TT_PUSH(&hottest->list, (struct tt_culprit){counter->self[id], id}))
            return false;
    }
    return tt_sort_culprits(hottest);
}

/* Gaps between samples are taken to be the same share of a package's time as of the work. */
static bool list_packages(const struct tt_cost_counter *counter, struct tt_culprits *packages)
{
    struct tt_tree *calls = &counter->activities->packages;
    struct tt_cost work = counter->report->work;
    tt_rows rows = {0};
    bool ok = tt_tree_finish(calls) &&
              tt_rank(counter->activities->selection->trace, calls, TT_ORDER_TOTAL, &rows);
    for (size_t i = 0; ok && i < rows.count; i++) {
        int64_t ns = rows.items[i].total;
        struct tt_cost cost = {ns, work.time ? tt_portion(ns, work.without_gaps, work.time) : 0};
        ok = TT_PUSH(&packages->list, (struct tt_culprit){cost, rows.items[i].frame});
    }
    free(rows.items);
    return ok;
}

bool tt_rank_costs(struct tt_cost_counter *counter)
{
    struct tt_report *report = counter->report;
    bool ok = counter->ok && merge_callers(&report->topics[TT_TOPIC_SCRIPT]) &&
              merge_callers(&report->topics[TT_TOPIC_WASM]) && merge_callers(&report->startup) &&
              tt_sort_culprits(&report->startup) && list_hottest(counter, &report->hottest) &&
              list_packages(counter, &report->packages);
    for (size_t i = 0; ok && i < TT_TOPICS; i++)
        ok = tt_sort_culprits(&report->topics[i]);
    return ok;
}
