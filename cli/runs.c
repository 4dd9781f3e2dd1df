#include "runs.h"

#include "base/parallel.h"
#include "gate/baseline.h"
#include "gate/measure.h"
#include "gate/merge.h"
#include "load/run_files.h"

/* The reading of one run, or of one baseline file. It changes nothing outside itself. */
struct job {
    const struct cli_session *session;
    const tt_views *views;
    const struct tt_run_files *files;
    bool is_base;
    size_t threads;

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

/* A baseline counts only if it is named: one left in a directory must not join the runs there. */
static bool summarize(void *jobs, size_t index)
{
    struct job *job = (struct job *)jobs + index;
    const struct tt_run_files *files = job->files;
    struct tt_load_options options = {tt_views_needs(job->views), .context = job,
                                      .claim = files->directory ? NULL : claim_baseline,
                                      .ahead.jobs = job->threads};
    struct tt_trace *trace = cli_session_read(job->session, &files->paths, options, &job->err);
    if (trace && !job->summary.runs.count)
        tt_measure_run(trace, files->name, job->views, &job->summary, &job->err);
    tt_trace_free(trace);
    return job->err.code == TT_OK || is_skipped(job);
}

static bool merge_job(struct tt_summary *summary, const struct job *job, struct tt_error *err)
{
    const struct tt_limits *limits = &job->session->shared.limits;
    if ((int64_t)(summary->runs.count + job->summary.runs.count) > tt_limit(limits, TT_LIMIT_RUNS))
        return tt_fail_limit(err, job->files->name, TT_NO_OFFSET, limits, TT_LIMIT_RUNS);
    if (job->err.code == TT_OK)
        return tt_summary_merge(summary, &job->summary, err);
    if (!is_skipped(job)) {
        *err = job->err;
        return false;
    }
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

/* Two runs must not share standard input. */
static size_t count_parallel_runs(const struct cli_session *session, size_t count)
{
    for (size_t i = 0; i < session->paths.list.count; i++)
        if (strcmp(session->paths.list.items[i].text, "-") == 0)
            return 1;
    return TT_MAX(TT_MIN(cli_session_jobs(session), count), 1);
}

/* The runs are read in parallel and taken in order, so no result or error depends on timing. */
static bool read_sides(struct cli_runs *runs, struct cli_session *session,
                       const struct tt_run_list *base, const struct tt_run_list *new)
{
    size_t base_count = base->runs.count, count = base_count + new->runs.count;
    size_t parallel = count_parallel_runs(session, count);
    struct job *jobs = tt_allocate(count, sizeof *jobs);
    if (!jobs)
        return tt_fail_memory(&session->err);
    for (size_t i = 0; i < count; i++)
        jobs[i] =
            (struct job){session, &runs->views.list,
                         i < base_count ? &base->runs.items[i] : &new->runs.items[i - base_count],
                         i < base_count, cli_session_jobs(session) / parallel};
    tt_parallel_for(parallel, count, summarize, jobs);
    bool ok =
        merge_side(&runs->summary, jobs, base_count, &runs->base, &session->err) &&
        merge_side(&runs->summary, jobs + base_count, new->runs.count, &runs->new, &session->err);
    for (size_t i = 0; i < count; i++)
        tt_summary_release(&jobs[i].summary);
    free(jobs);
    return ok;
}

/* The session learns of every file, so that -o overwrites none. */
static bool find_runs(struct cli_session *session, struct cli_paths paths, struct tt_run_list *list)
{
    for (size_t i = 0; i < paths.count; i++)
        if (!tt_run_list_add(list, paths.items[i], &session->err))
            return false;
    for (size_t i = 0; i < list->runs.count; i++) {
        const struct tt_paths *files = &list->runs.items[i].paths;
        if (!TT_APPEND(&session->paths.list, files->list.items, files->list.count))
            return tt_fail_memory(&session->err);
    }
    return true;
}

static bool forward_warnings(const struct cli_runs *runs, struct cli_session *session)
{
    session->trace = tt_trace_new();
    if (!session->trace)
        return tt_fail_memory(&session->err);
    session->trace->warnings = runs->summary.warnings;
    tt_note(&session->trace->warnings, TT_WARN_THROTTLING_DIFFERS,
            tt_summary_mixes_throttling(&runs->summary));
    return cli_session_check_damage(session);
}

bool cli_runs_read(struct cli_runs *runs, struct cli_session *session, struct cli_paths base,
                   struct cli_paths new)
{
    struct tt_run_list base_list = {0}, new_list = {0};
    bool ok = find_runs(session, base, &base_list) && find_runs(session, new, &new_list) &&
              cli_session_open_output(session) &&
              read_sides(runs, session, &base_list, &new_list) && forward_warnings(runs, session);
    session->paths.list.count = 0; /* they were borrowed from the lists */
    tt_run_list_release(&base_list);
    tt_run_list_release(&new_list);
    return ok;
}

void cli_runs_release(struct cli_runs *runs)
{
    tt_summary_release(&runs->summary);
    cli_views_release(&runs->views);
}
