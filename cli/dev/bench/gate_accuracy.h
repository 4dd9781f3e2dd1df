/* How often `diff` and `check` raise a false alarm, and how often they find a slowdown. */
#ifndef CLI_DEV_BENCH_GATE_ACCURACY_H
#define CLI_DEV_BENCH_GATE_ACCURACY_H

#include <stddef.h>

/* Prints a table in Markdown, with a column for each simulated machine and for each of
 * `recordings`, which are given as DIRECTORY:FUNCTION. Each figure comes from `count` trials. */
void report_gate_accuracy(size_t count, char **recordings, size_t recording_count);

#endif
