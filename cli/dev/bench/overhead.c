/* What `record` costs a Node program, beside Node's own profiler. */
#include <stdio.h>

#include "base/vector.h"
#include "dev/bench/process_cost.h"

/* A shell runs each, with the tool as $0 and a directory to write to as $1. */
static const char *const launchers[] = {
    "node --cpu-prof --cpu-prof-dir=\"$1\"",
    "node",
    "\"$0\" record -o \"$1\" -- node",
    "\"$0\" record -o \"$1\" --per-request -- node",
    "\"$0\" record -o \"$1\" --allocations -- node",
};

static void report_workload(const struct bench *bench, const char *kind)
{
    struct path directory, commands[TT_COUNT(launchers)];
    struct job jobs[TT_COUNT(launchers)];
    snprintf(directory.text, sizeof directory.text, "%s/bench-recording", bench->directory);
    for (size_t i = 0; i < TT_COUNT(jobs); i++) {
        snprintf(commands[i].text, sizeof commands[i].text,
                 "%s cli/dev/bench/node_workload.js %s && rm -rf \"$1\"", launchers[i], kind);
        jobs[i] = (struct job){{"sh", "-c", commands[i].text, bench->tool, directory.text}};
    }
    fprintf(stderr, "Recording the %s workload\n", kind);
    measure(jobs, TT_COUNT(jobs), bench->runs);
    printf("| %s | %.0f ms |", kind, jobs[0].seconds * 1e3);
    for (const struct job *job = jobs + 1; job < jobs + TT_COUNT(jobs); job++)
        printf(job->failed || jobs[0].failed ? " - |" : " %.2f |", job->seconds / jobs[0].seconds);
    printf("\n");
}

void report_overhead(const struct bench *bench)
{
    printf("Recording a Node program, as multiples of the time with `node --cpu-prof`:\n\n"
           "| Workload | --cpu-prof | Not recorded | record | --per-request | --allocations |\n"
           "|---|--:|--:|--:|--:|--:|\n");
    report_workload(bench, "batch");
    report_workload(bench, "server");
}
