#include "analyze/inventory.h"
#include "command.h"
#include "commands/recording_facts.h"

static struct tt_cell string_cell(const struct tt_trace *trace, uint32_t string)
{
    return tt_text_cell(tt_trace_text(trace, string));
}

static const char *common_format(const struct tt_trace *trace)
{
    for (size_t i = 1; i < trace->files.count; i++)
        if (strcmp(trace->files.items[i].format, trace->files.items[0].format) != 0)
            return "mixed";
    return trace->files.items[0].format;
}

static struct tt_table list_facts(const struct tt_trace *trace,
                                  const struct tt_inventory *inventory)
{
    static const struct tt_column columns[] = {
        {"format", "format", TT_COLUMN_TEXT},
        {"start", NULL, TT_COLUMN_NUMBER},
        {"end", NULL, TT_COLUMN_NUMBER},
        {"duration", "duration", TT_COLUMN_AMOUNT},
        {"slices", "slices", TT_COLUMN_NUMBER},
        {"instants", "instants", TT_COLUMN_NUMBER},
        {"counter_values", "counter values", TT_COLUMN_NUMBER},
        {"flow_points", "flow points", TT_COLUMN_NUMBER},
        {"samples", "samples", TT_COLUMN_NUMBER},
        {"async_tracks", "async tracks", TT_COLUMN_NUMBER},
        {"damaged", "damaged", TT_COLUMN_TEXT},
    };
    struct tt_table table = {.unit = "ns", TT_COLUMNS(columns)};
    const int64_t *events = inventory->events;
    bool is_timed = trace->start != TT_NONE && !trace->weights.are_untimed;
    TT_ADD_ROW(&table, tt_word_cell(common_format(trace)),
               tt_integer_cell(is_timed ? trace->start : TT_NONE),
               tt_integer_cell(is_timed ? trace->end : TT_NONE),
               tt_integer_cell(is_timed ? tt_subtract(trace->end, trace->start) : TT_NONE),
               tt_integer_cell(events[TT_SLICE]), tt_integer_cell(events[TT_INSTANT]),
               tt_integer_cell(events[TT_COUNTER]), tt_integer_cell(events[TT_FLOW]),
               tt_integer_cell(inventory->samples), tt_integer_cell(inventory->async_tracks),
               tt_bool_cell(tt_warnings_show_damage(&trace->warnings)));
    return table;
}

static struct tt_table list_threads(const struct tt_trace *trace,
                                    const struct tt_inventory *inventory)
{
    static const struct tt_column columns[] = {
        {"pid", "pid", TT_COLUMN_NUMBER},       {"tid", "tid", TT_COLUMN_NUMBER},
        {"busy", "busy", TT_COLUMN_AMOUNT},     {NULL, "unsampled", TT_COLUMN_AMOUNT},
        {"events", "events", TT_COLUMN_NUMBER}, {"samples", "samples", TT_COLUMN_NUMBER},
        {"name", "thread", TT_COLUMN_TEXT},     {"process", "process", TT_COLUMN_TEXT},
        {"unsampled", NULL, TT_COLUMN_AMOUNT},
    };
    struct tt_table table = {.key = "threads", .unit = "ns", TT_COLUMNS(columns)};
    for (size_t i = 0; i < inventory->threads.count; i++) {
        struct tt_thread_count count = inventory->threads.items[i];
        const struct tt_thread *thread = &trace->threads.items[count.thread];
        const struct tt_process *process = &trace->processes.items[thread->process];
        TT_ADD_ROW(&table, tt_integer_cell(process->pid), tt_integer_cell(thread->tid),
                   tt_integer_cell(trace->weights.unit ? TT_NONE : count.busy_ns),
                   tt_integer_cell(count.unsampled_ns), tt_integer_cell(count.events),
                   tt_integer_cell(count.samples), string_cell(trace, thread->name),
                   string_cell(trace, process->name), tt_integer_cell(count.unsampled_ns));
    }
    return table;
}

static struct tt_table list_categories(const struct tt_trace *trace,
                                       const struct tt_inventory *inventory)
{
    static const struct tt_column columns[] = {{"events", "events", TT_COLUMN_NUMBER},
                                               {"name", "category", TT_COLUMN_TEXT}};
    struct tt_table table = {.key = "categories", TT_COLUMNS(columns)};
    for (size_t i = 0; i < inventory->categories.count; i++)
        TT_ADD_ROW(&table, tt_integer_cell(inventory->categories.items[i].events),
                   string_cell(trace, inventory->categories.items[i].name));
    return table;
}

static struct tt_table list_files(const struct tt_trace *trace)
{
    static const struct tt_column columns[] = {
        {"bytes", "bytes", TT_COLUMN_NUMBER},
        {"format", "format", TT_COLUMN_TEXT},
        {"encoding", "encoding", TT_COLUMN_TEXT},
        {"path", "file", TT_COLUMN_LOCATION},
    };
    struct tt_table table = {.key = "files", TT_COLUMNS(columns)};
    for (size_t i = 0; i < trace->files.count; i++) {
        const struct tt_file *file = &trace->files.items[i];
        TT_ADD_ROW(&table, tt_integer_cell(file->bytes), tt_word_cell(file->format),
                   tt_word_cell(file->encoding), string_cell(trace, file->path));
    }
    return table;
}

static struct tt_table list_settings(const struct tt_trace *trace)
{
    static const struct tt_column columns[] = {{"name", "setting", TT_COLUMN_TEXT},
                                               {"value", "value", TT_COLUMN_TEXT}};
    struct tt_table table = {.key = "settings", TT_COLUMNS(columns)};
    for (size_t i = 0; i < trace->settings.count; i++)
        TT_ADD_ROW(&table, string_cell(trace, trace->settings.items[i].name),
                   string_cell(trace, trace->settings.items[i].value));
    return table;
}

/* Damage is listed beside the notes, so that one page says all that was done to the data. */
static struct tt_table list_notes(struct tt_trace *trace)
{
    static const struct tt_column columns[] = {
        {"code", "note", TT_COLUMN_TEXT},
        {"count", NULL, TT_COLUMN_NUMBER},
        {"damage", NULL, TT_COLUMN_TEXT},
        {"message", "", TT_COLUMN_TEXT},
    };
    struct tt_table table = {.key = "notes", TT_COLUMNS(columns)};
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
        if (!trace->warnings.of[code].count || tt_warning_severity(code) == TT_ADVICE)
            continue;
        struct tt_warning_text message = tt_warning_message(&trace->warnings, code);
        TT_ADD_ROW(&table, tt_word_cell(tt_warning_name(code)),
                   tt_integer_cell(trace->warnings.of[code].count),
                   tt_bool_cell(tt_warning_severity(code) == TT_DAMAGE),
                   string_cell(trace, tt_trace_intern(trace, tt_str_of(message.text))));
    }
    table.out_of_memory |= trace->out_of_memory;
    return table;
}

static bool write_info(struct cli_session *session, const struct tt_inventory *inventory)
{
    struct tt_trace *trace = session->trace;
    struct tt_table facts = list_facts(trace, inventory), threads = list_threads(trace, inventory);
    struct tt_table categories = list_categories(trace, inventory), files = list_files(trace);
    struct tt_table settings = list_settings(trace), notes = list_notes(trace);
    struct cli_recording_tables recorded = cli_recording_tables(&session->paths);
    struct tt_table *const tables[] = {&recorded.facts,
                                       &facts,
                                       &threads,
                                       &recorded.recordings,
                                       &recorded.processes,
                                       &categories,
                                       &files,
                                       &settings,
                                       &notes};
    return cli_session_write(session, tables, TT_COUNT(tables));
}

static bool run(struct cli_session *session, const void *own)
{
    (void)own;
    struct tt_inventory inventory = {0};
    bool ok =
        cli_session_load(session, (struct tt_needs){.flows = true, .attached_counters = true}) &&
        tt_inventory_count(&session->selection, &inventory) && write_info(session, &inventory);
    tt_inventory_release(&inventory);
    return ok;
}

const struct cli_command cli_info = {
    .name = "info",
    .summary = "list a trace's threads, categories, settings and any damage",
    .examples = "  trace-tool info trace.perfetto\n"
                "  trace-tool info --format json profiles/\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT),
    .run = run,
};
