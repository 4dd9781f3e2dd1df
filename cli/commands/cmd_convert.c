#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "command.h"
#include "export/export.h"
#include "export/loss.h"
#include "export/size_estimate.h"
#include "terminal.h"

struct convert_options {
    enum tt_export_format format;
};

static const struct convert_options defaults = {TT_EXPORT_FORMATS};

static const struct cli_option options[] = {
    {"to", 0, TT_EXPORT_NAMES, CLI_CHOICE, offsetof(struct convert_options, format),
     "choose the format to write (required)"},
    {0},
};

static bool check_usage(struct cli_session *session, enum tt_export_format format)
{
    const struct tt_filters *filters = &session->shared.filters;
    if (format == TT_EXPORT_FORMATS)
        return tt_fail(&session->err, TT_ERROR_USAGE, "convert needs --to " TT_EXPORT_NAMES);
    if (tt_export_is_timeline(format) &&
        (filters->by != TT_BY_FUNCTION || filters->metric == TT_METRIC_CPU))
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "--by and --metric cpu work only with --to pprof, folded or speedscope");
    if (tt_export_is_binary(format) && isatty(session->out->descriptor))
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "this format is binary, so it is not written to a terminal; use -o FILE or "
                       "redirect the output");
    return true;
}

/* Other warnings come last, but this one is of use only while the command can be stopped. */
static void warn_of_size(const struct cli_session *session, enum tt_export_format format)
{
    enum { LARGE_MB = 200 };
    struct tt_export_size size = tt_estimate_export(&session->selection, format);
    if (size.bytes / TT_MILLION < LARGE_MB)
        return;
    char message[320];
    snprintf(message, sizeof message,
             "the output may take about %" PRId64 " MB, because the samples become %" PRId64
             " slices. Choose a part with --since and --until, or use --to pprof or speedscope, "
             "which merge the stacks.",
             size.bytes / TT_MILLION, size.slices);
    cli_print_message(true, message, session->shared.color);
}

static bool run(struct cli_session *session, const void *values)
{
    const struct convert_options *own = values;
    if (!check_usage(session, own->format))
        return false;
    struct tt_needs needs = tt_export_needs(own->format);
    needs.lines = true; /* only to report that they are lost */
    needs.program_run = tt_export_is_timeline(own->format);
    if (!cli_session_load(session, needs))
        return false;
    if (tt_export_is_timeline(own->format))
        cli_session_warn_of_weights(session);
    if (!session->shared.quiet)
        warn_of_size(session, own->format);
    if (!tt_export(session->out, &session->selection, own->format))
        return false;
    struct tt_losses losses = tt_losses_beside_events(&session->selection);
    tt_losses_report(&losses, &session->trace->warnings);
    return true;
}

const struct cli_command cli_convert = {
    .name = "convert",
    .summary = "write a trace in a format that another viewer opens",
    .examples = "  trace-tool convert --to perfetto --since 2s --until 3s -o cut.pftrace big.json\n"
                "  trace-tool convert --to pprof -o app.pb.gz app.cpuprofile\n",
    .groups = CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
