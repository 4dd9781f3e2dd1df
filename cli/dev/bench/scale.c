/* `make bench-scale`: how time and memory grow when a trace has ten times as much of something. */
#include <stdio.h>
#include <unistd.h>

#include "dev/bench/generator.h"
#include "dev/bench/process_cost.h"

static const char *const commands[] = {"top",   "tree",   "flamegraph", "chart",
                                       "stats", "report", "txt",        "info"};
enum { COMMANDS = TT_COUNT(commands) };

static void print_growth(bool failed, double small, double large, const char *unit)
{
    if (failed)
        printf(" - |");
    else
        printf(" %.0f %s x%.1f |", small, unit, large / small);
}

static void report_kind(const struct bench *bench, const struct kind *kind)
{
    /* The two sizes take turns, so that a busy spell does not change their ratio. */
    struct path small = make_trace(bench, kind->name, "1");
    struct path large = make_file(
        bench, "large", (const char *[]){bench->self, "generate", kind->name, "10", NULL});
    struct job jobs[COMMANDS][2];
    for (size_t i = 0; i < COMMANDS; i++) {
        jobs[i][0] = (struct job){{bench->tool, commands[i], small.text}};
        jobs[i][1] = (struct job){{bench->tool, commands[i], large.text}};
        measure(jobs[i], 2, bench->runs);
    }
    printf("| %s |", kind->name);
    print_growth(false, file_mb(small.text), file_mb(large.text), "MB");
    for (size_t i = 0; i < COMMANDS; i++)
        print_growth(jobs[i][0].failed || jobs[i][1].failed, jobs[i][0].cpu_seconds * 1e3,
                     jobs[i][1].cpu_seconds * 1e3, "ms");
    printf("\n| | |");
    for (size_t i = 0; i < COMMANDS; i++)
        print_growth(jobs[i][0].failed || jobs[i][1].failed, jobs[i][0].peak_mb, jobs[i][1].peak_mb,
                     "MB");
    printf("\n");
    fflush(stdout);
    unlink(small.text);
    unlink(large.text);
}

static void report_file_and_pipe(const struct bench *bench, const char *scale)
{
    struct path trace = make_trace(bench, "chrome-json", scale);
    struct job jobs[] = {{{bench->tool, "top", trace.text}},
                         {{bench->tool, "top", "-"}, .piped = trace.text}};
    measure(jobs, TT_COUNT(jobs), bench->runs);
    printf("| %.0f MB |", file_mb(trace.text));
    for (const struct job *job = jobs; job < jobs + TT_COUNT(jobs); job++)
        if (job->failed)
            printf(" - |");
        else
            printf(" %.0f ms, %.0f MB |", job->seconds * 1e3, job->peak_mb);
    printf("\n");
    unlink(trace.text);
}

static void report_past_4_gib(const struct bench *bench)
{
    printf("\n`top` on chrome-json, up to a size past 4 GiB:\n\n");
    printf("| Size | From a file | From a pipe |\n|--:|--:|--:|\n");
    report_file_and_pipe(bench, "1");
    report_file_and_pipe(bench, "14");
}

/* Each has a table of its own, and is asked for by name as a kind is. */
static const struct other_case {
    const char *name;
    void (*report)(const struct bench *bench);
} other_cases[] = {{"many-files", report_many_files},
                   {"large-diff", report_large_diff},
                   {"exports", report_exports},
                   {"past-4-gib", report_past_4_gib}};

static const struct other_case *other_case_named(const char *name)
{
    for (size_t i = 0; i < TT_COUNT(other_cases); i++)
        if (strcmp(other_cases[i].name, name) == 0)
            return &other_cases[i];
    return NULL;
}

static void print_heading(void)
{
    printf("CPU time and memory at scale 1, and the factor by which each grows at scale 10:\n\n");
    printf("| Kind | Size |");
    for (size_t i = 0; i < COMMANDS; i++)
        printf(" %s |", commands[i]);
    printf("\n|---|--:|");
    for (size_t i = 0; i < COMMANDS; i++)
        printf("--:|");
    printf("\n");
}

void report_scale(const struct bench *bench, char **names, size_t count)
{
    if (!count) {
        print_heading();
        for (const struct kind *kind = kinds; kind->name; kind++)
            report_kind(bench, kind);
        for (size_t i = 0; i < TT_COUNT(other_cases); i++)
            other_cases[i].report(bench);
    }
    for (size_t i = 0; i < count; i++) {
        const struct other_case *other = other_case_named(names[i]);
        if (!other && (!i || other_case_named(names[i - 1])))
            print_heading();
        if (other)
            other->report(bench);
        else
            report_kind(bench, kind_named(names[i]));
    }
}
