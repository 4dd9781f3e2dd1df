#include "command.h"
#include "commands/weights.h"
#include "render/listing_tables.h"
#include "render/trace_cells.h"
#include "select/match.h"

struct list_options {
    size_t context, limit;
};

static const struct list_options defaults = {.context = 5, .limit = 5};

static const struct cli_option options[] = {
    {"context", 'C', "LINES", CLI_COUNT, offsetof(struct list_options, context),
     "show this many lines around each line that has time (default: 5)"},
    {"limit", 'n', "COUNT", CLI_COUNT, offsetof(struct list_options, limit),
     "list at most COUNT functions, or all if 0 (default: 5)"},
    {0},
};

struct matches {
    size_t limit;
    bool *frames;
    TT_VECTOR(struct tt_listed_function) listed;
    size_t count; /* with those beyond the limit */
};

static void update_warnings(struct tt_trace *trace, const struct tt_listed_function *function)
{
    if (function->source.status == TT_SOURCE_FROM_DISK) /* where --symbols may have offered it */
        trace->warnings.of[TT_WARN_UNUSED_SYMBOLS].count = 0;
    if (function->source.status > TT_SOURCE_BUILT_IN)
        tt_warn(&trace->warnings, TT_WARN_NO_SOURCE, 1, "first in %.500s: %s",
                tt_trace_text(trace, trace->frames.items[function->sums.frame].url).ptr,
                tt_source_status_text(function->source.status));
}

/* Adds the matches that are built in, or the others. */
static bool add_matches(struct tt_listing *listing, struct matches *matches, bool built_in)
{
    struct tt_trace *trace = listing->selection->trace;
    for (size_t i = 0; i < listing->functions.count; i++) {
        uint32_t frame = listing->functions.items[i].frame;
        if (!matches->frames[frame] || tt_is_built_in(&trace->frames.items[frame]) != built_in ||
            (++matches->count > matches->limit && matches->limit))
            continue;
        if (!TT_EXTEND(&matches->listed, matches->count) ||
            !tt_list_function(listing, frame, &TT_LAST(&matches->listed)))
            return false;
        update_warnings(trace, &TT_LAST(&matches->listed));
    }
    return true;
}

static bool list_matches(struct cli_session *session, struct tt_listing *listing,
                         const char *pattern, struct matches *matches)
{
    struct tt_trace *trace = session->trace;
    matches->frames =
        tt_match(trace, (struct tt_matcher){"list", pattern, TT_MATCH_NAME_OR_URL}, &session->err);
    bool ok = matches->frames && add_matches(listing, matches, false) &&
              add_matches(listing, matches, true);
    if (!matches->count && !trace->warnings.of[TT_WARN_NO_MATCH].count)
        tt_warn(&trace->warnings, TT_WARN_NO_MATCH, 1,
                "list '%s'; no sampled function that the filters show has such a name or URL",
                pattern);
    return tt_selection_succeeded(&session->selection, ok);
}

static bool write_data(struct cli_session *session, const struct tt_listing_view *view)
{
    static const struct tt_column columns[] = {{"unit", NULL, TT_COLUMN_TEXT},
                                               {"total", NULL, TT_COLUMN_AMOUNT}};
    struct tt_table facts = {TT_COLUMNS(columns)}, lines, functions;
    TT_ADD_ROW(&facts, tt_word_cell(view->unit),
               tt_weight_cell(session->trace, view->listing->whole));
    tt_listing_data_tables(view, &lines, &functions);
    return cli_session_write(session, (struct tt_table *[]){&facts, &lines, &functions}, 3);
}

static bool write_text(struct cli_session *session, const struct tt_listing_view *view,
                       size_t available)
{
    bool ok = true;
    for (size_t i = 0; ok && i < view->count; i++) {
        struct tt_table table;
        tt_listing_text_table(view, i, &table);
        tt_write_text(session->out, i ? "\n" : "");
        ok = cli_session_write(session, (struct tt_table *[]){&table}, 1);
    }
    if (ok && view->count < available)
        tt_write_format(session->out,
                        "\nThis is the top %zu of the %zu functions that match (-n 0 shows all).\n",
                        view->count, available);
    return ok;
}

static bool write_listing(struct cli_session *session, const char *pattern,
                          const struct list_options *list, struct tt_listing *listing)
{
    struct matches matches = {list->limit};
    bool ok = list_matches(session, listing, pattern, &matches);
    struct tt_listing_view view = {listing, matches.listed.items, matches.listed.count,
                                   list->context, cli_shown_unit(session)};
    ok = ok && (tt_format_is_for_people(session->shared.format)
                    ? write_text(session, &view, matches.count)
                    : write_data(session, &view));
    for (size_t i = 0; i < matches.listed.count; i++)
        free(matches.listed.items[i].lines.items);
    free(matches.listed.items);
    free(matches.frames);
    return ok;
}

static bool run(struct cli_session *session, const void *own)
{
    tt_texts *operands = &session->operands;
    if (operands->count < 2)
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "list needs a pattern and then a file; `trace-tool list . FILE` lists the "
                       "hottest functions");
    if (session->shared.filters.by > TT_BY_LINE)
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "list shows the lines of functions, so it cannot group by anything else");
    const char *pattern = operands->items[0];
    memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
    struct tt_listing listing = {0};
    bool ok = cli_session_begin(session) &&
              cli_session_load(session, (struct tt_needs){.lines = true, .program_run = true}) &&
              tt_listing_init(&listing, &session->selection) &&
              write_listing(session, pattern, own, &listing);
    tt_listing_release(&listing);
    return ok;
}

const struct cli_command cli_list = {
    .name = "list",
    .summary = "show the source of matching functions, with the time of each line",
    .operands = "RE FILE...",
    .examples = "  trace-tool list formatPrice recording/\n"
                "  trace-tool list src/cart.js -n 0 app.cpuprofile\n"
                "  trace-tool list . -C 0 --format json app.cpuprofile\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT) | CLI_WITH(ROWS),
    CLI_OWN_OPTIONS(options, defaults),
    .begins_itself = true,
    .run = run,
};
