#include "runs.h"

#include "gate/baseline.h"
#include "gate/measure.h"
#include "gate/merge.h"
#include "load/runs.h"

/* The reading of one run, or of one baseline file. It changes nothing outside itself. */
struct job {
    const struct cli_session *session;
    const tt_views *views;
    const struct tt_run_files *files;
    bool is_base;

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

/* A baseline counts only if it is named: one left in a directory must not join the runs there. */
static bool summarize(struct job *job)
{
    const struct tt_run_files *files = job->files;
    struct tt_load_options options = {tt_views_needs(job->views), .context = job,
                                      .claim = files->directory ? NULL : claim_baseline};
    struct tt_trace *trace = cli_session_read(job->session, &files->paths, options, &job->err);
    bool ok = trace && (job->summary.runs.count ||
                        tt_measure_run(trace, files->name, job->views, &job->summary, &job->err));
    tt_trace_free(trace);
    return ok;
}

static bool take_result(struct tt_summary *summary, const struct job *job, struct tt_error *err)
{
    if (job->err.code == TT_OK)
        return tt_summary_merge(summary, &job->summary, err);
    if (job->err.code != TT_ERROR_FOREIGN || !job->files->directory) {
        *err = job->err;
        return false;
    }
    tt_warn(&summary->warnings, TT_WARN_FILES_SKIPPED, 1, "first %s", job->files->name);
    return true;
}

static bool read_side(struct cli_runs *runs, struct cli_session *session,
                      const struct tt_run_list *list, struct tt_side *side)
{
    struct tt_summary *summary = &runs->summary;
    size_t runs_before = side->first = summary->runs.count;
    for (size_t i = 0; i < list->runs.count; i++) {
        const struct tt_run_files *files = &list->runs.items[i];
        struct job job = {session, &runs->views.list, files, side == &runs->base};
        summarize(&job);
        bool ok = take_result(summary, &job, &session->err);
        tt_summary_release(&job.summary);
        if (!ok)
            return false;
        if (i + 1 < list->runs.count && files->directory && files->directory == files[1].directory)
            continue;
        if (summary->runs.count == runs_before)
            return tt_fail_no_traces(&session->err, files->directory);
        runs_before = summary->runs.count;
    }
    side->count = summary->runs.count - side->first;
    return true;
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

static bool pass_warnings_on(const struct cli_runs *runs, struct cli_session *session)
{
    session->trace = tt_trace_new();
    if (!session->trace)
        return tt_fail_memory(&session->err);
    session->trace->warnings = runs->summary.warnings;
    tt_note(&session->trace->warnings, TT_WARN_THROTTLING_DIFFERS,
            tt_summary_mixes_throttling(&runs->summary));
    return cli_session_judge(session);
}

bool cli_runs_read(struct cli_runs *runs, struct cli_session *session, struct cli_paths base,
                   struct cli_paths new)
{
    struct tt_run_list base_list = {0}, new_list = {0};
    bool ok = find_runs(session, base, &base_list) && find_runs(session, new, &new_list) &&
              cli_session_open_output(session) &&
              read_side(runs, session, &base_list, &runs->base) &&
              read_side(runs, session, &new_list, &runs->new) && pass_warnings_on(runs, session);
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
