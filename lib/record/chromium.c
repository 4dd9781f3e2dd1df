/* Records a page in a headless Chromium of our own, by way of its pipe. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/path.h"
#include "io/whole_file.h"
#include "record/chromium_trace.h"

struct chromium {
    struct tt_tab tab;
    const char *log;
    enum { STARTED, READY, STEPS_DONE } stage;
    bool has_loaded;
};

static const char *find_on_path(struct tt_recorder *recorder, const char *name)
{
    const char *path = getenv("PATH");
    for (struct tt_str rest = tt_str_of(path ? path : ""), folder;
         tt_str_split(&rest, ':', &folder);) {
        const char *file = tt_recorder_format(recorder, "%.*s/%s", TT_STR_ARGS(folder), name);
        if (folder.len && access(file, X_OK) == 0)
            return file;
    }
    return NULL;
}

static const char *find_browser(struct tt_recorder *recorder)
{
    static const char *const names[] = {"chromium",      "chromium-browser",
                                        "google-chrome", "google-chrome-stable",
                                        "chrome",        "chrome-headless-shell"};
    const char *found = recorder->options->browser;
    if (found && strchr(found, '/') && access(found, F_OK) != 0) {
        tt_fail(recorder->err, TT_ERROR_INPUT, "the browser '%s' was not found", found);
        return NULL;
    }
    for (size_t i = 0; !found && i < TT_COUNT(names); i++)
        found = find_on_path(recorder, names[i]);
    if (!found)
        tt_fail(recorder->err, TT_ERROR_INPUT,
                "neither chromium nor google-chrome is on the PATH; install one, or name a browser "
                "with --browser PATH");
    return found;
}

static bool make_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

/* It is apart from the terminal, so that it outlives Ctrl-C and can hand over its trace. */
static bool spawn(struct tt_recorder *recorder, const char *browser, int input, int output)
{
    const struct chromium *chromium = recorder->state;
    const char *argv[] = {
        browser,
        "--headless",
        "--remote-debugging-pipe",
        tt_recorder_format(recorder, "--user-data-dir=%s/profile", recorder->scratch),
        "--no-first-run",
        "--no-startup-window",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-default-apps",
        "--disable-extensions",
        "--password-store=basic",
        "--use-mock-keychain",
        "--mute-audio",
        "--window-size=1280,900",
        geteuid() == 0 ? "--no-sandbox" : NULL, /* as root it does not start otherwise */
        NULL};
    /* Its socket and its crash dumps would otherwise be left behind. */
    const char *environment[] = {
        tt_recorder_format(recorder, "TMPDIR=%s", recorder->scratch),
        tt_recorder_format(recorder, "CHROME_CONFIG_HOME=%s", recorder->scratch), NULL};
    return tt_child_start(
        &recorder->program,
        &(struct tt_child_options){
            argv, environment, {input, output}, .is_apart = true, .log = chromium->log},
        recorder->err);
}

static struct tt_inspector *launch(struct tt_recorder *recorder, const char *browser)
{
    int to[2] = {-1, -1}, from[2] = {-1, -1};
    bool ok = make_pipe(to) && make_pipe(from) ? spawn(recorder, browser, to[0], from[1])
                                               : tt_fail(recorder->err, TT_ERROR_INPUT,
                                                         "cannot make a pipe: %s", strerror(errno));
    close(to[0]);
    close(from[1]);
    if (ok)
        return tt_inspector_over_pipe(from[0], to[1], recorder->err);
    close(from[0]);
    close(to[1]);
    return NULL;
}

static bool explain_silence(struct tt_recorder *recorder, const char *browser)
{
    const struct chromium *chromium = recorder->state;
    tt_chars log = {0};
    struct tt_str said = tt_str_of("nothing");
    bool has_ended = tt_child_wait(&recorder->program, TT_SECONDS(1));
    tt_read_whole_file(chromium->log, &log);
    for (struct tt_str rest = tt_chars_text(&log), line; tt_str_split(&rest, '\n', &line);)
        if (line.len && !tt_str_find(said, "FATAL"))
            said = line;
    said.len = TT_MIN(said.len, 500);
    tt_fail(recorder->err, TT_ERROR_INPUT,
            "the browser '%s' %s on its DevTools pipe; it said: %.*s", browser,
            has_ended ? "ended before it answered" : "did not answer", TT_STR_ARGS(said));
    free(log.items);
    return false;
}

static bool greet(struct tt_recorder *recorder, struct tt_inspector *inspector, const char *browser)
{
    json_t *version = tt_inspector_call(inspector, (struct tt_inspector_call){"Browser.getVersion"},
                                        &(struct tt_error){0});
    if (!version)
        return explain_silence(recorder, browser);
    const char *product = tt_message_text(version, "product");
    tt_manifest_add_version(&recorder->manifest, "chromium", tt_base_name(product));
    tt_manifest_add_version(&recorder->manifest, "v8", tt_message_text(version, "jsVersion"));
    json_decref(version);
    return true;
}

static bool throttle(struct tt_recorder *recorder, struct tt_target page)
{
    double rate = recorder->options->throttle;
    if (rate <= 1)
        return true;
    tt_manifest_set_real(&recorder->manifest, "throttle", rate);
    return tt_target_command(page, "Emulation.setCPUThrottlingRate",
                             json_pack("{sf}", "rate", rate), recorder->err);
}

/* Whether it cannot be meant as a server, as "localhost:5173/index.html" can. */
static bool names_file(const char *page)
{
    struct tt_str first_part = {page, strcspn(page, "/:")};
    return *page == '/' || tt_str_matches(first_part, ".,..,*.html,*.htm");
}

static bool check_options(const struct tt_record_options *options, struct tt_error *err)
{
    enum { SLOWEST = 100 };
    if (options->load || options->ready || options->per_request)
        return tt_fail(err, TT_ERROR_USAGE,
                       "--load, --ready and --per-request are for a server, and not for --page");
    if (options->throttle > 0 && (options->throttle < 1 || options->throttle > SLOWEST))
        return tt_fail(err, TT_ERROR_USAGE, "--throttle must be between 1 and %d", SLOWEST);
    if (names_file(options->page) && access(options->page, R_OK) != 0)
        return tt_fail_errno(err, TT_ERROR_INPUT, options->page, errno);
    return true;
}

static bool start(struct tt_recorder *recorder)
{
    struct chromium *chromium = recorder->state;
    struct tt_tab *tab = &chromium->tab;
    const char *browser =
        check_options(recorder->options, recorder->err) ? find_browser(recorder) : NULL;
    chromium->log = tt_recorder_format(recorder, "%s/browser.log", recorder->scratch);
    *tab = (struct tt_tab){recorder, {browser ? launch(recorder, browser) : NULL}};
    if (!recorder->options->interval)
        tt_manifest_set_integer(&recorder->manifest, "interval", TT_TRACE_INTERVAL_NS);
    recorder->is_recording = tab->page.inspector && greet(recorder, tab->page.inspector, browser) &&
                             tt_tab_open(tab) && throttle(recorder, tab->page) &&
                             (recorder->options->snapshots || tt_tab_start_trace(tab));
    return recorder->is_recording;
}

/* The recorder starts its clock after the first call, so the steps wait for the second. */
static bool poll_page(struct tt_recorder *recorder)
{
    const struct tt_record_options *options = recorder->options;
    struct chromium *chromium = recorder->state;
    if (chromium->stage == READY && options->snapshots) {
        if (tt_tab_run_steps(&chromium->tab, &chromium->has_loaded))
            recorder->ending = TT_ENDED_BY_PROGRAM;
    } else if (chromium->stage == READY) {
        chromium->tab.ends_at =
            options->duration ? tt_now() + options->warmup + options->duration : 0;
        if (tt_tab_run_steps(&chromium->tab, &chromium->has_loaded) && !options->duration)
            recorder->ending = TT_ENDED_BY_PROGRAM;
    } else {
        tt_tab_poll(&chromium->tab);
    }
    chromium->stage = chromium->stage == STARTED ? READY : STEPS_DONE;
    return recorder->err->code == TT_OK;
}

static bool stop(struct tt_recorder *recorder)
{
    struct chromium *chromium = recorder->state;
    struct tt_tab *tab = &chromium->tab;
    tt_tab_poll(tab); /* it says so if the browser has ended */
    if (tab->exceptions)
        tt_recorder_warn(recorder, "The page threw %" PRId64 " uncaught exception%s (%s).",
                         tab->exceptions, TT_PLURAL(tab->exceptions), tab->first_exception);
    return chromium->has_loaded && (recorder->options->snapshots || tt_tab_save_trace(tab));
}

/* Closing the pipe ends the browser. */
static void release(struct tt_recorder *recorder)
{
    struct chromium *chromium = recorder->state;
    recorder->program.was_signalled = true; /* its failure has been reported as an error */
    tt_inspector_free(chromium->tab.page.inspector);
    tt_child_wait(&recorder->program, TT_STOP_DEADLINE);
    tt_tab_release(&chromium->tab);
}

const struct tt_runtime tt_chromium_runtime = {
    "chromium", sizeof(struct chromium), start, poll_page, stop, release};
