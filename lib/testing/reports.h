/* For tests of requests, reports and symbols. */
#ifndef TT_TESTING_REPORTS_H
#define TT_TESTING_REPORTS_H

#include "testing/traces.h"

/* A .cpuprofile from stacks such as "main;parse@app.js@3@10 25|(idle) 5". A frame is NAME, then
 * optionally @URL, @LINE and @COLUMN, from 1. The number is how many samples of 1 ms it gets, and
 * "3x20" is three of 20 ms. */
struct tt_str tt_test_profile(const char *stacks);

/* Loads a file as `report` does, with one path of symbols or NULL. NULL after filling `err`. */
struct tt_trace *tt_test_try_load_for_report(const char *path, const char *symbols,
                                             struct tt_error *err);

/* A trace with its selection. It must not move while it is open. */
struct tt_test_view {
    struct tt_trace *trace;
    struct tt_filters filters;
    struct tt_error err;
    struct tt_selection selection;
};

/* Set `filters` first, and zero the rest. */
void tt_test_open(struct tt_test_view *view, struct tt_str bytes);
void tt_test_close(struct tt_test_view *view);

/* Trace Event JSON on thread 1 of process 1, with times in milliseconds. */
#define TT_TEST_EVENT(phase, categories, name, ms, more)                                   \
    "{'ph':'" phase "','cat':'" categories "','name':'" name "','pid':1,'tid':1,'ts':" #ms \
    "e3" more "},"
#define TT_TEST_SLICE(categories, name, ms, dur, more) \
    TT_TEST_EVENT("X", categories, name, ms, ",'dur':" #dur "e3" more)
#define TT_TEST_THREAD(tid, name) \
    "{'ph':'M','name':'thread_name','pid':1,'tid':" #tid ",'args':{'name':'" name "'}},"
#define TT_TEST_EVENTS(events) tt_test_json("[" events "]")

#endif
