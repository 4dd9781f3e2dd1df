/* Runs programs, and measures them from outside. */
#ifndef CLI_DEV_BENCH_PROCESS_COST_H
#define CLI_DEV_BENCH_PROCESS_COST_H

#include <stdbool.h>
#include <stddef.h>

struct bench {
    const char *self, *tool;
    const char *directory; /* for the files that are made, and removed afterwards */
    size_t runs;
};

enum { MAX_RUNS = 99 };

struct job {
    const char *words[8]; /* a program on the PATH, and its arguments */
    const char *piped;    /* a file to feed it through a pipe, or NULL */
    bool counts_output;   /* in a run of its own, which is not timed */
    int status;           /* the exit status that it should have */

    bool failed; /* or is not installed, or ran for more than a minute */
    double seconds, cpu_seconds, peak_mb, output_mb;
    double each_run[MAX_RUNS], cpu_of_each_run[MAX_RUNS];
};

/* Runs the jobs in turn, `runs` times over, so that a busy spell on the machine slows them alike.
 * Gives each its median wall and CPU time, and its highest peak of resident memory. Output is
 * dropped. */
void measure(struct job *jobs, size_t count, size_t runs);

struct path {
    char text[4096];
};

/* Makes the file `name` from the output of `words`, which end with NULL, or ends the program. */
struct path make_file(const struct bench *bench, const char *name, const char *const *words);
struct path make_trace(const struct bench *bench, const char *kind, const char *scale);

/* In units of 10^6 bytes, as all sizes here. */
double file_mb(const char *path);

/* Each prints tables in Markdown. With no `names`, they use the generator's kinds. */
void report_speed(const struct bench *bench, char **names, size_t count);
void report_scale(const struct bench *bench, char **names, size_t count);
void report_overhead(const struct bench *bench);

/* Parts of report_scale(). */
void report_many_files(const struct bench *bench);
void report_large_diff(const struct bench *bench);
void report_exports(const struct bench *bench);

#endif
