/* Runs a program, or attaches to one, and saves its profiles and traces in a directory. */
#ifndef TT_RECORD_RECORD_H
#define TT_RECORD_RECORD_H

#include "base/error.h"
#include "base/vector.h"

/* As trace-tool-record(1) describes them. Times are nanoseconds, and zero means not given. */
struct tt_record_options {
    tt_texts command;
    const char *attach, *page;
    const char *directory;
    const char *load, *ready;
    int64_t duration, warmup, interval;
    const char *load_directory; /* where the load runs, if not in the working directory */
    int64_t deadline;           /* on tt_now()'s clock */
    bool allocations, per_request, no_sources;
    size_t snapshots;

    bool workers;
    const char *categories;

    const char *browser;
    tt_texts steps; /* in order, each as two: "click" and a selector, or "eval" and a script */
    double throttle;

    /* Is given a sentence about the progress, or with `is_warning` about something that went wrong.
     */
    void (*say)(void *context, bool is_warning, const char *sentence);
    void *context;
};

struct tt_record_result {
    char directory[1024]; /* empty if nothing was kept */
    char failure[256];    /* a sentence on how the program or the load failed by itself; or empty */
};

/* Handles SIGINT, SIGTERM and SIGHUP while it runs, and leaves no child process behind. What was
 * recorded is kept even if this fails. */
bool tt_record(const struct tt_record_options *options, struct tt_record_result *result,
               struct tt_error *err);

#endif
