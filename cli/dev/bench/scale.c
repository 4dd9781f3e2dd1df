/* `make bench-scale`: how time and memory grow when a trace has ten times as much of something. */
#include <stdio.h>
#include <unistd.h>

#include "dev/bench/generator.h"
#include "dev/bench/process_cost.h"

static const char *const commands[] = {"top",   "tree",   "flamegraph", "chart",
                                       "stats", "report", "txt",        "info"};
enum { COMMANDS = TT_COUNT(commands) };

/* Gives the size of the trace. */
static double measure_commands(const struct bench *bench, const char *kind, const char *scale,
                               struct job *jobs)
{
    struct path trace = make_trace(bench, kind, scale);
    for (size_t i = 0; i < COMMANDS; i++)
        jobs[i] = (struct job){{bench->tool, commands[i], trace.text}};
    measure(jobs, COMMANDS, bench->runs);
    double mb = file_mb(trace.text);
    unlink(trace.text);
    return mb;
}

static void print_growth(bool failed, double small, double large, const char *unit)
{
    if (failed)
        printf(" - |");
    else
        printf(" %.0f %s x%.1f |", small, unit, large / small);
}

static void report_kind(const struct bench *bench, const struct kind *kind)
{
    struct job small[COMMANDS], large[COMMANDS];
    double small_mb = measure_commands(bench, kind->name, "1", small);
    double large_mb = measure_commands(bench, kind->name, "10", large);
    printf("| %s |", kind->name);
    print_growth(false, small_mb, large_mb, "MB");
    for (size_t i = 0; i < COMMANDS; i++)
        print_growth(small[i].failed || large[i].failed, small[i].seconds * 1e3,
                     large[i].seconds * 1e3, "ms");
    printf("\n| | |");
    for (size_t i = 0; i < COMMANDS; i++)
        print_growth(small[i].failed || large[i].failed, small[i].peak_mb, large[i].peak_mb, "MB");
    printf("\n");
    fflush(stdout);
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

void report_scale(const struct bench *bench, char **names, size_t count)
{
    printf("Time and memory at scale 1, and the factor by which each grows at scale 10:\n\n");
    printf("| Kind | Size |");
    for (size_t i = 0; i < COMMANDS; i++)
        printf(" %s |", commands[i]);
    printf("\n|---|--:|");
    for (size_t i = 0; i < COMMANDS; i++)
        printf("--:|");
    printf("\n");
    for (size_t i = 0; i < count; i++)
        report_kind(bench, kind_named(names[i]));
    if (count)
        return;
    for (const struct kind *kind = kinds; kind->name; kind++)
        report_kind(bench, kind);
    printf("\n`top` on chrome-json, up to a size past 4 GiB:\n\n");
    printf("| Size | From a file | From a pipe |\n|--:|--:|--:|\n");
    report_file_and_pipe(bench, "1");
    report_file_and_pipe(bench, "14");
}
