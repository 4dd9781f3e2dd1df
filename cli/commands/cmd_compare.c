#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/path.h"
#include "command.h"
#include "diff_picture.h"
#include "gate/stopping.h"
#include "record/rounds.h"
#include "render/units.h"
#include "terminal.h"
#include "verdicts.h"

struct compare_options {
    struct tt_rounds_options sides;
    tt_texts pages;
    size_t rounds;
    int64_t max_time;
    struct cli_diff_options diff;
    struct cli_check_options check;
};

static const struct compare_options defaults = {.diff = {CLI_DIFF_DEFAULTS, .paired = true},
                                                .check = {.paired = true}};

#define AT(member) offsetof(struct compare_options, member)

static const struct cli_option options[] = {
    {"against", 0, "REF", CLI_TEXT, AT(sides.against),
     "run the base in a temporary git worktree of REF"},
    {"prepare", 0, "COMMAND", CLI_TEXT, AT(sides.prepare),
     "run COMMAND first, to install and build each side"},
    {"rounds", 0, "N", CLI_COUNT, AT(rounds),
     "record N rounds (default: until the verdicts are settled)"},
    {"max-time", 0, "TIME", CLI_DURATION, AT(max_time),
     "stop recording after TIME (default: 5m, or none with --rounds)"},
    {"keep", 0, "PATH", CLI_TEXT, AT(sides.keep),
     "keep the recordings, the logs and a flamegraph in the new or empty directory PATH"},
    {"page", 0, "URL", CLI_TEXTS, AT(pages),
     "record this page; give it twice if each side has its own"},
    {0},
};

static size_t most_rounds(const struct cli_session *session)
{
    return (size_t)tt_limit(&session->shared.limits, TT_LIMIT_RUNS) / TT_SIDES;
}

static const char *find_usage_error(const struct cli_session *session,
                                    const struct compare_options *own)
{
    size_t commands = session->operands.count, pages = own->pages.count;
    const struct cli_diff_options *diff = &own->diff;
    if (commands > TT_SIDES || pages > TT_SIDES)
        return "there are only two sides; put each side's command in quotes";
    if (own->sides.against ? !commands : commands < TT_SIDES && pages < TT_SIDES)
        return "compare needs two commands, two --page URLs, or --against REF and a command";
    if (own->rounds > most_rounds(session))
        return "--rounds asks for more runs than can be compared; `--allow runs=N` raises that "
               "limit";
    if (!own->check.budget && (own->check.format >= CLI_FORMAT_JUNIT || own->check.fail_unsure))
        return "--fail-unsure and the formats junit and github need --budget";
    if (own->check.budget && (diff->by || diff->shares || diff->measure != defaults.diff.measure ||
                              diff->min_change != defaults.diff.min_change))
        return "a budget's rules say what to compare, so --budget cannot be used with --by, "
               "--measure, --shares or --min-change";
    return NULL;
}

static bool judge(struct cli_session *session, const struct compare_options *own,
                  struct cli_sides sides)
{
    struct cli_check_options check = own->check;
    check.limit = own->diff.limit;
    if (check.budget)
        return cli_check_sides(session, &check, sides);
    session->shared.format = (enum tt_format)own->check.format;
    return cli_diff_sides(session, &own->diff, sides);
}

static struct cli_sides sides_of(struct tt_rounds *rounds)
{
    return (struct cli_sides){{&rounds->sides[TT_BASE_SIDE].runs, 1},
                              {&rounds->sides[TT_NEW_SIDE].runs, 1},
                              .are_temporary = !rounds->options->keep};
}

/* What the user has seen on standard error while the rounds go on. */
struct display {
    struct cli_progress progress;
    bool has_warned[TT_WARNING_KINDS];
};

/* Damage makes the rounds to come useless too, so it cannot wait for the result. */
static void warn_of_damage(struct cli_session *session, const struct tt_warnings *warnings,
                           struct display *display)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
        if (!warnings->of[code].count || tt_warning_severity(code) < TT_DAMAGE ||
            display->has_warned[code])
            continue;
        cli_progress_end(&display->progress);
        cli_say(&session->shared, true, tt_warning_message(warnings, code).text);
        display->has_warned[code] = true;
    }
}

/* Judges in a session of its own, which prints only damage. */
static bool judge_quietly(struct cli_session *session, const struct compare_options *own,
                          struct cli_sides sides, struct display *display)
{
    struct cli_session quiet = {session->shared};
    quiet.shared.output = NULL;
    quiet.shared.quiet = true;
    if (!judge(&quiet, own, sides))
        cli_progress_end(&display->progress);
    else if (quiet.trace)
        warn_of_damage(session, &quiet.trace->warnings, display);
    cli_session_end(&quiet);
    session->err = quiet.err;
    return quiet.err.code == TT_OK;
}

struct schedule {
    int64_t started_at, deadline;
    int64_t judging_ns; /* spent so far */
    bool is_settled;
};

/* The first round is judged so that a budget which does not suit the program fails at once. After
 * an even round, each side has gone first equally often. */
static bool is_time_to_judge(const struct compare_options *own, const struct schedule *schedule,
                             size_t rounds)
{
    enum { PARTS_OF_TIME = 5 };
    return rounds == 1 || (!own->rounds && rounds >= TT_MIN_ROUNDS && rounds % 2 == 0 &&
                           schedule->judging_ns * PARTS_OF_TIME <= tt_now() - schedule->started_at);
}

static bool add_round(struct cli_session *session, const struct compare_options *own,
                      struct tt_rounds *rounds, struct schedule *schedule, struct display *display)
{
    if (!tt_rounds_add(rounds, schedule->deadline))
        return false;
    if (rounds->is_cut_short || !is_time_to_judge(own, schedule, rounds->count))
        return true;
    struct cli_sides sides = sides_of(rounds);
    sides.is_settled = &schedule->is_settled;
    int64_t before = tt_now();
    bool ok = judge_quietly(session, own, sides, display);
    schedule->judging_ns += tt_now() - before;
    return ok;
}

static void show_progress(struct cli_progress *progress, const struct compare_options *own,
                          const struct schedule *schedule, size_t round)
{
    char sentence[128];
    if (own->rounds)
        snprintf(sentence, sizeof sentence, "Recording round %zu of %zu.", round, own->rounds);
    else
        snprintf(sentence, sizeof sentence, "Recording round %zu, with at most %.0f s to go.",
                 round, (double)(schedule->deadline - tt_now()) / 1e9);
    cli_progress_say(progress, sentence);
}

static bool explain_end(struct cli_session *session, const struct tt_rounds *rounds,
                        const struct schedule *schedule)
{
    const char *cause = tt_interruption() ? "it was interrupted" : "the time was up";
    if (!rounds->count)
        return tt_fail(&session->err, TT_ERROR_INPUT, "no round was complete when %s", cause);
    if (!rounds->is_cut_short)
        cause = schedule->is_settled ? "the verdicts were settled" : NULL;
    char sentence[128];
    struct tt_digits digits;
    struct tt_str time = tt_duration_text(tt_now() - schedule->started_at, &digits);
    snprintf(sentence, sizeof sentence, "Recorded %zu round%s in %.*s%s%s.", rounds->count,
             TT_PLURAL(rounds->count), TT_STR_ARGS(time), cause ? ", until " : "",
             cause ? cause : "");
    cli_say(&session->shared, false, sentence);
    return true;
}

static bool record_rounds(struct cli_session *session, const struct compare_options *own,
                          struct tt_rounds *rounds)
{
    enum { DEFAULT_SECONDS = 300 };
    struct schedule schedule = {tt_now()};
    if (own->max_time || !own->rounds)
        schedule.deadline = tt_add(schedule.started_at,
                                   own->max_time ? own->max_time : TT_SECONDS(DEFAULT_SECONDS));
    size_t most = own->rounds ? own->rounds : most_rounds(session);
    struct display display = {0};
    bool ok = true;
    while (ok && rounds->count < most && !rounds->is_cut_short && !schedule.is_settled) {
        if (!session->shared.quiet)
            show_progress(&display.progress, own, &schedule, rounds->count + 1);
        ok = add_round(session, own, rounds, &schedule, &display);
    }
    cli_progress_end(&display.progress);
    return ok && explain_end(session, rounds, &schedule);
}

/* The verdict matters more, so a picture that cannot be made is only a warning. */
static void keep_picture(struct cli_session *session, const struct compare_options *own,
                         struct tt_rounds *rounds)
{
    struct tt_error err = {0};
    const char *path = tt_join_path(&rounds->text, own->sides.keep, "diff.svg");
    char sentence[PATH_MAX + sizeof err.message + 64];
    bool ok = path ? cli_save_diff(&session->shared, &own->diff, sides_of(rounds), path, &err)
                   : tt_fail_memory(&err);
    if (ok)
        snprintf(sentence, sizeof sentence, "The flamegraph of what changed is in %s.", path);
    else
        snprintf(sentence, sizeof sentence, "No flamegraph was kept: %s", err.message);
    cli_say(&session->shared, !ok, sentence);
}

/* What is given once holds for both sides. */
static void give_to_sides(const char *sides[TT_SIDES], tt_texts given)
{
    for (size_t i = 0; given.count && i < TT_SIDES; i++)
        sides[i] = given.items[TT_MIN(i, given.count - 1)];
}

static bool run(struct cli_session *session, const void *own_options)
{
    const struct compare_options *own = own_options;
    const char *problem = find_usage_error(session, own);
    if (problem)
        return tt_fail(&session->err, TT_ERROR_USAGE, "%s", problem);
    if (!judge_quietly(session, own, (struct cli_sides){0}, &(struct display){0}) ||
        !cli_destination_check(session->shared.output, &session->err))
        return false;

    struct tt_rounds_options sides = own->sides;
    give_to_sides(sides.commands, session->operands);
    give_to_sides(sides.pages, own->pages);
    sides.recording.say = cli_say;
    sides.recording.context = &session->shared;
    struct tt_rounds rounds;
    bool ok =
        tt_rounds_begin(&rounds, &sides, &session->err) && record_rounds(session, own, &rounds);
    if (ok && sides.keep)
        keep_picture(session, own, &rounds);
    ok = ok && judge(session, own, sides_of(&rounds));
    cli_print_quoted(rounds.output);
    session->program_failed = rounds.side_failed;
    tt_rounds_end(&rounds);
    return ok;
}

const struct cli_command cli_compare = {
    .name = "compare",
    .summary = "record two versions, and say whether the new one is slower",
    .operands = "BASE NEW | --against REF COMMAND",
    .examples = "  trace-tool compare 'node old/bench.js' 'node bench.js'\n"
                "  trace-tool compare --against main --load ./requests.sh 'node server.js'\n"
                "  trace-tool compare --against main --budget budget.yaml 'node bench.js'\n",
    .groups = CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .borrowed = {{&cli_record, AT(sides.recording),
                  "load,ready,duration,warmup,interval,allocations,per-request,no-sources,workers,"
                  "categories,click,"
                  "eval,throttle,browser"},
                 {&cli_diff, AT(diff), "by,measure,shares,min-change,limit"},
                 {&cli_check, AT(check), "budget,fail-unsure,allow-damage,format"}},
    .begins_itself = true,
    .run = run,
};
