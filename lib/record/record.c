/* The course of a recording, whatever the runtime: start, wait until ready, load, end, save. */
#include "record/record.h"

#include <stdio.h>
#include <sys/wait.h>

#include "record/directory.h"
#include "record/network.h"
#include "record/page_server.h"
#include "record/signals.h"
#include "record/snapshot.h"
#include "record/stream_modes.h"
#include "record/workerd/command_line.h"

enum { POLL_STEP_NS = 10000000, READY_STEP_NS = 100000000, PATIENCE_SECONDS = 5 };

static const struct tt_runtime *choose_runtime(const struct tt_record_options *options)
{
    if (options->page)
        return &tt_chromium_runtime;
    if (options->attach)
        return &tt_attach_runtime;
    if (options->workers || options->categories || tt_command_serves_workers(&options->command))
        return &tt_workerd_runtime;
    return &tt_node_runtime;
}

struct course {
    struct tt_recorder recorder;
    struct tt_record_options options; /* a copy, whose page is found once its server listens */
    struct tt_child load, page_server;
    const char *url; /* that the load is given */
    int64_t started_at, next_check;
    int ready_status; /* of the last answer to --ready's URL, or 0 */
    bool has_told_of_waiting;
    int64_t measured_from; /* when the load began, or else the program; 0 before that */
};

/* The address for the load once the program is ready for it, and otherwise NULL. */
static const char *ready_url(struct course *course)
{
    struct tt_recorder *recorder = &course->recorder;
    struct tt_address address;
    const char *path;
    if (!recorder->options->ready)
        return recorder->url;
    if (tt_now() < course->next_check || !recorder->is_recording ||
        !tt_parse_address(recorder->options->ready, &address, &path))
        return NULL;
    int status = course->ready_status = tt_http_get(address, path, TT_SECONDS(2), NULL);
    course->next_check = tt_now() + READY_STEP_NS;
    return status && status < TT_HTTP_FIRST_ERROR
               ? tt_recorder_format(recorder, "http://%s", tt_address_text(address).text)
               : NULL;
}

static bool start_load(struct course *course)
{
    struct tt_recorder *recorder = &course->recorder;
    const char *directory = recorder->options->load_directory;
    const char *argv[] = {"/bin/sh",
                          "-c",
                          "cd -- \"$0\" && exec /bin/sh -c \"$1\"",
                          directory ? directory : ".",
                          recorder->options->load,
                          NULL};
    const char *environment[] = {tt_recorder_format(recorder, "URL=%s", course->url), NULL};
    if (!recorder->round)
        tt_recorder_say(recorder, "The program listens on %s. Running the load.", course->url);
    course->load = (struct tt_child){0};
    return tt_child_start(&course->load,
                          &(struct tt_child_options){argv, environment, .is_apart = true},
                          recorder->err);
}

static const char *why_not_ready(struct course *course)
{
    struct tt_recorder *recorder = &course->recorder;
    const char *url = recorder->options->ready;
    if (!url)
        return "the program does not listen on a TCP port";
    return course->ready_status ? tt_recorder_format(recorder, "%s answers with the HTTP status %d",
                                                     url, course->ready_status)
                                : tt_recorder_format(recorder, "%s does not answer", url);
}

static bool keep_waiting(struct course *course)
{
    struct tt_recorder *recorder = &course->recorder;
    int64_t waited = tt_now() - course->started_at;
    if (waited >= TT_SECONDS(TT_LISTEN_SECONDS))
        return tt_fail(recorder->err, TT_ERROR_INPUT, "after %d s, %s%s", TT_LISTEN_SECONDS,
                       why_not_ready(course),
                       recorder->options->ready
                           ? ""
                           : ", so the load was not run; --ready URL says what to wait for");
    if (waited >= TT_SECONDS(PATIENCE_SECONDS) && !course->has_told_of_waiting) {
        course->has_told_of_waiting = true;
        tt_recorder_say(recorder, "So far, %s. Waiting for up to %d s.", why_not_ready(course),
                        TT_LISTEN_SECONDS);
    }
    return true;
}

static bool begin_when_ready(struct course *course)
{
    struct tt_recorder *recorder = &course->recorder;
    const struct tt_record_options *options = recorder->options;
    bool must_wait = options->load || options->ready;
    const char *url = must_wait ? ready_url(course) : NULL;
    if (must_wait && !url)
        return keep_waiting(course);
    if (!must_wait && !recorder->is_recording)
        return true;
    course->measured_from = tt_now();
    if (options->warmup)
        tt_manifest_set_integer(&recorder->manifest, "warmup_until",
                                course->measured_from + options->warmup);
    course->url = url;
    return !options->load || start_load(course);
}

static enum tt_ending find_ending(struct course *course)
{
    struct tt_recorder *recorder = &course->recorder;
    const struct tt_record_options *options = recorder->options;
    recorder->is_interrupted_by_terminal = tt_interruption() == TT_INTERRUPTED_BY_TERMINAL;
    if (tt_interruption())
        return TT_ENDED_BY_SIGNAL;
    if (tt_child_wait(&recorder->program, 0))
        return TT_ENDED_BY_PROGRAM;
    if (tt_child_wait(&course->load, 0))
        return TT_ENDED_BY_LOAD;
    bool has_length = options->duration || (options->snapshots && !options->load && !options->page);
    bool is_over = has_length && course->measured_from &&
                   tt_now() - course->measured_from >= options->warmup + options->duration;
    is_over |= options->deadline && tt_now() >= options->deadline;
    return is_over ? TT_ENDED_BY_DURATION : TT_NOT_ENDED;
}

static void end_child(struct tt_child *child)
{
    tt_child_signal(child, SIGTERM);
    if (!tt_child_wait(child, TT_SECONDS(1)))
        tt_child_signal(child, SIGKILL);
    tt_child_wait(child, TT_SECONDS(1));
}

static void run_until_end(struct course *course, const struct tt_runtime *runtime)
{
    struct tt_recorder *recorder = &course->recorder;
    for (; !recorder->ending && !(recorder->ending = find_ending(course)); tt_sleep(POLL_STEP_NS))
        if (!runtime->poll(recorder) ||
            (!course->measured_from && !recorder->ending && !begin_when_ready(course)))
            recorder->ending = TT_ENDED_BY_ERROR;
    end_child(&course->load);
}

/* With --snapshots, the end of the load or of --duration ends only a round. */
static bool is_snapshot_due(const struct course *course)
{
    enum tt_ending ending = course->recorder.ending;
    return course->options.snapshots &&
           (ending == TT_ENDED_BY_DURATION || (ending == TT_ENDED_BY_LOAD && !course->load.status));
}

static void run_rounds(struct course *course, const struct tt_runtime *runtime)
{
    enum { CLOSING_NS = 200000000 }; /* for the program to see the load's connections close */
    struct tt_recorder *recorder = &course->recorder;
    course->started_at = tt_now();
    run_until_end(course, runtime);
    while (runtime->take_snapshots && is_snapshot_due(course)) {
        tt_sleep(CLOSING_NS);
        tt_begin_snapshots(recorder);
        bool ok = runtime->take_snapshots(recorder);
        if (ok && recorder->round == course->options.snapshots)
            return;
        ok = ok && (!course->options.load || start_load(course));
        recorder->ending = ok ? TT_NOT_ENDED : TT_ENDED_BY_ERROR;
        course->measured_from = tt_now();
        run_until_end(course, runtime);
    }
    if (recorder->round < course->options.snapshots && recorder->err->code == TT_OK)
        tt_recorder_warn(recorder, "The recording ended after %zu of %zu snapshots.",
                         recorder->round, course->options.snapshots);
}

static bool describe_failure(const struct tt_child *child, const char *what,
                             struct tt_record_result *result)
{
    if (!child->has_ended || child->was_signalled || !child->status)
        return false;
    if (WIFEXITED(child->status))
        snprintf(result->failure, sizeof result->failure, "The %s exited with status %d.", what,
                 WEXITSTATUS(child->status));
    else
        snprintf(result->failure, sizeof result->failure, "The %s was ended by signal %d (%s).",
                 what, WTERMSIG(child->status), strsignal(WTERMSIG(child->status)));
    return true;
}

static void find_failure(struct course *course, struct tt_record_result *result)
{
    struct tt_recorder *recorder = &course->recorder;
    if (recorder->ending == TT_ENDED_BY_SIGNAL ||
        describe_failure(&recorder->program, "program", result) ||
        describe_failure(&course->load, "load", result) ||
        describe_failure(&course->page_server, "page's server", result))
        return;
    if (recorder->ending == TT_ENDED_BY_PROGRAM && recorder->options->load && !course->load.pid)
        snprintf(result->failure, sizeof result->failure,
                 "The program ended before it listened, so the load was not run.");
}

static bool save_manifest(struct course *course)
{
    static const char *const endings[] = {[TT_ENDED_BY_PROGRAM] = "program",
                                          [TT_ENDED_BY_LOAD] = "load",
                                          [TT_ENDED_BY_DURATION] = "duration",
                                          [TT_ENDED_BY_SIGNAL] = "signal",
                                          [TT_ENDED_BY_ERROR] = "error"};
    struct tt_recorder *recorder = &course->recorder;
    struct tt_manifest *manifest = &recorder->manifest;
    tt_manifest_set_text(manifest, "ended_by", endings[recorder->ending]);
    if (recorder->program.pid)
        tt_manifest_add_process(manifest, "program", &recorder->program);
    if (course->load.pid)
        tt_manifest_add_process(manifest, "load", &course->load);
    char *text = tt_manifest_text(manifest);
    bool ok = text ? tt_recorder_save(recorder, "recording.json", tt_str_of(text))
                   : tt_fail_memory(recorder->err);
    free(text);
    return ok;
}

static bool serve_page(struct course *course)
{
    struct tt_record_options *options = &course->options;
    if (!options->page || !options->command.count)
        return true;
    options->page = tt_start_page_server(&course->recorder, &course->page_server);
    return options->page;
}

static void run(struct course *course, const struct tt_runtime *runtime,
                struct tt_record_result *result)
{
    struct tt_recorder *recorder = &course->recorder;
    const struct tt_record_options *options = recorder->options;
    tt_manifest_init(&recorder->manifest, options, runtime->name);
    tt_manifest_set_integer(&recorder->manifest, "interval",
                            tt_recorder_interval_us(recorder) * 1000);
    struct tt_stream_modes modes = tt_save_stream_modes(options->command.count && !options->page);
    bool ok = tt_adopt_orphans(&recorder->inherited) || tt_fail_memory(recorder->err);
    if (ok && serve_page(course) && runtime->start(recorder)) {
        run_rounds(course, runtime);
        if (options->warmup && tt_now() < course->measured_from + options->warmup) {
            tt_manifest_set_text(&recorder->manifest, "warmup_until", NULL);
            tt_recorder_warn(recorder,
                             "The recording ended before its warm-up did, so all of it is shown.");
        }
        runtime->stop(recorder);
    } else {
        recorder->ending = TT_ENDED_BY_ERROR;
    }
    if (runtime->release)
        runtime->release(recorder);
    end_child(&course->page_server);
    tt_end_started(&recorder->inherited, &recorder->program, TT_SECONDS(2));
    /* Node would do this on SIGINT and SIGTERM, but not once the preload has listened for them. */
    tt_restore_stream_modes(&modes);
    find_failure(course, result);
}

static bool check_snapshot_options(const struct tt_record_options *options, struct tt_error *err)
{
    if (options->allocations || options->per_request || options->interval || options->warmup ||
        options->categories)
        return tt_fail(err, TT_ERROR_USAGE,
                       "--snapshots records no profile, so it does not go with --allocations, "
                       "--per-request, --interval, --warmup or --categories");
    bool is_ready_at_once = options->attach || options->page || options->ready;
    return options->load || options->duration || options->steps.count ||
           (options->snapshots == 1 && is_ready_at_once) ||
           tt_fail(err, TT_ERROR_USAGE,
                   "--snapshots needs something to do before each snapshot: --load, --click, "
                   "--eval, or a --duration to wait");
}

static bool check_options(const struct tt_record_options *options, struct tt_error *err)
{
    enum { SHORTEST_INTERVAL_NS = 10000, LONGEST_INTERVAL_NS = 1000000000 };
    struct tt_address address;
    const char *path;
    if ((options->command.count || options->page) == (options->attach != NULL))
        return tt_fail(err, TT_ERROR_USAGE,
                       "record needs a command after --, or --page, or else --attach");
    if (!options->page && (options->steps.count || options->throttle > 0 || options->browser))
        return tt_fail(err, TT_ERROR_USAGE,
                       "--click, --eval, --throttle and --browser need --page");
    if (!options->command.count && (options->workers || options->categories))
        return tt_fail(err, TT_ERROR_USAGE, "--workers and --categories need a command after --");
    if (options->snapshots && !check_snapshot_options(options, err))
        return false;
    if (options->interval &&
        (options->interval < SHORTEST_INTERVAL_NS || options->interval > LONGEST_INTERVAL_NS))
        return tt_fail(err, TT_ERROR_USAGE, "--interval must be between 10us and 1s");
    return !options->ready || tt_parse_address(options->ready, &address, &path) ||
           tt_fail(err, TT_ERROR_USAGE,
                   "--ready: '%s' is not an http:// URL on localhost or a numeric address",
                   options->ready);
}

bool tt_record(const struct tt_record_options *options, struct tt_record_result *result,
               struct tt_error *err)
{
    *result = (struct tt_record_result){0};
    if (!check_options(options, err))
        return false;
    const struct tt_runtime *runtime = choose_runtime(options);
    struct course course = {{&course.options, err, .state = tt_allocate(1, runtime->state_size)},
                            *options};
    struct tt_recorder *recorder = &course.recorder;
    struct tt_signal_actions before;
    bool was_made = false;
    tt_catch_signals(&before);
    const char *name =
        recorder->state || tt_fail_memory(err) ? tt_make_directories(recorder, &was_made) : NULL;
    if (name)
        run(&course, runtime, result);
    if (name && tt_manifest_file_count(&recorder->manifest)) {
        snprintf(result->directory, sizeof result->directory, "%s", name);
        save_manifest(&course);
    } else if (name) {
        tt_remove_directory(recorder->directory, was_made);
        tt_fail(err, TT_ERROR_INPUT, "nothing was recorded");
    }
    if (recorder->scratch)
        tt_remove_directory(recorder->scratch, true);
    tt_restore_signals(&before);
    tt_manifest_release(&recorder->manifest);
    tt_arena_release(&recorder->text);
    free(recorder->inherited.items);
    free(recorder->state);
    return err->code == TT_OK;
}
