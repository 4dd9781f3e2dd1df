#include "dev/bench/gate_accuracy.h"

#include <stdio.h>

#include "base/path.h"
#include "dev/bench/generator.h"
#include "dev/bench/recorded_rounds.h"
#include "gate/stopping.h"

enum method {
    UNPAIRED,
    PAIRED,
    CHECK,        /* paired, with a limit of 10% on the growth of each function */
    DIFF_SETTLED, /* as PAIRED and CHECK, but with only as many rounds as it takes to settle */
    CHECK_SETTLED,
};

struct trial {
    const char *title, *target;
    enum method method;
    struct tt_scenario scenario;
};

#define IDENTICAL(method, rounds, words)                            \
    {                                                               \
        "Identical code, " #rounds " " words, "at most 2%", method, \
        {                                                           \
            NULL, rounds                                            \
        }                                                           \
    }

static const struct trial trials[] = {
    IDENTICAL(UNPAIRED, 2, "unpaired runs"),
    IDENTICAL(UNPAIRED, 3, "unpaired runs"),
    IDENTICAL(UNPAIRED, 4, "unpaired runs"),
    IDENTICAL(UNPAIRED, 6, "unpaired runs"),
    IDENTICAL(UNPAIRED, 12, "unpaired runs"),
    IDENTICAL(UNPAIRED, 30, "unpaired runs"),
    IDENTICAL(PAIRED, 2, "rounds"),
    IDENTICAL(PAIRED, 3, "rounds"),
    IDENTICAL(PAIRED, 4, "rounds"),
    IDENTICAL(PAIRED, 6, "rounds"),
    IDENTICAL(PAIRED, 12, "rounds"),
    IDENTICAL(PAIRED, 20, "rounds"),
    IDENTICAL(PAIRED, 30, "rounds"),
    IDENTICAL(DIFF_SETTLED, 30, "rounds or until settled"),
    IDENTICAL(CHECK_SETTLED, 30, "rounds or until `check` is settled"),
    {"One function +15%, 12 rounds", "", PAIRED, {NULL, 12, RECORDED_SLOWDOWN}},
    {"One function +15%, 20 rounds", "90% if busy", PAIRED, {NULL, 20, RECORDED_SLOWDOWN}},
    {"The same, by `check`", "", CHECK, {NULL, 20, RECORDED_SLOWDOWN}},
    {"The same, 30 rounds or until `check` is settled",
     "",
     CHECK_SETTLED,
     {NULL, 30, RECORDED_SLOWDOWN}},
    {"One function +30%, 6 unpaired runs", "", UNPAIRED, {NULL, 6, 0.3}},
    {"One function +30%, 6 rounds", "", PAIRED, {NULL, 6, 0.3}},
    {"One function +100%, a wild run, 6 unpaired runs", "95%", UNPAIRED, {NULL, 6, 1, 0, true}},
    {"The same, 6 rounds", "", PAIRED, {NULL, 6, 1, 0, true}},
    {"Everything +10%, 20 rounds", "90% if quiet", PAIRED, {NULL, 20, 0, 0.1}},
};

/* A column: a simulated machine, or else recorded rounds. */
struct source {
    const char *title;
    const struct tt_machine *machine;
    struct recorded_rounds rounds;
};

static struct tt_comparison diff_of(const struct tt_summary *summary, size_t rounds, bool is_paired)
{
    return (struct tt_comparison){summary,
                                  {0, rounds},
                                  {summary->runs.count / 2, rounds},
                                  {0, TT_ENTITY_FUNCTION, TT_MEASURE_SELF},
                                  TT_ALPHA_OF_ROWS,
                                  TT_DEFAULT_MIN_CHANGE,
                                  is_paired};
}

static struct tt_check check_of(const struct tt_comparison *diff)
{
    static const struct tt_rule rule = {.kind = TT_ENTITY_FUNCTION};
    static struct tt_threshold limit = {&rule, TT_MEASURE_SELF, true, TT_THRESHOLD_FRACTION, 0.1};
    static const struct tt_budget budget = {.thresholds = {&limit, 1}};
    return (struct tt_check){&budget, diff->summary, diff->base, diff->new, diff->alpha, true};
}

static bool is_settled(const struct tt_comparison *diff, enum method method)
{
    struct tt_check check = check_of(diff);
    struct tt_error err = {0};
    bool settled;
    need_memory(method == DIFF_SETTLED ? tt_comparison_is_settled(diff, &settled)
                                       : tt_check_is_settled(&check, &settled, &err));
    return settled;
}

static bool is_about(const struct tt_summary *summary, const struct tt_change *change,
                     const char *function)
{
    return !change->small_functions &&
           tt_str_is(tt_summary_text(summary, change->entity->key.name), function);
}

/* In these two, a `function` of NULL counts every alarm. */

static bool check_finds(const struct tt_comparison *diff, const char *function)
{
    struct tt_check check = check_of(diff);
    tt_check_results results = {0};
    struct tt_error err = {0};
    bool found = false;
    need_memory(tt_check_evaluate(&check, &results, &err));
    for (size_t i = 0; i < results.count; i++)
        found |= results.items[i].status == TT_FAIL &&
                 (!function || is_about(diff->summary, &results.items[i].change, function));
    free(results.items);
    return found;
}

static bool diff_finds(const struct tt_comparison *diff, const char *function)
{
    tt_changes changes = {0};
    struct tt_change overall = {0};
    need_memory(tt_compare(diff, &changes) && tt_compare_overall(*diff, &overall));
    bool found = !function && overall.verdict <= TT_FASTER;
    for (size_t i = 0; i < changes.count; i++) {
        const struct tt_change *change = &changes.items[i];
        found |= function
                     ? change->verdict == TT_SLOWER && is_about(diff->summary, change, function)
                     : change->verdict <= TT_FASTER;
    }
    free(changes.items);
    return found;
}

static bool finds(const struct tt_comparison *diff, const struct trial *trial, const char *function)
{
    if (trial->scenario.slowdown_of_all > 0) {
        struct tt_change overall;
        need_memory(tt_compare_overall(*diff, &overall));
        return overall.verdict == TT_SLOWER;
    }
    bool is_check = trial->method == CHECK || trial->method == CHECK_SETTLED;
    return (is_check ? check_finds
                     : diff_finds)(diff, trial->scenario.slowdown_of_one > 0 ? function : NULL);
}

static void print_cell(const struct trial *trial, const struct source *source, size_t count)
{
    struct tt_scenario scenario = trial->scenario;
    struct tt_summary summary = {0};
    bool stops_early = trial->method >= DIFF_SETTLED;
    size_t found = 0, all_rounds = 0;
    uint64_t seed = 1;
    scenario.machine = source->machine;
    for (size_t i = 0; i < count; i++) {
        if (source->machine)
            need_memory(tt_simulate_runs(&summary, scenario, &seed));
        else
            draw_rounds(&summary, &source->rounds, scenario, &seed);
        struct tt_comparison diff =
            diff_of(&summary, stops_early ? 1 : scenario.rounds, trial->method != UNPAIRED);
        while (diff.new.count < scenario.rounds && !is_settled(&diff, trial->method))
            diff = diff_of(&summary, diff.new.count + 1, true);
        found +=
            finds(&diff, trial, source->machine ? TT_SIMULATED_FUNCTION : source->rounds.function);
        all_rounds += diff.new.count;
    }
    printf(" %.1f%%", 100 * (double)found / (double)count);
    if (stops_early)
        printf(" (%.0f)", (double)all_rounds / (double)count);
    tt_summary_release(&summary);
}

static void read_source(struct source *source, char *argument)
{
    char *colon = strrchr(argument, ':');
    if (!colon)
        errx(2, "%s: give recorded rounds as DIRECTORY:FUNCTION", argument);
    *colon = '\0';
    source->title = tt_base_name(argument);
    source->rounds.function = colon + 1;
    read_recorded_rounds(&source->rounds, argument);
}

static void print_row(const struct trial *trial, const struct source *sources, size_t source_count,
                      size_t count)
{
    printf("| %s | %s |", trial->title, trial->target);
    for (size_t i = 0; i < source_count; i++) {
        if (sources[i].machine || sources[i].rounds.count >= trial->scenario.rounds)
            print_cell(trial, &sources[i], count);
        printf(" |");
    }
    printf("\n");
    fflush(stdout);
}

void report_gate_accuracy(size_t count, char **recordings, size_t recording_count)
{
    enum { SIMULATED = 2 };
    size_t source_count = SIMULATED + recording_count;
    struct source *sources = tt_allocate(source_count, sizeof *sources);
    need_memory(sources != NULL);
    sources[0] = (struct source){"Quiet", &tt_quiet_machine};
    sources[1] = (struct source){"Busy", &tt_busy_machine};
    for (size_t i = 0; i < recording_count; i++)
        read_source(&sources[SIMULATED + i], recordings[i]);
    printf("| Case | Target |");
    for (size_t i = 0; i < source_count; i++)
        printf(" %s |", sources[i].title);
    printf("\n|---|---|");
    for (size_t i = 0; i < source_count; i++)
        printf("--:|");
    printf("\n");
    for (size_t i = 0; i < TT_COUNT(trials); i++)
        print_row(&trials[i], sources, source_count, count);
    for (size_t i = 0; i < source_count; i++)
        tt_run_set_release(&sources[i].rounds.runs);
    free(sources);
}
