/* The filters by name. One list gives the command line its options, a budget's rules their keys,
 * and a baseline the text that identifies a view. To add a filter, add a member to struct
 * tt_filters and a row here. Baseline files store the names, so a released name cannot change. */
#ifndef TT_SELECT_FILTER_KEYS_H
#define TT_SELECT_FILTER_KEYS_H

#include "base/duration.h"
#include "select/selection.h"

/* The type of the member that a key sets. */
enum tt_filter_type {
    TT_FILTER_FLAG,       /* bool */
    TT_FILTER_TEXT,       /* const char * */
    TT_FILTER_TEXTS,      /* tt_texts; the key may repeat */
    TT_FILTER_DURATION,   /* int64_t, in nanoseconds */
    TT_FILTER_TIME_POINT, /* struct tt_time_point */
    TT_FILTER_CHOICE,     /* an enum: the index of the word in `argument`, which reads "a|b|c" */
    TT_FILTER_METRIC,     /* const char *, which only tt_filters_set_metric() may set */
};

/* In the order of enum tt_grouping and enum tt_metric. */
#define TT_GROUPING_NAMES "function|line|file|package|kind|category|thread|route"
#define TT_METRIC_NAMES "wall|cpu|samples"

/* A row is KEY(name, argument, type, member of struct tt_filters, help). There are three lists
 * because not every command takes all of them. */

#define TT_SELECT_KEYS(KEY)                                                                        \
    KEY("process", "P", TEXT, process, "keep only processes whose pid or name matches P")          \
    KEY("thread", "T", TEXT, thread, "keep only threads whose tid or name matches T")              \
    KEY("worker", "RE", TEXT, worker, "keep only the work of matching Workers")                    \
    KEY("route", "RE", TEXT, route,                                                                \
        "keep only the work of requests with a matching route, and of their calls")                \
    KEY("since", "TIME", TIME_POINT, since,                                                        \
        "start at TIME, either an offset such as 1.5s or a timestamp written as @NS")              \
    KEY("until", "TIME", TIME_POINT, until, "stop at TIME")                                        \
    KEY("during", "RE", TEXT, during, "keep only the time during matching slices or user timings") \
    KEY("category", "LIST", TEXT, category,                                                        \
        "keep only these categories, separated by commas; * is a wildcard")                        \
    KEY("name", "RE", TEXT, name, "keep only events and functions whose name matches")             \
    KEY("arg", "KEY=RE", TEXTS, args,                                                              \
        "keep only events whose argument KEY matches; may be repeated")                            \
    KEY("min-dur", "TIME", DURATION, min_dur, "keep only slices that last at least TIME")          \
    KEY("finished-only", NULL, FLAG, finished_only, "leave out slices that never ended")           \
    KEY("focus", "RE", TEXT, focus, "keep only stacks that have a matching frame")                 \
    KEY("ignore", "RE", TEXT, ignore, "drop stacks that have a matching frame")                    \
    KEY("hide", "RE", TEXT, hide, "hide matching frames, and give their time to their callers")    \
    KEY("show", "RE", TEXT, show, "hide every frame that does not match")                          \
    KEY("mine", NULL, FLAG, mine,                                                                  \
        "give the time of dependencies and the runtime to the nearest caller in your own code")    \
    KEY("route-pattern", "PATTERN", TEXTS, routes.patterns,                                        \
        "make one route of the paths that match, as in /posts/:slug; may be repeated")             \
    KEY("exact-routes", NULL, FLAG, routes.exact, "do not fold the ids in paths to :id")           \
    KEY("source", "both|slices|samples", CHOICE, source,                                           \
        "use slices, samples or both (default: both)")                                             \
    KEY("idle", NULL, FLAG, idle, "include (idle) samples and (unsampled) time")

#define TT_ROW_KEYS(KEY)                                                                    \
    KEY("by", TT_GROUPING_NAMES, CHOICE, by, "choose what to group by (default: function)") \
    KEY("metric", "NAME", METRIC, metric_name,                                              \
        "measure wall time, cpu time, samples, or a metric that the file defines")

#define TT_STACK_KEYS(KEY)                                                                    \
    KEY("async", NULL, FLAG, async, "include async tracks, which measure time spent waiting") \
    KEY("all-events", NULL, FLAG, all_events, "include the engine's internal slices")

struct tt_filter_key {
    const char *name;
    const char *argument; /* what help calls the value; NULL for a flag */
    enum tt_filter_type type;
    size_t offset; /* in struct tt_filters */
};

/* All three lists, ending with a row that has no name. */
extern const struct tt_filter_key tt_filter_keys[];

/* The word for a value of a TT_FILTER_CHOICE. */
struct tt_str tt_filter_choice(const struct tt_filter_key *key, int choice);

/* A name that is not in TT_METRIC_NAMES may be one that a file defines, so none is refused. */
void tt_filters_set_metric(struct tt_filters *filters, const char *name);

/* Reads a duration from the start of the trace, or "@" and a timestamp in nanoseconds. */
struct tt_mistake tt_parse_time_point(struct tt_str text, struct tt_time_point *point);

#endif
