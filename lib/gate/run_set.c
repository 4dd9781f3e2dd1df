#include "gate/run_set.h"

#include "base/parallel.h"
#include "gate/baseline.h"
#include "gate/counterparts.h"
#include "gate/measure.h"
#include "gate/summary.h"
#include "symbols/anonymous.h"

/* Reads one run or one baseline file, and changes nothing outside itself. */
struct job {
    const struct tt_run_loader *loader;
    const tt_views *views;
    const struct tt_run_files *files;
    bool is_base;
    struct tt_run_stacks *stacks;
    size_t threads;
    bool keeps_anonymous; /* even where the source names them */

    bool has_named_anonymous;
    struct tt_summary summary;
    struct tt_error err;
};

static bool claim_baseline(void *context, struct tt_input *in)
{
    struct job *job = context;
    if (!tt_baseline_sniff(in))
        return false;
    tt_baseline_read(in, job->views, job->is_base, &job->summary);
    return true;
}

static bool is_skipped(const struct job *job)
{
    return job->err.code == TT_ERROR_UNSUPPORTED && job->files->directory;
}

/* The stacks come first, since measuring may shorten the samples. */
static void measure(struct job *job, struct tt_trace *trace)
{
    struct tt_warnings of_stacks, *warnings = &job->summary.warnings;
    if ((job->stacks &&
         !tt_run_stacks_add(job->stacks, trace, job->is_base, &of_stacks, &job->err)) ||
        !tt_measure_run(trace, job->files->name, job->views, job->loader->with_capped_times,
                        &job->summary, &job->err))
        return;
    for (enum tt_warning_code code = 0; job->stacks && code < TT_WARNING_KINDS; code++)
        if (!warnings->of[code].count)
            warnings->of[code] = of_stacks.of[code];
}

/* A baseline file is read only if it is named, so that one left in a directory is not a run. */
static bool summarize(void *jobs, size_t index)
{
    struct job *job = (struct job *)jobs + index;
    const struct tt_run_files *files = job->files;
    struct tt_load_options options = {tt_views_needs(job->views), .context = job,
                                      .claim = files->directory ? NULL : claim_baseline,
                                      .ahead.jobs = job->threads};
    struct tt_trace *trace =
        job->loader->load(job->loader->context, &files->paths, options, &job->err);
    job->has_named_anonymous = trace && tt_has_named_anonymous(trace);
    if (job->has_named_anonymous && job->keeps_anonymous)
        tt_unname_anonymous(trace);
    if (trace && !job->summary.runs.count)
        measure(job, trace);
    if (job->err.code == TT_OK && files->paths.recordings.count == 1 &&
        !tt_benchmark_add_recording(&job->summary, files->paths.recordings.items[0]))
        tt_fail_memory(&job->err);
    tt_trace_free(trace);
    return job->err.code == TT_OK || is_skipped(job);
}

static bool summarize_as_anonymous(void *jobs, size_t index)
{
    struct job *job = (struct job *)jobs + index;
    if (!job->has_named_anonymous || strcmp(job->files->name, "-") == 0)
        return true;
    tt_summary_release(&job->summary);
    job->summary = (struct tt_summary){0};
    job->keeps_anonymous = true;
    job->stacks = NULL; /* which have the run already */
    return summarize(jobs, index);
}

/* An older baseline file has only the sum of a script's anonymous functions, those that their
 * source names included. */
static bool has_only_anonymous_sums(const struct job *jobs, size_t count)
{
    for (const struct job *job = jobs; job < jobs + count; job++)
        for (uint32_t view = 0; view < job->views->count; view++)
            if (tt_summary_lacks(&job->summary, view,
                                 (struct tt_side){0, job->summary.runs.count}) &
                TT_LACKS_ANONYMOUS)
                return true;
    return false;
}

static bool merge_job(struct tt_summary *summary, const struct job *job, struct tt_error *err)
{
    const struct tt_limits *limits = job->loader->limits;
    if ((int64_t)(summary->runs.count + job->summary.runs.count) > tt_limit(limits, TT_LIMIT_RUNS))
        return tt_fail_limit(err, job->files->name, TT_NO_OFFSET, limits, TT_LIMIT_RUNS);
    if (job->err.code == TT_OK)
        return tt_summary_merge(summary, &job->summary, err);
    if (!is_skipped(job)) {
        *err = job->err;
        return false;
    }
    if (job->loader->is_strict)
        return tt_fail_input(err, job->files->name, TT_NO_OFFSET,
                             "this cannot be read as a run, and --strict makes that an error: %s",
                             job->err.message);
    tt_warn(&summary->warnings, TT_WARN_FILES_SKIPPED, 1, "first %s", job->files->name);
    return true;
}

static bool merge_side(struct tt_summary *summary, const struct job *jobs, size_t count,
                       struct tt_side *side, struct tt_error *err)
{
    size_t runs_before = side->first = summary->runs.count;
    for (size_t i = 0; i < count; i++) {
        const char *directory = jobs[i].files->directory;
        if (!merge_job(summary, &jobs[i], err))
            return false;
        if (i + 1 < count && directory && directory == jobs[i + 1].files->directory)
            continue;
        if (summary->runs.count == runs_before)
            return tt_fail_no_traces(err, directory);
        runs_before = summary->runs.count;
    }
    side->count = summary->runs.count - side->first;
    return true;
}

static bool check_rounds(const struct tt_run_set *runs, struct tt_error *err)
{
    return !runs->is_paired || !runs->base.count || runs->base.count == runs->new.count ||
           tt_fail(err, TT_ERROR_USAGE,
                   "--paired needs the same number of runs on each side, but the base has %zu and "
                   "the new side has %zu",
                   runs->base.count, runs->new.count);
}

static bool have_same_values(const struct tt_summary *summary, uint32_t view, size_t a, size_t b)
{
    if (tt_summary_total(summary, view, a) != tt_summary_total(summary, view, b))
        return false;
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (entity->key.view == view && !tt_entity_kind_needs(entity->key.kind) &&
            entity->key.kind != TT_ENTITY_CALLER &&
            tt_entity_value(entity, a, TT_MEASURE_TOTAL) !=
                tt_entity_value(entity, b, TT_MEASURE_TOTAL))
            return false;
    }
    return true;
}

/* Only a copy has the same times to the nanosecond, but counts may well repeat. */
static bool is_same_run(const struct tt_summary *summary, uint32_t view, size_t a, size_t b)
{
    bool is_timed = strcmp(tt_summary_unit(summary, view, TT_MEASURE_TOTAL), "ns") == 0 &&
                    tt_summary_total(summary, view, a) > 0;
    return (is_timed || summary->runs.items[a].name == summary->runs.items[b].name) &&
           have_same_values(summary, view, a, b);
}

static bool has_rows_that_base_cannot_have(const struct tt_run_set *runs)
{
    const struct tt_summary *summary = &runs->summary;
    for (size_t i = 0; i < summary->entities.count; i++)
        if (tt_base_cannot_have(summary, runs->base, &summary->entities.items[i]))
            return true;
    return false;
}

static void warn_of_sides(struct tt_run_set *runs)
{
    struct tt_summary *summary = &runs->summary;
    uint32_t view = 0;
    while (view < runs->views.count && !runs->views.items[view].is_compared)
        view++;
    if (view == runs->views.count) {
        tt_note(&summary->warnings, TT_WARN_UNUSED_BASELINE, (int64_t)runs->base.count);
        return;
    }
    if (has_rows_that_base_cannot_have(runs))
        tt_note(&summary->warnings, TT_WARN_OLD_BASELINE, (int64_t)runs->base.count);
    for (size_t run = runs->new.first; run < summary->runs.count; run++) {
        size_t base = runs->base.first;
        while (base < runs->new.first && !is_same_run(summary, view, base, run))
            base++;
        if (base < runs->new.first)
            tt_warn(&summary->warnings, TT_WARN_SAME_RUNS, 1, "first %s",
                    tt_summary_text(summary, summary->runs.items[run].name).ptr);
    }
}

static bool match_functions(struct tt_run_set *runs)
{
    for (uint32_t index = 0; index < runs->views.count; index++) {
        const struct tt_view *view = &runs->views.items[index];
        struct tt_side base = view->compares_functions ? runs->base : (struct tt_side){0};
        if (view->filters.by == TT_BY_FUNCTION &&
            !tt_match_counterparts(&runs->summary, index, base, runs->new))
            return false;
    }
    return true;
}

/* Two runs must not read standard input at the same time. */
static size_t count_parallel_jobs(const struct job *jobs, size_t count, size_t threads)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(jobs[i].files->name, "-") == 0)
            return 1;
    return TT_MAX(TT_MIN(threads, count), 1);
}

bool tt_run_set_read(struct tt_run_set *runs, const struct tt_run_list *base,
                     const struct tt_run_list *new, const struct tt_run_loader *loader,
                     struct tt_error *err)
{
    size_t base_count = base->runs.count, count = base_count + new->runs.count;
    struct job *jobs = tt_allocate(count, sizeof *jobs);
    if (!jobs)
        return tt_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        jobs[i] =
            (struct job){loader, &runs->views,
                         i < base_count ? &base->runs.items[i] : &new->runs.items[i - base_count],
                         i < base_count, runs->stacks};
    size_t parallel = count_parallel_jobs(jobs, count, loader->threads);
    for (size_t i = 0; i < count; i++)
        jobs[i].threads = loader->threads / parallel;
    tt_parallel_for(parallel, count, summarize, jobs);
    if (has_only_anonymous_sums(jobs, count))
        tt_parallel_for(parallel, count, summarize_as_anonymous, jobs);

    struct tt_summary *summary = &runs->summary;
    bool ok = merge_side(summary, jobs, base_count, &runs->base, err) &&
              merge_side(summary, jobs + base_count, new->runs.count, &runs->new, err) &&
              check_rounds(runs, err);
    tt_note(&summary->warnings, TT_WARN_THROTTLING_DIFFERS, tt_summary_mixes_throttling(summary));
    if (ok)
        warn_of_sides(runs);
    ok = ok && (match_functions(runs) || tt_fail_memory(err));
    for (size_t i = 0; i < count; i++)
        tt_summary_release(&jobs[i].summary);
    free(jobs);
    return ok;
}

static bool has_requests(const struct tt_summary *summary, uint32_t view, struct tt_side side)
{
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (entity->key.view == view && tt_entity_kind_is_request(entity->key.kind) &&
            tt_entity_is_present(entity, side))
            return true;
    }
    return false;
}

/* A request's running time can be known from its turns, without a CPU clock. */
bool tt_run_set_require_metric(const struct tt_run_set *runs, uint32_t view, bool of_requests,
                               struct tt_error *err)
{
    const struct tt_summary *summary = &runs->summary;
    bool is_cpu = runs->views.items[view].filters.metric == TT_METRIC_CPU;
    for (struct tt_side run = {0, 1}; run.first < summary->runs.count; run.first++)
        if (tt_summary_lacks(summary, view, run) & TT_LACKS_METRIC &&
            !(of_requests && has_requests(summary, view, run)))
            return tt_fail(err, TT_ERROR_USAGE,
                           "%s records no %s; leave out --metric to compare wall time",
                           tt_summary_text(summary, summary->runs.items[run.first].name).ptr,
                           is_cpu ? "CPU time" : "samples");
    return true;
}

void tt_run_set_release(struct tt_run_set *runs)
{
    tt_summary_release(&runs->summary);
    tt_views_release(&runs->views);
}
