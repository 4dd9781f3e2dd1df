#include "gate/run_set.h"

#include "base/parallel.h"
#include "gate/baseline.h"
#include "gate/counterparts.h"
#include "gate/measure.h"
#include "gate/summary.h"
#include "read/reader.h"
#include "symbols/anonymous.h"

/* Runs are read at once for as long as they fit in this much memory together. */
enum { PARALLEL_BYTES = 256 << 20 };

/* Reads one run or one baseline file, and changes nothing outside itself. */
struct job {
    const struct tt_run_loader *loader;
    const tt_views *views;
    const struct tt_run_files *files;
    bool is_base;
    struct tt_run_stacks *stacks;
    size_t threads;
    bool keeps_anonymous; /* even where the source names them */

    int64_t bytes;          /* about how much memory reading it took */
    bool is_read, is_ready; /* the second is set under the reader's lock */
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

/* The stacks come first, since they keep all names, and measuring may shorten the samples. */
static void measure(struct job *job, struct tt_trace *trace)
{
    struct tt_warnings of_stacks, *warnings = &job->summary.warnings;
    if (job->stacks && !tt_run_stacks_add(job->stacks, trace, job->is_base, &of_stacks, &job->err))
        return;
    if (job->keeps_anonymous && tt_has_named_anonymous(trace))
        tt_unname_anonymous(trace);
    if (!tt_measure_run(trace, job->files->name, job->views, job->loader->with_capped_times,
                        &job->summary, &job->err))
        return;
    for (enum tt_warning_code code = 0; job->stacks && code < TT_WARNING_KINDS; code++)
        if (!warnings->of[code].count)
            warnings->of[code] = of_stacks.of[code];
}

/* A file without times may be a heap snapshot, whose graph took about its size and is gone. */
static int64_t estimate_bytes(const struct tt_trace *trace, const struct tt_summary *summary)
{
    enum { BYTES_PER_EVENT = 32, BYTES_PER_ENTITY = 400 };
    int64_t bytes =
        trace->events_read * BYTES_PER_EVENT + (int64_t)summary->entities.count * BYTES_PER_ENTITY;
    for (size_t i = 0; trace->weights.unit && i < trace->files.count; i++)
        bytes = tt_add(bytes, trace->files.items[i].bytes);
    return bytes;
}

/* A baseline file is read only if it is named, so that one left in a directory is not a run. */
static void summarize(struct job *job)
{
    const struct tt_run_files *files = job->files;
    struct tt_load_options options = {tt_views_needs(job->views), .context = job,
                                      .claim = files->directory ? NULL : claim_baseline,
                                      .ahead.jobs = job->threads};
    struct tt_trace *trace =
        job->loader->load(job->loader->context, &files->paths, options, &job->err);
    if (trace && !job->summary.runs.count)
        measure(job, trace);
    if (job->err.code == TT_OK && files->paths.recordings.count == 1 &&
        !tt_benchmark_add_recording(&job->summary, files->paths.recordings.items[0]))
        tt_fail_memory(&job->err);
    job->bytes = trace ? estimate_bytes(trace, &job->summary) : 0;
    tt_trace_free(trace);
    job->is_read = true;
}

/* A pipe cannot be looked at before it is read, so it may be a baseline file too. */
static bool summarize_if_baseline(void *jobs, size_t index)
{
    struct job *job = (struct job *)jobs + index;
    const struct tt_paths *paths = &job->files->paths;
    if (!job->files->directory && paths->list.count && !paths->list.items->directory &&
        tt_peek_at_file(paths->list.items->text, job->loader->limits, tt_baseline_sniff, true))
        summarize(job);
    return true;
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

/* Each run is merged and freed as soon as those before it have been, so few are held at once. */
struct reader {
    struct tt_run_set *runs;
    struct job *jobs;
    size_t count;
    struct tt_error *err;

    pthread_mutex_t lock; /* of the rest, and of `runs` and `err` */
    size_t merged;
    size_t runs_before; /* the directory that is being merged */
    bool ok;
};

static bool merge_next(struct reader *reader)
{
    struct tt_run_set *runs = reader->runs;
    struct tt_summary *summary = &runs->summary;
    struct job *job = &reader->jobs[reader->merged++];
    const char *directory = job->files->directory;
    bool ok = merge_job(summary, job, reader->err);
    tt_summary_release(&job->summary);
    job->summary = (struct tt_summary){0};
    if (job->is_base) {
        runs->base.count = summary->runs.count - runs->base.first;
        runs->new.first = summary->runs.count;
    }
    runs->new.count = summary->runs.count - runs->new.first;
    bool goes_on = reader->merged < reader->count && directory &&
                   directory == job[1].files->directory && job->is_base == job[1].is_base;
    if (!ok || goes_on)
        return ok;
    if (summary->runs.count == reader->runs_before)
        return tt_fail_no_traces(reader->err, directory);
    reader->runs_before = summary->runs.count;
    return true;
}

static bool read_and_merge(void *context, size_t index)
{
    struct reader *reader = context;
    struct job *job = &reader->jobs[index];
    if (!job->is_read)
        summarize(job);
    pthread_mutex_lock(&reader->lock);
    job->is_ready = true;
    while (reader->ok && reader->merged < reader->count && reader->jobs[reader->merged].is_ready)
        reader->ok = merge_next(reader);
    bool ok = reader->ok && (job->err.code == TT_OK || is_skipped(job));
    pthread_mutex_unlock(&reader->lock);
    return ok;
}

static const struct tt_run_files *run_at(const struct tt_run_list *base,
                                         const struct tt_run_list *new, size_t index)
{
    return index < base->runs.count ? &base->runs.items[index]
                                    : &new->runs.items[index - base->runs.count];
}

/* Counts the runs that are sure not to be skipped. If it takes the others to pass the limit,
 * merge_job() finds that out. */
static bool check_count(const struct tt_run_list *base, const struct tt_run_list *new,
                        const struct tt_limits *limits, struct tt_error *err)
{
    size_t count = base->runs.count + new->runs.count;
    int64_t limit = tt_limit(limits, TT_LIMIT_RUNS), runs = 0;
    for (size_t i = 0; (int64_t)count > limit && i < count; i++) {
        const struct tt_run_files *files = run_at(base, new, i);
        runs += !files->directory || files->paths.recordings.count ||
                files->paths.list.items->directory ||
                tt_peek_at_file(files->name, limits, tt_is_surely_trace, false);
        if (runs > limit)
            return tt_fail_limit(err, files->name, TT_NO_OFFSET, limits, TT_LIMIT_RUNS);
    }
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

/* Whether traces and baseline files alike have all their entities of this kind. */
static bool is_in_every_run(const struct tt_view *view, enum tt_entity_kind kind)
{
    return !tt_entity_kind_needs(kind) && kind != TT_ENTITY_CALLER &&
           !(kind == TT_ENTITY_FUNCTION && view->skips_functions) &&
           !(kind == TT_ENTITY_SLICE && view->skips_slices);
}

static bool have_same_values(const struct tt_run_set *runs, uint32_t view, size_t a, size_t b)
{
    const struct tt_summary *summary = &runs->summary;
    if (tt_summary_total(summary, view, a) != tt_summary_total(summary, view, b))
        return false;
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (entity->key.view == view &&
            is_in_every_run(&runs->views.items[view], entity->key.kind) &&
            tt_entity_value(entity, a, TT_MEASURE_TOTAL) !=
                tt_entity_value(entity, b, TT_MEASURE_TOTAL))
            return false;
    }
    return true;
}

/* Only a copy has the same times to the nanosecond, but counts may well repeat. */
static bool is_same_run(const struct tt_run_set *runs, uint32_t view, size_t a, size_t b)
{
    const struct tt_summary *summary = &runs->summary;
    bool is_timed = strcmp(tt_summary_unit(summary, view, TT_MEASURE_TOTAL), "ns") == 0 &&
                    tt_summary_total(summary, view, a) > 0;
    return (is_timed || summary->runs.items[a].name == summary->runs.items[b].name) &&
           have_same_values(runs, view, a, b);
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
        while (base < runs->new.first && !is_same_run(runs, view, base, run))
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

/* If there are more than two, the first trace is read alone, which shows how many fit in memory. */
static void read_traces(struct reader *reader, size_t parallel)
{
    struct job *jobs = reader->jobs, *end = jobs + reader->count;
    size_t threads = jobs->loader->threads, left = 0;
    for (const struct job *job = jobs; job < end; job++)
        left += !job->is_read;
    for (struct job *job = jobs; left > 2; job++) {
        if (job->is_read)
            continue;
        job->threads = threads;
        summarize(job);
        left--;
        if (is_skipped(job))
            continue;
        parallel = TT_MIN(parallel, (size_t)(PARALLEL_BYTES / TT_MAX(job->bytes, 1)));
        break;
    }
    parallel = TT_MAX(TT_MIN(parallel, left), 1);
    for (struct job *job = jobs; job < end; job++)
        job->threads = threads / parallel;
    tt_parallel_for(parallel, reader->count, read_and_merge, reader);
}

/* Baseline files come first, because they decide how the traces are measured. */
static bool read_jobs(struct reader *reader, size_t parallel)
{
    struct job *jobs = reader->jobs;
    tt_parallel_for(parallel, reader->count, summarize_if_baseline, jobs);
    bool keeps_anonymous = has_only_anonymous_sums(jobs, reader->count);
    struct tt_summary *summary = &reader->runs->summary;
    reader->runs_before = reader->runs->base.first = reader->runs->new.first = summary->runs.count;
    summary->expected_runs = summary->runs.count;
    for (struct job *job = jobs; job < jobs + reader->count; job++) {
        job->keeps_anonymous = keeps_anonymous;
        summary->expected_runs += TT_MAX(job->summary.runs.count, 1);
    }
    summary->expected_runs = (size_t)TT_MIN((int64_t)summary->expected_runs,
                                            tt_limit(jobs->loader->limits, TT_LIMIT_RUNS));
    read_traces(reader, parallel);
    return reader->ok;
}

bool tt_run_set_read(struct tt_run_set *runs, const struct tt_run_list *base,
                     const struct tt_run_list *new, const struct tt_run_loader *loader,
                     struct tt_error *err)
{
    size_t base_count = base->runs.count, count = base_count + new->runs.count;
    if (!check_count(base, new, loader->limits, err))
        return false;
    struct job *jobs = tt_allocate(count, sizeof *jobs);
    if (!jobs)
        return tt_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        jobs[i] =
            (struct job){loader, &runs->views, run_at(base, new, i), i < base_count, runs->stacks};
    size_t parallel = count_parallel_jobs(jobs, count, loader->threads);
    for (size_t i = 0; i < count; i++)
        jobs[i].threads = loader->threads / parallel;

    struct tt_summary *summary = &runs->summary;
    struct reader reader = {runs, jobs, count, err, PTHREAD_MUTEX_INITIALIZER, .ok = true};
    bool ok = read_jobs(&reader, parallel) && check_rounds(runs, err);
    pthread_mutex_destroy(&reader.lock);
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
