/* What `record` costs a Node program, beside Node's own profiler. */
#include <stdio.h>

#include "base/vector.h"
#include "dev/bench/process_cost.h"

#define WORKLOAD "cli/dev/bench/node_workload.js"

/* Each gets the tool as $0, a directory to write to as $1, and the kind of workload as $2. */
#define JOB(command)                                                                               \
    {                                                                                              \
        {                                                                                          \
            "sh", "-c", command " " WORKLOAD " $2 && rm -rf \"$1\"", bench->tool, path.text, *kind \
        }                                                                                          \
    }

void report_overhead(const struct bench *bench)
{
    static const char *const kinds[] = {"batch", "server", NULL};
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/bench-recording", bench->directory);
    printf("Recording a Node program, as multiples of the time with `node --cpu-prof`:\n\n"
           "| Workload | --cpu-prof | Not recorded | record | --per-request | --allocations |\n"
           "|---|--:|--:|--:|--:|--:|\n");
    for (const char *const *kind = kinds; *kind; kind++) {
        struct job jobs[] = {JOB("node --cpu-prof --cpu-prof-dir=\"$1\""), JOB("node"),
                             JOB("\"$0\" record -o \"$1\" -- node"),
                             JOB("\"$0\" record -o \"$1\" --per-request -- node"),
                             JOB("\"$0\" record -o \"$1\" --allocations -- node")};
        fprintf(stderr, "Recording the %s workload\n", *kind);
        measure(jobs, TT_COUNT(jobs), bench->runs);
        printf("| %s | %.0f ms |", *kind, jobs[0].seconds * 1e3);
        for (const struct job *job = jobs + 1; job < jobs + TT_COUNT(jobs); job++)
            printf(job->failed || jobs[0].failed ? " - |" : " %.2f |",
                   job->seconds / jobs[0].seconds);
        printf("\n");
    }
}
