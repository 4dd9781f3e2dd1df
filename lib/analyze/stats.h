/* How long slices took, or what values counters had: exact percentiles, by nearest rank. */
#ifndef TT_ANALYZE_STATS_H
#define TT_ANALYZE_STATS_H

#include "select/selection.h"

/* A slice's nanoseconds, or a counter's value. */
union tt_amount {
    int64_t ns;
    double value;
};

struct tt_series {
    uint32_t label;     /* see label.h */
    uint32_t split;     /* the text of the argument it is split by */
    bool has_split;     /* false for the events that lack that argument */
    int64_t unfinished; /* slices that never ended, which count in nothing else */
    union tt_amount total;
    TT_VECTOR(union tt_amount) amounts; /* smallest first */
};

enum tt_stats_order {
    TT_STATS_BY_TOTAL,
    TT_STATS_BY_COUNT,
    TT_STATS_BY_P50,
    TT_STATS_BY_P95,
    TT_STATS_BY_P99,
    TT_STATS_BY_MAX
};

struct tt_stats_request {
    bool counters;     /* which are also measured if no slice is selected */
    const char *split; /* an argument's key, or NULL */
    enum tt_stats_order order;
    size_t limit; /* how many series need to be in order; 0 for all */
};

struct tt_stats {
    bool of_counters;
    TT_VECTOR(struct tt_series) series; /* largest first */
};

/* Release `stats` even if this fails. */
bool tt_stats_measure(const struct tt_selection *selection, struct tt_stats_request request,
                      struct tt_stats *stats);
void tt_stats_release(struct tt_stats *stats);

/* The smallest amount that `percent` of a series, which must have some, do not pass. */
union tt_amount tt_series_percentile(const struct tt_series *series, size_t percent);

/* Counts the amounts into `count` bins from the least to the greatest: of equal ratio for
 * durations, whose tails are long, and of equal width for counters. */
void tt_series_histogram(const struct tt_series *series, bool of_counters, size_t *bins,
                         size_t count);

#endif
