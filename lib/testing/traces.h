/* Loading traces in tests, and turning them into short text to compare. */
#ifndef TT_TESTING_TRACES_H
#define TT_TESTING_TRACES_H

#include "analyze/call_tree.h"
#include "load/load.h"
#include "testing/testing.h"

/* Reads everything that a command can need. NULL after filling `err`. */
struct tt_trace *tt_test_try_load(const char *const *paths, size_t count, bool as_recorded,
                                  struct tt_error *err);

/* Each must succeed. The caller frees the trace. */
struct tt_trace *tt_test_load_with(const char *path, struct tt_load_options options);
struct tt_trace *tt_test_load_path(const char *path);
struct tt_trace *tt_test_load(struct tt_str bytes);

/* The message of the error that loading gives, after "byte N: ". */
const char *tt_test_load_error(struct tt_str bytes);

/* Each event as "NAME TS+DUR" ("+?" if unfinished), "NAME TS" or "NAME TS=VALUE", after a dot for
 * each level of depth. Events are joined by ", " and tracks by " | ". */
const char *tt_test_events(const struct tt_trace *trace);

/* The names and counts of the warnings, such as "cut-short:1 overlaps:2". Notes are left out, and
 * so is the advice that every small profile earns. */
const char *tt_test_warnings(const struct tt_trace *trace);

/* The unit, and each sample as its stack and weight, such as "bytes: main;read=3 main=1". */
const char *tt_test_samples(const struct tt_trace *trace);

/* Loads `bytes`, and checks its events and warnings. */
#define tt_assert_reads(bytes, events, warnings)              \
    do {                                                      \
        struct tt_trace *trace_ = tt_test_load(bytes);        \
        ck_assert_str_eq(tt_test_events(trace_), events);     \
        ck_assert_str_eq(tt_test_warnings(trace_), warnings); \
        tt_trace_free(trace_);                                \
    } while (0)

/* Each node as "NAME SELF/TOTAL", after a dot for each level, siblings by name, joined by ", ".
 * Time is in microseconds. */
const char *tt_test_tree_text(const struct tt_trace *trace, const struct tt_tree *tree);

/* The same for the call tree of a trace under `filters`. */
const char *tt_test_call_tree(struct tt_trace *trace, struct tt_filters filters);

/* What every reader must survive: a small valid file cut at each byte, with each byte changed, and
 * with each allocation failing. */
void tt_test_corrupt_input(struct tt_str bytes);

#endif
