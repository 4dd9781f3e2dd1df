#include "analyze/report/evidence.h"

#include "analyze/report/sections.h"
#include "runtime/classify.h"

static struct tt_subject function(const struct tt_trace *trace, uint32_t frame)
{
    return (struct tt_subject){frame, frame ? tt_frame_name(trace, frame) : tt_str_of("")};
}

static struct tt_subject text(const struct tt_trace *trace, uint32_t string)
{
    return (struct tt_subject){0, tt_trace_text(trace, string)};
}

static void set_share(struct tt_evidence *evidence, struct tt_cost cost, struct tt_cost whole)
{
    evidence->finding.time = cost.time;
    evidence->finding.whole = whole.time;
    evidence->time_without_gaps = cost.without_gaps;
    evidence->whole_without_gaps = whole.without_gaps;
}

static void name_culprit(struct tt_evidence *evidence, const struct tt_culprit *culprit)
{
    evidence->finding.peak = culprit->cost.time;
    evidence->finding.name = function(evidence->trace, culprit->frame);
    evidence->finding.caller = function(evidence->trace, culprit->caller);
    evidence->finding.culprits = culprit;
    evidence->finding.culprit_count = 1;
}

/* Those after the first have weight if they have a tenth of it all, or would pass alone. */
static void name_culprits(struct tt_evidence *evidence, const struct tt_culprits *culprits)
{
    enum { MOST = 8 };
    const struct tt_test *test = evidence->test;
    const struct tt_culprit *list = culprits->list.items;
    int64_t alone =
        TT_MAX(test->least_ns, tt_portion(evidence->whole_without_gaps, test->least_percent, 100));
    int64_t least = TT_MAX(TT_MIN(culprits->total.without_gaps / 10, alone), 1);
    size_t count = 1;
    if (!culprits->list.count)
        return;
    while (count < TT_MIN(culprits->list.count, MOST) && list[count].cost.without_gaps >= least)
        count++;
    name_culprit(evidence, list);
    evidence->finding.culprit_count = count;
}

bool tt_measure_starvation(struct tt_evidence *evidence)
{
    const struct tt_thread_report *thread = tt_starved_thread(evidence->report);
    if (!thread)
        return false;
    struct tt_finding *finding = &evidence->finding;
    finding->whole = tt_split_busy(&thread->split);
    finding->time = finding->whole - thread->cpu;
    finding->other = thread->cpu;
    finding->name = text(evidence->trace, evidence->trace->threads.items[thread->thread].name);
    return thread->has_cpu_clock == (evidence->test->subject != 0);
}

bool tt_measure_topic(struct tt_evidence *evidence)
{
    const struct tt_culprits *topic = &evidence->report->topics[evidence->test->subject];
    set_share(evidence, topic->total, evidence->report->work);
    name_culprits(evidence, topic);
    return topic->total.without_gaps > 0;
}

/* Names the caller of the user's own that has the most of the topic, with its costliest call. */
bool tt_measure_topic_by_caller(struct tt_evidence *evidence)
{
    enum { MOST_COMPARED = 100 };
    const struct tt_culprits *topic = &evidence->report->topics[evidence->test->subject];
    const struct tt_culprit *list = topic->list.items;
    size_t count = TT_MIN(topic->list.count, MOST_COMPARED);
    int64_t most = topic->total.time / 50;
    set_share(evidence, topic->total, evidence->report->work);
    evidence->finding.name = function(evidence->trace, count ? list->frame : 0);
    for (size_t i = 0; i < count; i++) {
        int64_t sum = 0;
        for (size_t j = i; j < count; j++)
            sum = tt_add(sum, list[j].caller == list[i].caller ? list[j].cost.time : 0);
        if (sum > most && evidence->trace->frames.items[list[i].caller].kind == TT_KIND_CODE) {
            name_culprit(evidence, &list[i]);
            evidence->finding.peak = most = sum;
        }
    }
    return topic->total.without_gaps > 0;
}

bool tt_measure_hot_function(struct tt_evidence *evidence)
{
    const struct tt_culprits *topics = evidence->report->topics;
    const struct tt_culprit *hottest = topics[evidence->test->subject].list.items;
    if (!topics[evidence->test->subject].list.count)
        return false;
    struct tt_cost whole = topics[TT_TOPIC_SCRIPT].total;
    tt_cost_add(&whole, topics[TT_TOPIC_WASM].total);
    tt_cost_add(&whole, topics[TT_TOPIC_BOUNDARY].total);
    set_share(evidence, hottest->cost, whole);
    name_culprit(evidence, hottest);
    return true;
}

bool tt_measure_plugin(struct tt_evidence *evidence)
{
    const struct tt_trace *trace = evidence->trace;
    const struct tt_culprits *hottest = &evidence->report->hottest;
    const struct tt_culprit *plugin = tt_costliest_plugin(trace, evidence->report);
    if (!plugin)
        return false;
    set_share(evidence, plugin->cost, evidence->report->work);
    evidence->finding.name = text(trace, trace->frames.items[plugin->frame].name);
    for (size_t i = 0; i < hottest->list.count && !evidence->finding.caller.frame; i++) {
        const struct tt_culprit *own = &hottest->list.items[i];
        struct tt_str url = tt_trace_text(trace, trace->frames.items[own->frame].url);
        if (own->cost.time >= plugin->cost.time / 10 &&
            tt_str_equal(tt_package_of(url).name, evidence->finding.name.text))
            evidence->finding.caller = function(trace, own->frame);
    }
    return true;
}

bool tt_measure_wasm_boundary(struct tt_evidence *evidence)
{
    const struct tt_culprits *topics = evidence->report->topics;
    struct tt_cost boundary = topics[TT_TOPIC_BOUNDARY].total, both = topics[TT_TOPIC_WASM].total;
    evidence->finding.other = both.time;
    tt_cost_add(&both, boundary);
    set_share(evidence, boundary, both);
    name_culprits(evidence, &topics[TT_TOPIC_BOUNDARY]);
    return boundary.without_gaps > evidence->report->work.without_gaps / 50;
}

bool tt_measure_startup(struct tt_evidence *evidence)
{
    const struct tt_report *report = evidence->report;
    struct tt_cost busy = report->work;
    tt_cost_add(&busy, report->startup.total);
    set_share(evidence, report->startup.total, busy);
    name_culprits(evidence, &report->startup);
    evidence->finding.follows_startup = false;
    return report->has_samples && !report->worker_starts.count;
}

/* Only the culprit that stands for the user's own code has a caller. */
bool tt_measure_own_startup(struct tt_evidence *evidence)
{
    bool found = tt_measure_startup(evidence) && evidence->finding.caller.frame;
    evidence->finding.name = evidence->finding.caller;
    return found;
}

bool tt_measure_worker_start(struct tt_evidence *evidence)
{
    const struct tt_tally *starts = &evidence->report->worker_starts;
    evidence->finding.time = starts->max;
    evidence->finding.name = text(evidence->trace, starts->name);
    return starts->count > 0;
}

/* A cache that has filled stops growing. Without a full collection, some growth may be garbage. */
bool tt_measure_heap_growth(struct tt_evidence *evidence)
{
    enum { LEAST_CONFIRMED = 32 << 20, LEAST_UNCONFIRMED = 64 << 20, LEAST_NS = 1000000000 };
    const struct tt_heap_growth *heap = &evidence->report->heap;
    int64_t growth = heap->last - heap->first;
    evidence->finding.from_bytes = heap->first;
    evidence->finding.to_bytes = heap->last;
    evidence->finding.other = heap->duration;
    if (heap->confirmed - heap->first < growth / 4 * 3)
        evidence->finding.caller.text = tt_str_of("no full collection has confirmed all of that");
    bool is_confirmed = heap->confirmed - heap->first >= heap->first / 2;
    return heap->duration >= LEAST_NS &&
           growth >= (is_confirmed ? LEAST_CONFIRMED : LEAST_UNCONFIRMED) &&
           growth >= heap->first / 2 && heap->last - heap->middle >= growth / 4;
}

bool tt_measure_gc(struct tt_evidence *evidence)
{
    const struct tt_culprits *gc = &evidence->report->topics[TT_TOPIC_GC];
    set_share(evidence, gc->total, evidence->report->work);
    if (gc->list.count && gc->list.items->cost.time >= gc->total.time / 4)
        name_culprit(evidence, gc->list.items);
    evidence->finding.count = evidence->report->gc.count;
    evidence->finding.peak = evidence->report->gc.max;
    return gc->total.without_gaps > 0;
}

/* V8 also marks and sweeps in small steps. The `caller` is the collector's costliest frame. */
bool tt_measure_gc_without_pauses(struct tt_evidence *evidence)
{
    const struct tt_report *report = evidence->report;
    struct tt_hot_spot hottest = {0};
    for (size_t i = 0; i < report->threads.count; i++) {
        const struct tt_thread_report *thread = &report->threads.items[i];
        bool counts = evidence->trace->threads.items[thread->thread].is_main ||
                      tt_split_runs_script(&thread->split);
        if (counts && thread->split.hottest[TT_PART_GC].self > hottest.self)
            hottest = thread->split.hottest[TT_PART_GC];
    }
    bool has_gc = tt_measure_gc(evidence);
    evidence->finding.caller = function(evidence->trace, hottest.frame);
    return has_gc && !report->gc.max;
}

bool tt_measure_heap_growth_with_gc(struct tt_evidence *evidence)
{
    return tt_measure_gc(evidence) && tt_measure_heap_growth(evidence);
}

enum { FEWEST_PAUSES = 10 };

bool tt_measure_short_lived(struct tt_evidence *evidence)
{
    const struct tt_report *report = evidence->report;
    return tt_measure_gc(evidence) && report->minor_gc.count >= FEWEST_PAUSES &&
           report->minor_gc.total >= report->gc.total / 2 &&
           report->heap.survived < report->heap.allocated / 10;
}

bool tt_measure_sampled_gc(struct tt_evidence *evidence)
{
    const struct tt_report *report = evidence->report;
    return tt_measure_gc(evidence) && report->minor_gc.count >= FEWEST_PAUSES &&
           !report->heap.is_recorded;
}

/* Blames a function only if it has half of the longest block. */
bool tt_measure_blocks(struct tt_evidence *evidence)
{
    const struct tt_trace *trace = evidence->trace;
    const tt_tasks *blocks = &evidence->report->blocks;
    struct tt_finding *finding = &evidence->finding;
    if (!blocks->count)
        return false;
    const struct tt_task *longest = blocks->items;
    finding->time = 0;
    for (size_t i = 0; i < blocks->count; i++)
        finding->time = tt_add(finding->time, tt_split_busy(&blocks->items[i].split));
    finding->count = (int64_t)blocks->count;
    finding->peak = tt_subtract(longest->interval.end, longest->interval.start);
    finding->interval = longest->interval;
    if (longest->caller.self > tt_split_busy(&longest->split) / 2)
        finding->name = function(trace, longest->caller.frame);
    else if (trace->frames.items[longest->entry].kind == TT_KIND_CODE)
        finding->name = function(trace, longest->entry);
    finding->caller = text(trace, longest->entry ? 0 : longest->trigger);
    return true;
}

bool tt_measure_gc_in_block(struct tt_evidence *evidence)
{
    const tt_tasks *blocks = &evidence->report->blocks;
    struct tt_finding *finding = &evidence->finding;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct tt_split *split = &blocks->items[i].split;
        int64_t gc = split->parts[TT_PART_GC], busy = tt_split_busy(split);
        if (gc > finding->time && gc >= tt_portion(busy, evidence->test->least_percent, 100)) {
            finding->time = gc;
            finding->whole = finding->other = busy;
            finding->interval = blocks->items[i].interval;
        }
    }
    return finding->time > 0;
}

bool tt_measure_awaited_worker(struct tt_evidence *evidence)
{
    const struct tt_trace *trace = evidence->trace;
    const struct tt_report *report = evidence->report;
    const struct tt_thread_report *threads = report->threads.items, *worker = NULL;
    for (size_t i = 0; i < report->threads.count; i++)
        if (threads[i].awaited > (worker ? worker->awaited : 0))
            worker = &threads[i];
    for (size_t i = 0; worker && i < report->threads.count; i++) {
        const struct tt_thread *thread = &trace->threads.items[threads[i].thread];
        if (!thread->is_main || thread->process != trace->threads.items[worker->thread].process)
            continue;
        evidence->finding.time = worker->awaited;
        evidence->finding.whole =
            tt_add(tt_split_busy(&threads[i].split), threads[i].split.parts[TT_PART_IDLE]);
        evidence->finding.name = function(trace, tt_split_hottest(trace, &worker->split).frame);
        evidence->finding.caller = text(trace, trace->threads.items[worker->thread].name);
    }
    return worker != NULL;
}

bool tt_measure_first_interaction(struct tt_evidence *evidence)
{
    const struct tt_first_interaction *interaction = &evidence->report->interaction;
    struct tt_finding *finding = &evidence->finding;
    finding->time = interaction->first - interaction->later_mean;
    finding->whole = finding->peak = interaction->first;
    finding->other = interaction->later_mean;
    finding->count = interaction->later_count;
    finding->name = text(evidence->trace, interaction->type);
    return interaction->type;
}

bool tt_measure_promises(struct tt_evidence *evidence)
{
    enum { FEWEST = 10000, FEWEST_FOR_A_REQUEST = 100 };
    int64_t promises = evidence->finding.count = evidence->report->promises;
    return promises >= FEWEST &&
           promises / FEWEST_FOR_A_REQUEST >= (int64_t)evidence->report->requests.count;
}

bool tt_measure_pool_queue(struct tt_evidence *evidence)
{
    const struct tt_pool_use *pool = &evidence->report->pool;
    struct tt_finding *finding = &evidence->finding;
    finding->time = pool->queued;
    finding->whole = tt_add(pool->queued, pool->ran);
    finding->other = pool->ran;
    finding->peak = pool->longest_queued;
    finding->count = pool->jobs;
    finding->name = text(evidence->trace, pool->longest_name);
    return pool->jobs > 0;
}

/* The time in which its callees ran counts as its running, not as its waiting. */
static int64_t time_in(const struct tt_request *request, enum tt_request_part part)
{
    int64_t ns = TT_MAX(request->parts[part], 0);
    int64_t in_callees = TT_MIN(request->callee_cpu, TT_MAX(request->parts[TT_REQUEST_FETCH], 0));
    if (part != TT_REQUEST_FETCH)
        return part == TT_REQUEST_CPU ? tt_add(ns, in_callees) : ns;
    for (int wait = TT_REQUEST_TIMER; wait < TT_REQUEST_PARTS; wait++)
        ns = tt_add(ns, TT_MAX(request->parts[wait], 0));
    return ns - in_callees;
}

/* Measures the long requests among the slowest 5% of those from outside. TT_REQUEST_FETCH stands
 * for every kind of waiting. */
bool tt_measure_slow_requests(struct tt_evidence *evidence)
{
    const tt_requests *requests = &evidence->report->requests;
    struct tt_finding *finding = &evidence->finding;
    const struct tt_thread_report *starved = tt_starved_thread(evidence->report);
    int64_t served = 0;
    for (size_t i = 0; i < requests->count; i++)
        served += tt_request_is_from_client(&requests->items[i]);
    finding->time = finding->whole = finding->count = 0;
    for (size_t i = 0; i < requests->count && finding->count * 20 < served; i++) {
        const struct tt_request *request = &requests->items[i];
        if (!tt_request_is_from_client(request) ||
            tt_scale_to_cpu_time(starved, request->dur) <= evidence->report->long_task_ns)
            continue;
        int64_t ns = time_in(request, (enum tt_request_part)evidence->test->subject);
        finding->count++;
        finding->time = tt_add(finding->time, ns);
        finding->whole = tt_add(finding->whole, request->dur);
        if (ns > finding->peak) {
            finding->peak = ns;
            finding->name = text(evidence->trace, request->route);
            if (evidence->test->subject == TT_REQUEST_CPU)
                finding->caller = function(evidence->trace, request->hottest.frame);
        }
    }
    return finding->time > 0;
}

/* Also names the route of the single request that used the most CPU time. */
bool tt_measure_queued_requests(struct tt_evidence *evidence)
{
    for (size_t i = 0; i < evidence->report->requests.count; i++) {
        const struct tt_request *request = &evidence->report->requests.items[i];
        if (request->parts[TT_REQUEST_CPU] > evidence->finding.other) {
            evidence->finding.other = request->parts[TT_REQUEST_CPU];
            evidence->finding.caller = text(evidence->trace, request->route);
        }
    }
    return tt_measure_slow_requests(evidence);
}
