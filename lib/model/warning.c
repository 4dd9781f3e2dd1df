#include "model/warning.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A message reads "COUNT SUBJECT WHAT (DETAIL). ADVICE", or "COUNT SUBJECT WHAT: DETAIL" if there
 * is no advice. The subject is `one` or `many`, to agree with the count. */
static const struct {
    const char *name;
    enum tt_severity severity;
    const char *one, *many, *what, *advice;
} kinds[TT_WARNING_KINDS] = {
    [TT_WARN_CUT_SHORT] =
        {"cut-short", TT_DAMAGE, "file was", "files were", "cut short",
         "The part before the cut is used. Let the recording finish, and copy the whole file."},
    [TT_WARN_NOT_STOPPED] =
        {"not-stopped", TT_DAMAGE, "recording was", "recordings were", "never stopped",
         "The last seconds are missing. End the process with SIGTERM, not SIGKILL."},
    [TT_WARN_DATA_LOST] = {"data-lost", TT_DAMAGE, "gap was", "gaps were",
                           "left where events were lost to a buffer overflow",
                           "Totals are too low, and times after a gap are approximate. Record "
                           "fewer categories or a lighter load. workerd holds about 200 requests a "
                           "second, and 15 under wrangler, but its profiles alone are whole under "
                           "any load (record --categories none)."},
    [TT_WARN_NAMES_LOST] = {"names-lost", TT_DAMAGE, "event name is", "event names are",
                            "missing from the file",
                            "Such events are shown as (unnamed #ID). In workerd, send one request "
                            "and wait 5 s before you start the load."},
    [TT_WARN_UNDEFINED_IDS] = {"undefined-ids", TT_DAMAGE, "category or counter name is",
                               "categories or counter names are",
                               "used without an earlier definition",
                               "Such a category is left out, and such a counter is shown as "
                               "(unnamed #ID). Times are not affected."},
    [TT_WARN_BROKEN_EVENTS] = {"broken-events", TT_DAMAGE, "broken event was", "broken events were",
                               "left out",
                               "The rest is used. Check the program that wrote the file."},
    [TT_WARN_BROKEN_LINES] = {"broken-lines", TT_DAMAGE, "line was", "lines were",
                              "not understood and left out", "The rest is used."},
    [TT_WARN_TWO_COUNTS] =
        {"two-counts", TT_DAMAGE, "file has", "files have",
         "two counts on each line, as a difference of folded stacks does",
         "Only the second is used. To compare two profiles, give both to diff. If the first number "
         "is part of a name, use --as-recorded."},
    [TT_WARN_REPAIRED_EVENTS] =
        {"mended-events", TT_DAMAGE, "event has", "events have",
         "invalid JSON whose meaning was guessed",
         "Check the names, because Node 20 does not escape quotes and backslashes in labels."},
    [TT_WARN_BROKEN_ARGS] = {"broken-args", TT_DAMAGE, "argument was", "arguments were", "left out",
                             "Times are not affected."},
    [TT_WARN_BROKEN_PROFILE] = {"broken-profile", TT_DAMAGE, "error was", "errors were",
                                "found in a CPU profile",
                                "Time that belongs to no function is shown as (unknown) or left "
                                "out. Record the profile again."},
    [TT_WARN_UNKNOWN_CLOCK] =
        {"unknown-clock", TT_DAMAGE, "event is", "events are",
         "on a clock that cannot be converted to the trace's clock",
         "Durations are right, but positions relative to other events are not."},
    [TT_WARN_STRAY_ENDS] = {"stray-ends", TT_DAMAGE, "end event has", "end events have",
                            "no open slice of that name",
                            "Such ends are ignored. Check that every end has a begin."},
    [TT_WARN_OVERLAPS] =
        {"overlaps", TT_DAMAGE, "slice overlaps", "slices overlap",
         "another on the same thread without nesting",
         "Both are kept, so the overlap counts twice. Record concurrent work as async events."},
    [TT_WARN_SPAN_CYCLES] =
        {"span-cycles", TT_DAMAGE, "span is its", "spans are their", "own ancestor",
         "Such a span is treated as a root. Check how the program sets span ids."},
    [TT_WARN_REPAIR_UNSURE] = {"repair-unsure", TT_DAMAGE, "sign suggests", "signs suggest",
                               "that workerd's awaited slices were paired wrongly",
                               "This release of workerd may trace requests differently, so do not "
                               "trust their durations. HttpConnection::request() is still exact."},

    [TT_WARN_FILES_SKIPPED] =
        {"files-skipped", TT_ADVICE, "file was", "files were", "skipped in a directory",
         "To see why a file is not read as a trace, name it on the command line."},
    [TT_WARN_FROM_RECORDER] = {"from-recorder", TT_ADVICE, "warning was", "warnings were",
                               "given while recording", NULL},
    [TT_WARN_FAILED_RUN] = {"failed-run", TT_ADVICE, "recording is", "recordings are",
                            "of a run that failed", "It may hold only part of the work."},
    [TT_WARN_WARMUP_SHOWN] = {"warmup-shown", TT_ADVICE, "warm-up is", "warm-ups are",
                              "not left out, because another recording covers the same time",
                              "Read such recordings one at a time."},
    [TT_WARN_INVALID_TEXT] = {"invalid-text", TT_ADVICE, "string has", "strings have",
                              "bytes that are not UTF-8",
                              "Each such byte is shown as U+FFFD. Times are not affected."},
    [TT_WARN_NO_EVENTS] = {"no-events", TT_ADVICE, "file has", "files have", "no events", NULL},
    [TT_WARN_FEW_SAMPLES] = {"few-samples", TT_ADVICE, "sample is", "samples are",
                             "too few to rank functions",
                             "Record for longer, or sample faster (record --interval 100us, or "
                             "node --cpu-prof-interval 100). Samples cannot show waiting, but the "
                             "events of a trace can."},
    [TT_WARN_MOSTLY_IDLE] = {"mostly-idle", TT_ADVICE, "sample is", "samples are",
                             "in (idle) or (program), and almost none are in functions",
                             "The time went to waiting or to native code, which a CPU profile "
                             "cannot show. Record a trace, or profile the program under load."},
    [TT_WARN_SPARSE_SAMPLES] =
        {"sparse-samples", TT_ADVICE, "profile has", "profiles have",
         "samples for only a small part of the recording",
         "The rest was spent waiting, which a CPU profile cannot show. Record a trace to see it."},
    [TT_WARN_UNSAMPLED_TIME] =
        {"unsampled-time", TT_ADVICE, "workerd profile has", "workerd profiles have",
         "gaps without samples, in which the Worker is taken not to have run",
         "That time is left out, and --idle shows it as (unsampled). For exact figures, record a "
         "trace of the same run with the category workerd.async, and give it with the profile."},
    [TT_WARN_UNFINISHED_TIME] =
        {"unfinished-time", TT_ADVICE, "trace has", "traces have",
         "much of the time in slices that never ended",
         "Such a slice counts until its parent or the recording ends, which is too long if its end "
         "was lost. Use --finished-only to leave them out."},
    [TT_WARN_CUT_STACKS] =
        {"cut-stacks", TT_ADVICE, "sample has", "samples have",
         "a stack that V8 cut at about 255 frames",
         "Self times are right, but the totals of the callers that are still missing are too low."},
    [TT_WARN_HIT_COUNTS_ONLY] = {"hit-counts-only", TT_ADVICE, "profile has", "profiles have",
                                 "hit counts but no samples",
                                 "The duration is divided evenly among the hits, so their order "
                                 "and time windows mean nothing."},
    [TT_WARN_NO_TIMES] = {"no-times", TT_ADVICE, "profile has", "profiles have",
                          "weights instead of timestamps and durations",
                          "The times shown stand for weights. Use top, tree or flamegraph to see "
                          "the weights themselves."},
    [TT_WARN_OTHER_EVENTS] = {"other-events", TT_ADVICE, "sample of another perf event was",
                              "samples of other perf events were", "left out",
                              "Use --metric to choose the event."},
    [TT_WARN_NO_CPU_TIME] =
        {"no-cpu-time", TT_ADVICE, "slice has", "slices have", "no CPU time",
         "The self time of such slices counts as zero. Use --metric wall to see them."},
    [TT_WARN_NO_LINES] =
        {"no-lines", TT_ADVICE, "trace has", "traces have", "no samples by line",
         "Each function's time is shown at its first line. V8 records lines in a .cpuprofile."},
    [TT_WARN_UNKNOWN_LINES] =
        {"unknown-lines", TT_ADVICE, "sample is", "samples are", "on a line that is not known",
         "Their rows have no line number. That happens in inlined code, in Wasm, and in code that "
         "is minified or that tsx compiled, unless the profile is in a Chrome trace."},
    [TT_WARN_NO_SOURCE] = {"no-source", TT_ADVICE, "function is", "functions are",
                           "listed without source",
                           "A recording that `trace-tool record` makes holds its sources. "
                           "Otherwise, point --symbols at the build that was recorded."},
    [TT_WARN_FOLDED] = {"folded", TT_ADVICE, "chosen slice is", "chosen slices are",
                        "folded into the enclosing slices, as in DevTools",
                        "Use --all-events to show such slices."},
    [TT_WARN_NO_MATCH] = {"no-match", TT_ADVICE, "filter", "filters", "matched nothing", NULL},
    [TT_WARN_THROTTLING_DIFFERS] = {"throttling-differs", TT_ADVICE, "comparison is",
                                    "comparisons are", "between runs that differ in CPU throttling",
                                    "That alone makes their times differ. Record them with the "
                                    "same setting, or compare them with --shares."},
    [TT_WARN_UNUSED_BASELINE] = {"unused-baseline", TT_ADVICE, "base run is", "base runs are",
                                 "not used, because no rule has max_growth",
                                 "Add such a rule to compare the two sides."},
    [TT_WARN_SAME_RUNS] = {"same-runs", TT_ADVICE, "run is", "runs are", "on both sides",
                           "A run cannot differ from itself. Check the paths, and that the "
                           "baseline was not written from the new runs."},
    [TT_WARN_OLD_BASELINE] =
        {"old-baseline", TT_ADVICE, "base run was", "base runs were",
         "summarized by a release that measured less of a Worker's time",
         "Rows that it did not have are left out, and other times may seem to have changed. Write "
         "the baseline file again with `trace-tool check --summarize`."},
    [TT_WARN_MINUTES] = {"minutes", TT_ADVICE, "time in the budget is", "times in the budget are",
                         "read as minutes", "Write ms for milliseconds, or min for minutes."},
    [TT_WARN_RENAMED] = {"renamed", TT_ADVICE, "function seems", "functions seem",
                         "to have been renamed or moved",
                         "Such a function is compared with the one that it replaces."},
    [TT_WARN_NO_REQUESTS] =
        {"no-requests", TT_ADVICE, "trace has", "traces have", "no requests",
         "Record the category workerd in workerd, node.http in Node or devtools.timeline in "
         "Chrome, or record OpenTelemetry server spans. A CPU profile never has requests."},
    [TT_WARN_UNKNOWN_DURATIONS] =
        {"unknown-durations", TT_ADVICE, "request has", "requests have",
         "no duration, because the trace does not say which end is whose",
         "That happens when a streamed body, a WebSocket or an alarm overlaps another. A workerd "
         "release from December 2026 or later records each request's end."},
    [TT_WARN_OTHER_RUN] =
        {"other-run", TT_ADVICE, "CPU profile was", "CPU profiles were",
         "not recorded in the same run as the trace",
         "Such a profile is not merged, and counts as a thread of its own. To see functions under "
         "requests, take the profile while the trace is being recorded."},
    [TT_WARN_OUTSIDE_TURNS] = {"outside-turns", TT_ADVICE, "sample falls", "samples fall",
                               "where the trace has no turn of the profile's Worker",
                               "Such samples are left out. The trace may have overflowed, or ended "
                               "before the profile did."},
    [TT_WARN_NO_TURNS] = {"no-turns", TT_ADVICE, "CPU profile was", "CPU profiles were",
                          "merged into a trace that has no turns",
                          "Function times are estimates, and are not tied to requests. Record the "
                          "category workerd.async, which releases from November 2026 on have, with "
                          "a load that does not overflow the buffer."},
    [TT_WARN_BROKEN_SYMBOLS] = {"broken-symbols", TT_ADVICE, "symbol file", "symbol files",
                                "could not be read as a source map or a Wasm module",
                                "Functions keep their recorded names. Build the file again."},
    [TT_WARN_WRONG_SYMBOLS] =
        {"wrong-symbols", TT_ADVICE, "script or module does", "scripts or modules do",
         "not match the symbols that were found",
         "Functions keep their recorded names. Point --symbols at the build that was recorded."},
    [TT_WARN_UNUSED_SYMBOLS] =
        {"unused-symbols", TT_ADVICE, "trace has", "traces have",
         "no function that --symbols could name",
         "A source map must be named after its script, as in app.js.map. A Wasm module only names "
         "functions that are shown as wasm-function[N], and its map must lie beside it."},
    [TT_WARN_SOURCE_DIFFERS] =
        {"source-differs", TT_ADVICE, "file on the disk is", "files on the disk are",
         "not the code that ran",
         "Lines and columns are those of the code that ran. Either the file has been edited, or a "
         "loader such as tsx or vitest compiled it, and then `trace-tool record` keeps the map."},
    [TT_WARN_STILL_MANGLED] = {"still-mangled", TT_ADVICE, "name was", "names were",
                               "not demangled", NULL},
    [TT_WARN_MANGLED_BASELINE] =
        {"mangled-baseline", TT_ADVICE, "row of a baseline was", "rows of a baseline were",
         "added to another that has the same demangled name",
         "Self times are exact, but totals and percentiles can be too high. Write the baseline "
         "again."},
    [TT_WARN_NOT_CONVERTED] = {"not-converted", TT_ADVICE, "kind of detail was",
                               "kinds of detail were", "lost in conversion", NULL},

    [TT_NOTE_UNFINISHED] = {"unfinished", TT_NOTE, "slice", "slices", "never ended",
                            "Such a slice counts until its parent or the recording ends."},
    [TT_NOTE_EARLY_ENDS] = {"early-ends", TT_NOTE, "end event has", "end events have",
                            "no recorded begin", NULL},
    [TT_NOTE_REPAIRED] =
        {"repaired", TT_NOTE, "awaited workerd slice was", "awaited workerd slices were",
         "moved off the thread's stack",
         "Use --async to see such slices, or --as-recorded to see them as Perfetto does."},
    [TT_NOTE_AMBIGUOUS_ENDS] = {"ambiguous-ends", TT_NOTE, "awaited workerd slice has",
                                "awaited workerd slices have", "an end that could be another's",
                                NULL},
    [TT_NOTE_MERGED] = {"merged", TT_NOTE, "CPU profile was", "CPU profiles were",
                        "merged into the trace of the same run", NULL},
    [TT_NOTE_MINIFLARE] = {"miniflare", TT_NOTE, "Worker is", "Workers are",
                           "Miniflare's own, and left out", "Use --worker . to see them."},
    [TT_NOTE_LAUNCHERS] = {"launchers", TT_NOTE, "launcher, such as npm, is",
                           "launchers, such as npm, are", "left out",
                           "Use --process . to see every process."},
    [TT_NOTE_WARMUP] = {"warmup", TT_NOTE, "warm-up is", "warm-ups are", "left out",
                        "Use --since 0s to see all of the time."},
    [TT_NOTE_HEAP_PROFILES] = {"heap-profiles", TT_NOTE, "heap profile is", "heap profiles are",
                               "left out", "Use --metric bytes to see allocations."},
    [TT_NOTE_SALVAGED] = {"salvaged", TT_NOTE, "event was", "events were", "recovered after a gap",
                          NULL},
    [TT_NOTE_REPEATS] = {"repeats", TT_NOTE, "record was", "records were",
                         "written twice and counted once", NULL},
    [TT_NOTE_OTHER_PROFILES] = {"other-profiles", TT_NOTE, "CPU profile was", "CPU profiles were",
                                "left out because another covers the same thread and time", NULL},
    [TT_NOTE_NOT_READ] = {"not-read", TT_NOTE, "record is", "records are",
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
    const char *subject = warning->count == 1 ? kinds[code].one : kinds[code].many;
    const char *advice = kinds[code].advice, *before = advice ? " (" : ": ";
    bool detailed = warning->detail[0] != '\0';
    struct tt_warning_text message;
    snprintf(message.text, sizeof message.text, "%" PRId64 " %s %s%s%s%s%s%s", warning->count,
             subject, kinds[code].what, detailed ? before : "", warning->detail,
             detailed && advice ? ")" : "", advice ? ". " : "", advice ? advice : "");
    return message;
}

bool tt_warnings_show_damage(const struct tt_warnings *warnings)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        if (warnings->of[code].count && kinds[code].severity == TT_DAMAGE)
            return true;
    return false;
}
