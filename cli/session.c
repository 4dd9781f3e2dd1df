#include "session.h"

#include "base/parallel.h"
#include "terminal.h"

size_t cli_session_jobs(const struct cli_session *session)
{
    return session->shared.jobs ? session->shared.jobs : tt_processors();
}

bool cli_session_begin(struct cli_session *session)
{
    struct tt_error *err = &session->err;
    if (!session->operands.count)
        return tt_fail(
            err, TT_ERROR_USAGE,
            "no input was given; name a file or a directory, or use - for standard input");
    for (size_t i = 0; i < session->operands.count; i++)
        if (!tt_paths_add(&session->paths, session->operands.items[i], err))
            return false;
    return cli_session_open_output(session);
}

bool cli_session_open_output(struct cli_session *session)
{
    struct tt_error *err = &session->err;
    const char *output = session->shared.output;
    tt_tune_heap();
    if (output && tt_paths_include(&session->paths, output))
        return tt_fail(err, TT_ERROR_USAGE, "%s is an input, and -o will not overwrite it", output);
    session->out = &session->destination.out;
    if (!cli_destination_open(&session->destination, output, err))
        return false;
    session->style = cli_style_of(session->out->descriptor, session->shared.color);
    return true;
}

bool cli_session_check_damage(struct cli_session *session)
{
    if (session->shared.strict && tt_warnings_show_damage(&session->trace->warnings))
        return tt_fail(&session->err, TT_ERROR_DAMAGE,
                       "the trace is damaged, and --strict makes that an error");
    return true;
}

struct tt_trace *cli_session_read(const struct cli_session *session, const struct tt_paths *paths,
                                  struct tt_load_options options, struct tt_error *err)
{
    struct cli_progress progress = {0};
    options.as_recorded = session->shared.as_recorded;
    options.limits = session->shared.limits;
    options.symbols = session->shared.symbols.items;
    options.symbol_count = session->shared.symbols.count;
    if (!session->shared.quiet)
        options.progress = cli_progress_start(&progress);
    struct tt_trace *trace = tt_load(paths, &options, err);
    cli_progress_end(&progress);
    return trace;
}

bool cli_session_load(struct cli_session *session, struct tt_needs needs)
{
    const struct cli_shared *shared = &session->shared;
    struct tt_load_options options = {tt_filters_needs(&shared->filters, needs),
                                      .ahead.jobs = cli_session_jobs(session)};
    session->trace = cli_session_read(session, &session->paths, options, &session->err);
    return session->trace && cli_session_check_damage(session) &&
           tt_selection_init(&session->selection, session->trace, &shared->filters, &session->err);
}

bool cli_session_require_time(struct cli_session *session, const char *command)
{
    const struct tt_trace *trace = session->trace;
    return !trace->weights.unit ||
           tt_fail(&session->err, TT_ERROR_USAGE,
                   "%s needs times, but this profile measures %s; use top, tree or flamegraph",
                   command, tt_trace_text(trace, trace->weights.unit).ptr);
}

void cli_session_warn_of_weights(struct cli_session *session)
{
    struct tt_trace *trace = session->trace;
    tt_note(&trace->warnings, TT_WARN_NO_TIMES, trace->weights.unit || trace->weights.are_untimed);
}

bool cli_session_write(struct cli_session *session, struct tt_table *const *tables, size_t count)
{
    struct tt_result result = {tables, count, &session->trace->warnings};
    bool ok = tt_result_write(session->out, &result, session->shared.format, session->style);
    for (size_t i = 0; i < count; i++)
        tt_table_release(tables[i]);
    return ok || tt_fail_memory(&session->err);
}

void cli_session_end(struct cli_session *session)
{
    if (session->out)
        cli_destination_close(&session->destination, &session->err);
    /* Warnings come last, where a long result does not scroll them away. Damage that is an error
     * is reported even with --quiet. */
    bool is_damage = session->err.code == TT_ERROR_DAMAGE;
    if (session->trace && (is_damage || (session->err.code == TT_OK && !session->shared.quiet)))
        cli_print_warnings(&session->trace->warnings, is_damage ? TT_DAMAGE : TT_ADVICE,
                           session->shared.color);
    tt_selection_release(&session->selection);
    tt_trace_free(session->trace);
    tt_paths_release(&session->paths);
    free(session->operands.items);
}
