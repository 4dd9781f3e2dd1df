#include "model/warning.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A message reads "COUNT NOUN(s) WHAT (DETAIL); ADVICE". */
static const struct {
    const char *name;
    enum tt_severity severity;
    const char *noun, *what, *advice;
} kinds[TT_WARNING_KINDS] = {
    [TT_WARN_CUT_SHORT] =
        {"cut-short", TT_DAMAGE, "file", "cut short",
         "what came before the cut is used; let the recording finish, and copy all of it"},
    [TT_WARN_NOT_STOPPED] =
        {"not-stopped", TT_DAMAGE, "recording", "never stopped",
         "its last seconds are missing; end the process with SIGTERM, not SIGKILL"},
    [TT_WARN_DATA_LOST] =
        {"data-lost", TT_DAMAGE, "gap", "where events were lost to a buffer overflow",
         "totals are too low, and times after a gap are approximate; record fewer categories or "
         "a lighter load"},
    [TT_WARN_NAMES_LOST] = {"names-lost", TT_DAMAGE, "event name", "missing from the file",
                            "they are shown as (unnamed #ID); in workerd, send one request and "
                            "wait 5 s before the load"},
    [TT_WARN_BROKEN_EVENTS] = {"broken-events", TT_DAMAGE, "broken event", "left out",
                               "the rest is used; check the program that wrote the file"},
    [TT_WARN_BROKEN_LINES] = {"broken-lines", TT_DAMAGE, "line", "not understood and left out",
                              "the rest is used"},
    [TT_WARN_REPAIRED_EVENTS] =
        {"mended-events", TT_DAMAGE, "event", "with invalid JSON, read as it was likely meant",
         "check how names are spelled; Node 20 does not escape quotes and backslashes in labels"},
    [TT_WARN_BROKEN_ARGS] = {"broken-args", TT_DAMAGE, "argument", "left out",
                             "times are not affected"},
    [TT_WARN_BROKEN_PROFILE] =
        {"broken-profile", TT_DAMAGE, "fault", "in a CPU profile",
         "time that fits no function is shown as (unknown) or left out; record it again"},
    [TT_WARN_UNKNOWN_CLOCK] = {"unknown-clock", TT_DAMAGE, "event",
                               "on a clock that no snapshot relates to the trace's",
                               "their durations are right, but not their place among other events"},
    [TT_WARN_STRAY_ENDS] = {"stray-ends", TT_DAMAGE, "end event", "with no open slice of that name",
                            "they are ignored; check that every end has its begin"},
    [TT_WARN_OVERLAPS] =
        {"overlaps", TT_DAMAGE, "slice", "overlapping another on the same thread without nesting",
         "both are kept, so the overlap counts twice; record concurrent work as async events"},
    [TT_WARN_SPAN_CYCLES] = {"span-cycles", TT_DAMAGE, "span", "among its own ancestors",
                             "each is taken for a root; check how the program sets span ids"},
    [TT_WARN_REPAIR_UNSURE] =
        {"repair-unsure", TT_DAMAGE, "sign", "that workerd's awaited slices were paired wrongly",
         "do not trust the durations of requests: some were cancelled, or this workerd release "
         "is new to us; HttpConnection::request() is exact"},

    [TT_WARN_FILES_SKIPPED] = {"files-skipped", TT_ADVICE, "file", "skipped in a directory",
                               "name a file itself to see why it is no trace"},
    [TT_WARN_INVALID_TEXT] = {"invalid-text", TT_ADVICE, "string", "with bytes that are not UTF-8",
                              "each such byte is shown as U+FFFD; times are not affected"},
    [TT_WARN_NO_EVENTS] = {"no-events", TT_ADVICE, "file", "with no events", NULL},
    [TT_WARN_FEW_SAMPLES] =
        {"few-samples", TT_ADVICE, "sample", "in all, too few to rank functions",
         "record for longer or sample faster (node --cpu-prof-interval 100); a CPU profile cannot "
         "show waiting, but a trace can"},
    [TT_WARN_MOSTLY_IDLE] =
        {"mostly-idle", TT_ADVICE, "sample",
         "in (idle) or (program), with next to none in functions",
         "the time went to waiting or to native code, which a CPU profile cannot show; record a "
         "trace, or profile under load"},
    [TT_WARN_SPARSE_SAMPLES] =
        {"sparse-samples", TT_ADVICE, "profile", "with samples over only a small part of its span",
         "the rest was spent waiting, which a CPU profile cannot show; record a trace to see it"},
    [TT_WARN_HIT_COUNTS_ONLY] =
        {"hit-counts-only", TT_ADVICE, "profile", "with hit counts but no samples",
         "its span is spread evenly over the hits, so their order and time windows mean nothing"},
    [TT_WARN_NO_TIMES] =
        {"no-times", TT_ADVICE, "profile", "of weights, not of moments and durations",
         "the times shown stand for weights; top, tree and flamegraph show them as they are"},
    [TT_WARN_OTHER_EVENTS] = {"other-events", TT_ADVICE, "sample", "of other perf events left out",
                              "--metric chooses the event"},
    [TT_WARN_NO_CPU_TIME] = {"no-cpu-time", TT_ADVICE, "slice", "without CPU time",
                             "they count for nothing of their own; use --metric wall to see them"},
    [TT_WARN_NO_LINES] =
        {"no-lines", TT_ADVICE, "trace", "without samples by line",
         "rows stand at each function's first line; V8 writes lines to a .cpuprofile"},
    [TT_WARN_FOLDED] = {"folded", TT_ADVICE, "chosen slice",
                        "folded into the slices around them, as in DevTools",
                        "--all-events shows them"},
    [TT_WARN_NO_MATCH] = {"no-match", TT_ADVICE, "filter", "matched nothing", NULL},
    [TT_WARN_THROTTLING_DIFFERS] =
        {"throttling-differs", TT_ADVICE, "comparison", "of runs that differ in CPU throttling",
         "their times differ for that reason alone; record them alike, or compare --shares"},
    [TT_WARN_NO_REQUESTS] =
        {"no-requests", TT_ADVICE, "trace", "with no requests",
         "record the category workerd in workerd, node.http in Node, or "
         "devtools.timeline in Chrome, or server spans; a CPU profile has none"},
    [TT_WARN_BROKEN_SYMBOLS] = {"broken-symbols", TT_ADVICE, "symbol file",
                                "not readable as a source map or a Wasm module",
                                "functions keep their recorded names; build the file again"},
    [TT_WARN_WRONG_SYMBOLS] =
        {"wrong-symbols", TT_ADVICE, "file", "of code whose symbols do not fit it",
         "functions keep their recorded names; give --symbols the build that was recorded"},
    [TT_WARN_UNUSED_SYMBOLS] = {"unused-symbols", TT_ADVICE, "trace",
                                "in which --symbols named no function",
                                "a map must be called after its script, as in app.js.map, and a "
                                "module names only wasm-function[N]"},
    [TT_WARN_NOT_CONVERTED] = {"not-converted", TT_ADVICE, "kind", "of detail lost in conversion",
                               NULL},

    [TT_NOTE_UNFINISHED] = {"unfinished", TT_NOTE, "slice", "never ended",
                            "each counts until its parent or the recording ends"},
    [TT_NOTE_EARLY_ENDS] = {"early-ends", TT_NOTE, "end event", "whose begin was not recorded",
                            NULL},
    [TT_NOTE_REPAIRED] = {"repaired", TT_NOTE, "awaited workerd slice",
                          "moved off the thread's stack",
                          "see them with --async, or as Perfetto does with --as-recorded"},
    [TT_NOTE_SALVAGED] = {"salvaged", TT_NOTE, "event", "salvaged after a gap", NULL},
    [TT_NOTE_REPEATS] = {"repeats", TT_NOTE, "record", "written twice and counted once", NULL},
    [TT_NOTE_OTHER_PROFILES] = {"other-profiles", TT_NOTE, "CPU profile",
                                "left out in favour of another of the same thread", NULL},
    [TT_NOTE_NOT_READ] = {"not-read", TT_NOTE, "record",
                          "of a kind that is not read, such as states, objects and system data",
                          NULL},
};

void tt_warn(struct tt_warnings *warnings, enum tt_warning_code code, int64_t count,
             const char *detail, ...)
{
    struct tt_warning *warning = &warnings->of[code];
    va_list args;
    va_start(args, detail);
    if (!warning->count)
        vsnprintf(warning->detail, sizeof warning->detail, detail, args);
    va_end(args);
    warning->count += count;
}

const char *tt_warning_name(enum tt_warning_code code)
{
    return kinds[code].name;
}

enum tt_severity tt_warning_severity(enum tt_warning_code code)
{
    return kinds[code].severity;
}

struct tt_warning_text tt_warning_message(const struct tt_warnings *warnings,
                                          enum tt_warning_code code)
{
    const struct tt_warning *warning = &warnings->of[code];
    const char *advice = kinds[code].advice;
    bool detailed = warning->detail[0] != '\0';
    struct tt_warning_text message;
    snprintf(message.text, sizeof message.text, "%" PRId64 " %s%s %s%s%s%s%s%s", warning->count,
             kinds[code].noun, warning->count == 1 ? "" : "s", kinds[code].what,
             !detailed ? ""
             : advice  ? " ("
                       : ": ",
             warning->detail, detailed && advice ? ")" : "", advice ? "; " : "",
             advice ? advice : "");
    return message;
}

bool tt_warnings_show_damage(const struct tt_warnings *warnings)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        if (warnings->of[code].count && kinds[code].severity == TT_DAMAGE)
            return true;
    return false;
}
