/* What a reviewer asks about a benchmark: what ran where, and its headline figures. Nothing here is
 * tested for noise, and what a run does not state is left out. */
#ifndef TT_GATE_BENCHMARK_H
#define TT_GATE_BENCHMARK_H

#include "gate/views.h"
#include "load/recording.h"
#include "runtime/request.h"

struct tt_summary;

enum tt_fact {
    TT_FACT_WORKLOAD,
    TT_FACT_RUNTIME,
    TT_FACT_MACHINE,
    TT_FACT_COMMIT,
    TT_FACT_ROOT,      /* the directory of the git checkout */
    TT_FACT_SELECTION, /* the options of the view that the requests were measured under */
    TT_FACTS
};

enum tt_figure {
    /* These are of the HTTP requests that came from outside the program. */
    TT_FIGURE_REQUESTS, /* that ended */
    TT_FIGURE_P50,
    TT_FIGURE_P95,
    TT_FIGURE_P99,
    TT_FIGURE_THROUGHPUT, /* per second, from the first start to the last end */
    TT_FIGURE_ERRORS,     /* that failed, or have a status of 500 or more */
    TT_FIGURE_CLIENT_ERRORS,
    TT_FIGURE_UNFINISHED,

    TT_FIGURE_GC,
    TT_FIGURE_GC_PAUSE,
    TT_FIGURE_PEAK_MEMORY,
    TT_FIGURES
};

/* The names that baselines and results use. */
const char *tt_fact_name(enum tt_fact fact);
const char *tt_figure_name(enum tt_figure figure);

/* Of one run. Zeroed, it states nothing. */
struct tt_benchmark {
    uint32_t facts[TT_FACTS]; /* strings of the summary */
    bool has[TT_FIGURES];
    double figures[TT_FIGURES];
};

static inline void tt_benchmark_set(struct tt_benchmark *benchmark, enum tt_figure figure,
                                    double value)
{
    benchmark->has[figure] = true;
    benchmark->figures[figure] = value;
}

/* The view that the figures are about: the one with the fewest filters. */
uint32_t tt_benchmark_view(const tt_views *views);

/* Takes the result of tt_list_requests(). False when memory runs out. */
bool tt_benchmark_add_requests(struct tt_benchmark *benchmark, const tt_requests *requests);

/* Adds what the manifest says to the summary's last run. False when memory runs out. */
bool tt_benchmark_add_recording(struct tt_summary *summary, const struct tt_recording *recording);

/* NAN if the run does not state the figure under tt_benchmark_view(). */
double tt_benchmark_figure(const struct tt_summary *summary, const tt_views *views, size_t run,
                           enum tt_figure figure);

#endif
