#include <stdio.h>

#include "command.h"
#include "io/escape.h"
#include "record/record.h"
#include "terminal.h"

static const struct tt_record_options defaults = {0};

#define AT(member) offsetof(struct tt_record_options, member)

static const struct cli_option options[] = {
    {"output", 'o', "PATH", CLI_TEXT, AT(directory),
     "record into the new or empty directory PATH (default: a fresh one)"},
    {"load", 0, "COMMAND", CLI_TEXT, AT(load),
     "once the program listens, run COMMAND with URL set to its address, and end with it"},
    {"ready", 0, "URL", CLI_TEXT, AT(ready),
     "wait until URL answers with success, not just for a port"},
    {"duration", 0, "TIME", CLI_DURATION, AT(duration), "end the recording after TIME"},
    {"warmup", 0, "TIME", CLI_DURATION, AT(warmup), "leave the first TIME out of the default view"},
    {"interval", 0, "TIME", CLI_DURATION, AT(interval), "take a sample every TIME (default: 1ms)"},
    {"allocations", 0, NULL, CLI_FLAG, AT(allocations), "also record a sampling heap profile"},
    {"snapshots", 0, "N", CLI_COUNT, AT(snapshots),
     "take a heap snapshot after each of N loads, to find leaks"},
    {"per-request", 0, NULL, CLI_FLAG, AT(per_request),
     "in Node, tie samples to HTTP requests, so that --route works"},
    {"no-sources", 0, NULL, CLI_FLAG, AT(no_sources),
     "do not store the sampled scripts and their source maps"},
    {"workers", 0, NULL, CLI_FLAG, AT(workers),
     "record the workerd that the command starts, even if the command does not name it"},
    {"categories", 0, "LIST", CLI_TEXT, AT(categories),
     "trace these categories of workerd, or none (default: workerd,workerd.async,v8)"},
    {"attach", 0, "TARGET", CLI_TEXT, AT(attach),
     "record a running program, given as a pid, HOST:PORT or a ws:// URL"},
    {"page", 0, "URL", CLI_TEXT, AT(page), "record this page in headless Chromium"},
    {"click", 0, "SELECTOR", CLI_STEPS, AT(steps),
     "click the page's matching element; may be repeated"},
    {"eval", 0, "JS", CLI_STEPS, AT(steps), "run JS in the page; may be repeated"},
    {"throttle", 0, "FACTOR", CLI_NUMBER, AT(throttle), "slow the page's CPU down by FACTOR"},
    {"browser", 0, "PATH", CLI_TEXT, AT(browser), "use this browser (default: Chromium or Chrome)"},
    {0},
};

static void suggest(struct tt_output *out, const char *command, const char *directory,
                    const char *after)
{
    tt_write_format(out, "  trace-tool %s ", command);
    tt_write_shell_word(out, tt_str_of(directory));
    tt_write_format(out, "%s\n", after);
}

static bool report(struct cli_session *session, const struct tt_record_options *own,
                   const char *directory)
{
    session->operands.count = 0;
    if (!TT_PUSH(&session->operands, directory))
        return tt_fail_memory(&session->err);
    if (!cli_session_begin(session) || !cli_report.run(session, cli_report.defaults))
        return false;
    struct tt_warning *warnings = session->trace->warnings.of; /* these two were just printed */
    warnings[TT_WARN_FROM_RECORDER].count = warnings[TT_WARN_FAILED_RUN].count = 0;
    struct tt_output *out = session->out;
    tt_write_text(out, "\nThe recording is in ");
    tt_write_plain(out, tt_str_of(directory));
    tt_write_text(out, ". To see more:\n");
    if (own->snapshots) {
        suggest(out, "heap", directory, " --name CLASS");
        return true;
    }
    suggest(out, "top", directory, "");
    suggest(out, "flamegraph", directory, " -o flamegraph.svg");
    if (own->load || session->trace->owners.count) {
        suggest(out, "requests", directory, "");
        suggest(out, "chart", directory, " -o chart.svg");
    }
    if (own->allocations)
        suggest(out, "top --metric bytes", directory, "");
    return true;
}

static bool run(struct cli_session *session, const void *values)
{
    struct tt_record_options own = *(const struct tt_record_options *)values;
    struct tt_record_result result;
    own.command = session->operands;
    own.say = cli_say;
    own.context = &session->shared;
    bool ok = tt_record(&own, &result, &session->err);
    char kept[sizeof result.directory + 64];
    snprintf(kept, sizeof kept, "What was recorded so far is in %s.", result.directory);
    if (!ok && *result.directory)
        cli_say(own.context, false, kept);
    if (*result.failure) {
        session->program_failed = true;
        cli_print_message(false, result.failure, session->shared.color);
    }
    return ok && report(session, &own, result.directory);
}

const struct cli_command cli_record = {
    .name = "record",
    .summary = "record Node, workerd, wrangler dev or a web page, and report on it",
    .operands = "[-- COMMAND...]",
    .examples = "  trace-tool record -- node build.js\n"
                "  trace-tool record --load 'autocannon -d 5 $URL/items' -- node server.js\n"
                "  trace-tool record --load ./requests.sh -- workerd serve config.capnp\n"
                "  trace-tool record --snapshots 3 --load ./requests.sh -- node server.js\n"
                "  trace-tool record --attach 4242 --duration 10s\n"
                "  trace-tool record --page http://localhost:5173 --click '#filter'\n",
    CLI_OWN_OPTIONS(options, defaults),
    .begins_itself = true,
    .run = run,
};
