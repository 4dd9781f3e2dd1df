#include <stdio.h>

#include "command.h"
#include "commands/picture.h"
#include "render/svg/chart_svg.h"
#include "render/units.h"

struct chart_options {
    struct tt_look look;
    struct tt_chart_limits limits;
};

static const struct chart_options defaults = {
    .look = CLI_DEFAULT_LOOK,
    .limits = {.bars = 15000, .async_rows = 24, .request_rows = TT_SOME_ROWS}};

#define AT(member) offsetof(struct chart_options, member)

static const struct cli_option options[] = {
    CLI_LOOK_OPTIONS(AT(look)),
    {"max-frames", 0, "COUNT", CLI_COUNT, AT(limits.bars),
     "merge the shortest frames if there are more than COUNT (default: 15000)"},
    {"request-rows", 0, "ROWS", CLI_COUNT, AT(limits.request_rows),
     "draw about ROWS rows of requests, or all if 0 (default: all up to 120, or else 40)"},
    {"async-rows", 0, "ROWS", CLI_COUNT, AT(limits.async_rows),
     "draw at most ROWS rows in each lane of async slices, or all if 0 (default: 24)"},
    {"all-tracks", 0, NULL, CLI_FLAG, AT(limits.all_tracks),
     "include an idle start, nearly idle threads, and all async lanes and counters"},
    {0},
};

static bool draw(struct cli_session *session, const struct chart_options *own,
                 const struct tt_chart *chart)
{
    struct tt_digits span_digits, resolution_digits;
    struct tt_str interval =
        tt_duration_text(tt_subtract(chart->interval.end, chart->interval.start), &span_digits);
    struct tt_str resolution = tt_duration_text(chart->lanes.resolution, &resolution_digits);
    char summary[192];
    int len = snprintf(summary, sizeof summary, "%.*s in time order", TT_STR_ARGS(interval));
    if (chart->lanes.resolution)
        len += snprintf(summary + len, sizeof summary - (size_t)len,
                        "; frames under %.*s are merged", TT_STR_ARGS(resolution));
    if (chart->stride > 1)
        snprintf(summary + len, sizeof summary - (size_t)len, "; drawn from one sample in %zu",
                 chart->stride);
    struct tt_look look = cli_titled_look(session, own->look, summary);
    tt_write_chart(session->out, &look, session->trace, chart);
    return tt_selection_succeeded(&session->selection, true);
}

static bool run(struct cli_session *session, const void *values)
{
    const struct chart_options *own = values;
    struct tt_needs needs = {.requests = true, .stacks = true, .program_run = true};
    struct tt_chart chart = {0};
    bool ok = cli_check_look(session, &own->look) && cli_session_load(session, needs) &&
              cli_session_require_time(session, "chart") &&
              tt_chart(&session->selection, own->limits, &chart) && draw(session, own, &chart);
    if (ok)
        cli_session_warn_of_weights(session);
    tt_chart_release(&chart);
    return ok;
}

const struct cli_command cli_chart = {
    .name = "chart",
    .summary = "draw an SVG waterfall of requests and flame chart of threads",
    .examples = "  trace-tool chart trace.json.gz > chart.svg\n"
                "  trace-tool chart --since 1.2s --until 1.5s -o chart.svg trace.perfetto\n",
    .groups = CLI_WITH(PICTURE) | CLI_WITH(SELECT) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
