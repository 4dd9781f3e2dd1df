#include "commands/recording_facts.h"

#include "io/escape.h"
#include "load/recording_text.h"

/* A path need not be UTF-8, as a cell must. */
static struct tt_cell directory_cell(struct tt_table *table, const struct tt_recording *recording)
{
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    tt_write_plain(&text, tt_str_of(recording->directory));
    return tt_written_cell(table, &text);
}

static struct tt_cell recorded_cell(struct tt_table *table, tt_recording_writer *write,
                                    const struct tt_recording *recording)
{
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    write(&text, recording);
    return tt_written_cell(table, &text);
}

static struct tt_cell bytes_cell(struct tt_table *table, int64_t bytes)
{
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    if (bytes != TT_NONE)
        tt_write_memory_size(&text, (double)bytes);
    return tt_written_cell(table, &text);
}

static const struct tt_column fact_columns[] = {
    {NULL, "command"},  {NULL, "attached to"}, {NULL, "page"},
    {NULL, "load"},     {NULL, "versions"},    {NULL, "machine"},
    {NULL, "commit"},   {NULL, "recorded"},    {NULL, "interval", TT_COLUMN_AMOUNT},
    {NULL, "ended by"},
};

static void add_facts(struct tt_table *table, const struct tt_recording *recording)
{
    TT_ADD_ROW(
        table, recorded_cell(table, tt_write_recorded_command, recording),
        tt_word_cell(recording->attach), tt_word_cell(recording->page),
        tt_word_cell(recording->load), recorded_cell(table, tt_write_recorded_versions, recording),
        recorded_cell(table, tt_write_recorded_machine, recording),
        recorded_cell(table, tt_write_recorded_commit, recording), tt_word_cell(recording->created),
        tt_integer_cell(recording->interval), tt_word_cell(recording->ended_by));
}

/* People see the first few, and only if there are several recordings. */
static const struct tt_column recording_columns[] = {
    {NULL, "recording", TT_COLUMN_LOCATION},
    {NULL, "commit"},
    {NULL, "versions"},
    {NULL, "command"},
    {"directory"},
    {"created"},
    {"runtime"},
    {"command"},
    {"attach"},
    {"page"},
    {"load"},
    {"versions"},
    {"commit"},
    {"modified"},
    {"interval"},
    {"ended_by"},
    {"machine.os"},
    {"machine.release"},
    {"machine.arch"},
    {"machine.cpu"},
    {"machine.processors"},
    {"machine.memory"},
};

static void add_recording(struct tt_table *table, const struct tt_recording *recording,
                          bool is_alone)
{
    struct tt_cell none = tt_word_cell(NULL), directory = directory_cell(table, recording);
    struct tt_cell command = recorded_cell(table, tt_write_recorded_command, recording);
    struct tt_cell versions = recorded_cell(table, tt_write_recorded_versions, recording);
    TT_ADD_ROW(table, is_alone ? none : directory,
               is_alone || !recording->commit ? none
                                              : tt_format_cell(table, "%.12s", recording->commit),
               is_alone ? none : versions, is_alone ? none : command, directory,
               tt_word_cell(recording->created), tt_word_cell(recording->runtime), command,
               tt_word_cell(recording->attach), tt_word_cell(recording->page),
               tt_word_cell(recording->load), versions, tt_word_cell(recording->commit),
               recording->commit ? tt_bool_cell(recording->is_modified) : none,
               tt_integer_cell(recording->interval), tt_word_cell(recording->ended_by),
               tt_word_cell(recording->machine.os), tt_word_cell(recording->machine.release),
               tt_word_cell(recording->machine.arch), tt_word_cell(recording->machine.cpu),
               tt_integer_cell(recording->machine.processors),
               tt_integer_cell(recording->machine.memory_bytes));
}

static const struct tt_column process_columns[] = {
    {"pid", "pid", TT_COLUMN_NUMBER},
    {"role", "role"},
    {"exit_status", "exit status", TT_COLUMN_NUMBER},
    {"signal", "signal", TT_COLUMN_NUMBER},
    {"stopped", "stopped"},
    {"cpu_time", "CPU time", TT_COLUMN_AMOUNT},
    {NULL, "peak memory", TT_COLUMN_NUMBER},
    {NULL, "recording", TT_COLUMN_LOCATION},
    {"peak_memory"},
    {"recording"},
};

static void add_processes(struct tt_table *table, const struct tt_recording *recording,
                          bool is_alone)
{
    struct tt_cell directory = directory_cell(table, recording);
    for (size_t i = 0; i < recording->processes.count; i++) {
        const struct tt_recording_process *process = &recording->processes.items[i];
        TT_ADD_ROW(table, tt_integer_cell(process->pid), tt_word_cell(process->role),
                   tt_integer_cell(process->exit_status), tt_integer_cell(process->signal),
                   tt_bool_cell(process->was_stopped), tt_integer_cell(process->cpu_time),
                   bytes_cell(table, process->peak_bytes),
                   is_alone ? tt_word_cell(NULL) : directory, tt_integer_cell(process->peak_bytes),
                   directory);
    }
}

struct cli_recording_tables cli_recording_tables(const struct tt_paths *paths)
{
    struct cli_recording_tables tables = {
        {.unit = "ns", TT_COLUMNS(fact_columns)},
        {.key = "recordings", TT_COLUMNS(recording_columns)},
        {.key = "processes", .unit = "ns", TT_COLUMNS(process_columns)},
    };
    bool is_alone = paths->recordings.count == 1;
    if (is_alone)
        add_facts(&tables.facts, paths->recordings.items[0]);
    for (size_t i = 0; i < paths->recordings.count; i++) {
        add_recording(&tables.recordings, paths->recordings.items[i], is_alone);
        add_processes(&tables.processes, paths->recordings.items[i], is_alone);
    }
    return tables;
}
