#include <inttypes.h>

#include "command.h"
#include "read/reader.h"
#include "render/dump.h"

struct txt_options {
    enum tt_dump_format format;
    enum tt_entry_order order;
    size_t limit;
    bool all_events, raw;
};

static const struct txt_options defaults = {TT_DUMP_TEXT, TT_ENTRIES_BY_TIME, 0, false, false};

#define AT(member) offsetof(struct txt_options, member)

static const struct cli_option options[] = {
    {"format", 0, "text|jsonl|csv", CLI_CHOICE, AT(format),
     "choose the output format (default: text)"},
    {"sort", 0, "time|dur", CLI_CHOICE, AT(order),
     "sort by start time (default), or put the longest first"},
    {"limit", 'n', "EVENTS", CLI_COUNT, AT(limit), "print at most EVENTS events (default: all)"},
    {"all-events", 0, NULL, CLI_FLAG, AT(all_events),
     "print each of V8's repeated interrupts on a line of its own"},
    {"raw", 0, NULL, CLI_FLAG, AT(raw), "print the raw packets of a Perfetto file"},
    {0},
};

static bool dump_packets_of(struct cli_session *session, const char *path)
{
    struct tt_input in;
    int64_t cut_at = TT_NONE;
    bool is_open = tt_input_open(&in, path, NULL, &session->err);
    in.guard.limits = session->shared.limits;
    const struct tt_reader *reader = is_open ? tt_reader_detect(&in) : NULL;
    if (reader && reader->read != tt_perfetto_read)
        tt_fail_input(&session->err, in.name, 0,
                      "--raw needs a Perfetto protobuf trace, but this file has another format");
    else if (reader)
        tt_perfetto_dump(&in, session->out, &cut_at);
    if (cut_at != TT_NONE)
        tt_warn(&session->trace->warnings, TT_WARN_CUT_SHORT, 1, "%s: byte %" PRId64, in.name,
                cut_at);
    tt_input_close(&in);
    return session->err.code == TT_OK;
}

static bool dump_packets(struct cli_session *session, const struct txt_options *txt)
{
    if (txt->format || txt->order || txt->limit || tt_filters_narrow(&session->shared.filters))
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "--raw prints whole files, so it cannot be used with --format, --sort, "
                       "--limit or a filter");
    session->trace = tt_trace_new(); /* for its warnings */
    bool ok = session->trace || tt_fail_memory(&session->err);
    size_t dumped = 0;
    for (size_t i = 0; ok && i < session->paths.list.count; i++) {
        const struct tt_path *path = &session->paths.list.items[i];
        bool is_last_chance = !dumped && i + 1 == session->paths.list.count;
        if (!path->listed || path->listed->content == TT_TRACE || is_last_chance) {
            ok = dump_packets_of(session, path->text);
            dumped++;
        }
    }
    return ok && cli_session_check_damage(session);
}

static bool run(struct cli_session *session, const void *own)
{
    const struct txt_options *txt = own;
    if (txt->raw)
        return dump_packets(session, txt);
    bool for_programs = txt->format != TT_DUMP_TEXT;
    struct tt_needs needs = {.args = true,
                             .flows = true,
                             .cpu_time = for_programs,
                             .attached_counters = true,
                             .stacks = true,
                             .program_run = true};
    /* Whoever chooses events by name wants to see each of them. */
    bool fold_runs = !for_programs && txt->order == TT_ENTRIES_BY_TIME && !txt->all_events &&
                     !session->shared.filters.name;
    struct tt_entry_options listing = {txt->order, for_programs, fold_runs};
    tt_entries entries = {0};
    bool ok =
        cli_session_load(session, needs) && tt_list_entries(&session->selection, listing, &entries);
    if (ok)
        cli_session_warn_of_weights(session);
    entries.count = tt_shown_rows(entries.count, txt->limit);
    ok = ok && (tt_dump_entries(session->out, &session->selection, &entries, txt->format,
                                session->style, cli_session_jobs(session)) ||
                tt_fail_memory(&session->err));
    free(entries.items);
    return ok;
}

const struct cli_command cli_txt = {
    .name = "txt",
    .summary = "print every event in time order, nested, with its arguments",
    .examples = "  trace-tool txt trace.perfetto | less -S\n"
                "  trace-tool txt --sort dur -n 10 --arg url=/checkout trace.perfetto\n"
                "  trace-tool txt --format jsonl --category 'workerd*' trace.perfetto\n",
    .groups = CLI_WITH(SELECT),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
