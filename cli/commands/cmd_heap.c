#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "command.h"
#include "load/annotate.h"
#include "load/snapshot_files.h"
#include "render/heap/tables.h"
#include "terminal.h"

struct heap_options {
    const char *name;
    tt_texts ignore;
    bool fail_on_leak, strings;
    size_t limit;
};

static const struct heap_options defaults = {.limit = 8};

#define AT(member) offsetof(struct heap_options, member)

static const struct cli_option options[] = {
    {"name", 0, "RE", CLI_TEXT, AT(name),
     "list the classes that match RE, and the paths that hold them"},
    {"fail-on-leak", 0, NULL, CLI_FLAG, AT(fail_on_leak), "exit with status 1 if there is a leak"},
    {"ignore", 0, "RE", CLI_TEXTS, AT(ignore),
     "excuse the leaks whose root matches RE; may be repeated"},
    {"strings", 0, NULL, CLI_FLAG, AT(strings),
     "print the contents of strings, which may be secrets"},
    {"limit", 'n', "ROWS", CLI_COUNT, AT(limit),
     "print at most ROWS rows in each section, or all if 0 (default: 8)"},
    {0},
};

struct job {
    struct cli_session *session;
    const struct heap_options *own;
    struct tt_pattern *name;
    tt_patterns ignored;
    tt_snapshot_lists lists;
    struct tt_table heaps; /* a row for each list, if there are several */

    /* The one that is shown. */
    struct tt_heap_study *study;
    const struct tt_path *first_file;
};

static bool compile_patterns(struct job *job)
{
    const struct heap_options *own = job->own;
    struct tt_error *err = &job->session->err;
    if (own->name)
        job->name = tt_pattern_new("--name", own->name, false, err);
    if (!TT_EXTEND(&job->ignored, own->ignore.count))
        return tt_fail_memory(err);
    for (size_t i = 0; i < own->ignore.count; i++)
        job->ignored.items[i] = tt_pattern_new("--ignore", own->ignore.items[i], false, err);
    return err->code == TT_OK;
}

/* Such as "server.js, pid 4242", or NULL if no manifest says. */
static const char *subject_of(struct job *job, const struct tt_path *path)
{
    const struct tt_recording_file *file = path->listed;
    if (!file || !file->name || job->session->paths.recordings.count > 1)
        return NULL;
    return file->pid == TT_NONE
               ? file->name
               : tt_sentence(&job->heaps, "%s, pid %" PRId64, file->name, file->pid);
}

/* The worst verdict comes first, and then the largest heap. */
static bool matters_more(const struct tt_heap_study *a, const struct tt_heap_study *b)
{
    enum tt_leak_verdict x = tt_leaks_verdict(&a->leaks), y = tt_leaks_verdict(&b->leaks);
    if (a->has_verdict != b->has_verdict)
        return a->has_verdict;
    return x != y ? x > y : a->heap->total_size > b->heap->total_size;
}

/* Nothing grows between a snapshot and its copy, so any leak would pass. A recording has no copies,
 * though it may have an idle process. */
static bool check_copies(struct job *job, const struct tt_snapshot_files *files,
                         const struct tt_heap_study *study)
{
    size_t copy = study->series.repeated;
    if (!copy || !study->has_verdict ||
        (files->first->recording && files->first->directory && job->session->operands.count == 1))
        return true;
    return tt_fail(&job->session->err, TT_ERROR_USAGE,
                   "%s and %s are the same snapshot, which would hide a leak; name each only once",
                   files->paths.items[copy - 1], files->paths.items[copy]);
}

static bool study_list(struct job *job, const struct tt_snapshot_files *files)
{
    struct cli_session *session = job->session;
    struct cli_progress progress = {0};
    struct tt_heap_options how = {.ahead.jobs = cli_session_jobs(session),
                                  .limits = session->shared.limits};
    if (!session->shared.quiet)
        how.progress = cli_progress_start(&progress);
    struct tt_heap_study *study =
        tt_heap_study_new(&files->paths, how, &job->ignored, &session->err);
    cli_progress_end(&progress);
    if (!study || !check_copies(job, files, study)) {
        tt_heap_study_free(study);
        return false;
    }
    const char *subject = subject_of(job, files->first);
    if (job->lists.count > 1)
        TT_ADD_ROW(&job->heaps,
                   study->has_verdict ? tt_leak_verdict_cell(tt_leaks_verdict(&study->leaks))
                                      : (struct tt_cell){0},
                   tt_word_cell(subject), tt_word_cell(TT_LAST(&files->paths)));
    if (job->study && !matters_more(study, job->study)) {
        tt_heap_study_free(study);
        return true;
    }
    tt_heap_study_free(job->study);
    job->study = study;
    job->first_file = files->first;
    return true;
}

/* A gate that cannot fail would pass in silence. */
static bool check_verdict(struct job *job)
{
    if (!job->own->fail_on_leak || job->study->has_verdict)
        return true;
    return tt_fail(&job->session->err, TT_ERROR_USAGE, "--fail-on-leak needs %s",
                   job->study->series.is_one_process
                       ? "at least three snapshots"
                       : "snapshots of one process and inspector session, and these are not");
}

/* CSV gets the first table that has a key, so for programs the classes come before the leaks. */
static void add_tables(struct job *job, const struct tt_heap_view *view, tt_tables *tables)
{
    tt_add_heap_facts(view, subject_of(job, job->first_file), tables);
    if (view->for_people && !view->name)
        tt_add_heap_leaks(view, tables);
    tt_add_heap_classes(view, tables);
    if (!view->for_people)
        tt_add_heap_leaks(view, tables);
    if (view->name)
        tt_add_heap_retainers(view, tables);
    else if (view->study->series.count == 1)
        tt_add_heap_objects(view, tables);
    tt_heap_add_table(view, tables, job->heaps);
    job->heaps = (struct tt_table){0};
}

static bool write_result(struct job *job)
{
    struct cli_session *session = job->session;
    const struct tt_recording *recording = job->first_file->recording;
    char here[PATH_MAX];
    const char *root = recording && recording->root ? recording->root : getcwd(here, sizeof here);
    struct tt_heap_view view = {job->study,
                                job->name,
                                tt_str_of(root ? root : ""),
                                job->own->limit,
                                tt_format_is_for_people(session->shared.format),
                                job->own->strings};
    tt_tables tables = {0};
    add_tables(job, &view, &tables);
    struct tt_table **pointers = tt_allocate(tables.count, sizeof(struct tt_table *));
    if (!pointers || job->study->retainers.out_of_memory)
        tt_fail_memory(&session->err);
    bool ok = pointers && session->err.code == TT_OK;
    for (size_t i = 0; i < tables.count; i++)
        if (ok)
            pointers[i] = &tables.items[i];
        else
            tt_table_release(&tables.items[i]);
    ok = ok && cli_session_write(session, pointers, tables.count);
    free(tables.items);
    free(pointers);
    return ok;
}

/* The session prints the warnings of its trace. */
static bool repeat_warnings(struct cli_session *session)
{
    if (!(session->trace = tt_trace_new()))
        return tt_fail_memory(&session->err);
    for (size_t i = 0; i < session->paths.recordings.count; i++)
        tt_warn_of_recording(&session->trace->warnings, session->paths.recordings.items[i]);
    return true;
}

static bool run(struct cli_session *session, const void *own)
{
    static const struct tt_column columns[] = {{"verdict", "verdict", TT_COLUMN_TEXT},
                                               {"subject", "heap of", TT_COLUMN_TEXT},
                                               {"file", "last snapshot", TT_COLUMN_LOCATION}};
    struct job job = {session, own,
                      .heaps = {"heaps", "The recording has several heaps:", TT_COLUMNS(columns)}};
    bool ok =
        compile_patterns(&job) && repeat_warnings(session) &&
        tt_list_snapshots(&session->paths, &session->shared.limits, &job.lists, &session->err);
    for (size_t i = 0; ok && i < job.lists.count; i++)
        ok = study_list(&job, &job.lists.items[i]);
    ok = ok && job.study && check_verdict(&job) && write_result(&job);
    session->found_fault =
        ok && job.own->fail_on_leak && tt_leaks_verdict(&job.study->leaks) == TT_LEAK;
    tt_heap_study_free(job.study);
    tt_table_release(&job.heaps);
    tt_snapshot_lists_release(&job.lists);
    for (size_t i = 0; i < job.ignored.count; i++)
        tt_pattern_free(job.ignored.items[i]);
    free(job.ignored.items);
    tt_pattern_free(job.name);
    return ok;
}

const struct cli_command cli_heap = {
    .name = "heap",
    .summary = "show what holds the memory in heap snapshots, and what leaks",
    .operands = "SNAPSHOT...",
    .examples = "  trace-tool heap app.heapsnapshot\n"
                "  trace-tool heap --name '^Session$' app.heapsnapshot\n"
                "  trace-tool heap --fail-on-leak 1.heapsnapshot 2.heapsnapshot 3.heapsnapshot\n",
    .groups = CLI_WITH(TABLE),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
