#include "runs.h"

struct tt_view cli_session_view(const struct cli_session *session)
{
    return (struct tt_view){session->shared.filters, session->shared.as_recorded};
}

static struct tt_trace *load(const void *session, const struct tt_paths *paths,
                             struct tt_load_options options, struct tt_error *err)
{
    return cli_session_read(session, paths, options, err);
}

static bool list_runs(struct tt_run_list *list, tt_texts paths, const char *metric,
                      struct tt_error *err)
{
    for (size_t i = 0; i < paths.count; i++)
        if (!tt_run_list_add(list, paths.items[i], err))
            return false;
    tt_run_list_choose(list, metric);
    return tt_run_list_join_profiles(list, err);
}

bool cli_runs_count(struct cli_session *session, tt_texts paths, size_t *count)
{
    struct tt_run_list list = {session->shared.limits};
    bool ok = list_runs(&list, paths, session->shared.filters.metric_name, &session->err);
    *count = list.runs.count;
    tt_run_list_release(&list);
    return ok;
}

/* Also adds every file to the session's paths, so that -o cannot overwrite one. */
static bool find_runs(struct cli_session *session, tt_texts paths, const char *metric,
                      struct tt_run_list *list)
{
    if (!list_runs(list, paths, metric, &session->err))
        return false;
    for (size_t i = 0; i < list->runs.count; i++) {
        const struct tt_paths *files = &list->runs.items[i].paths;
        if (!TT_APPEND(&session->paths.list, files->list.items, files->list.count))
            return tt_fail_memory(&session->err);
    }
    return true;
}

static bool forward_warnings(const struct tt_run_set *runs, struct cli_session *session)
{
    session->trace = tt_trace_new();
    if (!session->trace)
        return tt_fail_memory(&session->err);
    session->trace->warnings = runs->summary.warnings;
    return cli_session_check_damage(session);
}

bool cli_runs_read(struct tt_run_set *runs, struct cli_session *session, tt_texts base,
                   tt_texts new)
{
    struct tt_run_list base_list = {session->shared.limits}, new_list = base_list;
    struct tt_run_loader loader = {load,
                                   session,
                                   &session->shared.limits,
                                   cli_session_jobs(session),
                                   runs->is_paired,
                                   session->shared.strict};
    const char *metric = tt_views_needs(&runs->views).metric;
    bool ok = find_runs(session, base, metric, &base_list) &&
              find_runs(session, new, metric, &new_list) && cli_session_open_output(session) &&
              tt_run_set_read(runs, &base_list, &new_list, &loader, &session->err) &&
              forward_warnings(runs, session);
    session->paths.list.count = 0; /* they were borrowed from the lists */
    tt_run_list_release(&base_list);
    tt_run_list_release(&new_list);
    return ok;
}

struct tt_audience cli_session_audience(const struct cli_session *session, size_t limit)
{
    return (struct tt_audience){tt_format_is_for_people(session->shared.format), limit};
}

bool cli_runs_write(struct cli_session *session, struct tt_verdict_tables *tables)
{
    struct tt_table *list[] = {&tables->verdict, &tables->rows,    &tables->notes,
                               &tables->overall, &tables->callers, &tables->benchmark,
                               &tables->facts,   &tables->runs};
    return cli_session_write(session, list, TT_COUNT(list));
}
