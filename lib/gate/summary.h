/* What `diff` and `check` keep of their runs once the traces are freed: a few values for each
 * function, slice and route in each run. A baseline file stores a summary.
 *
 * Text is held as ids in `strings`. When memory runs out, the functions that add set
 * `out_of_memory` and give id 0 or NULL. A zeroed summary is empty. */
#ifndef TT_GATE_SUMMARY_H
#define TT_GATE_SUMMARY_H

#include "base/map.h"
#include "gate/benchmark.h"
#include "gate/views.h"

#define TT_UNKNOWN_ROUTE "(unknown)"

/* An entity is anything that has values in a run. */
enum tt_entity_kind {
    TT_ENTITY_TRACE,    /* one entity, with no name: the run as a whole */
    TT_ENTITY_FUNCTION, /* the rows of a ranking */
    TT_ENTITY_SLICE,    /* durations by name, on every track */
    TT_ENTITY_REQUEST,  /* latencies by path, or by the route that a span states */
    TT_ENTITY_CALLER,   /* the part of a function's time that came through one caller */
    /* A baseline file may lack the rest. */
    TT_ENTITY_PATH_CPU, /* only under --metric cpu: like a request, but with cpu_after */
    TT_ENTITY_ROUTE,    /* with all its methods and Workers */
    TT_ENTITY_METHOD,   /* the part of a route with one method and one Worker; either may be 0 */
    TT_ENTITY_WORKER_EVENT, /* an RPC, an alarm or the like; its script is its kind */
    TT_ENTITY_ANONYMOUS,    /* one of those that add up to a script's function "(anonymous)" */
    TT_ENTITY_ANONYMOUS_CALLER,
    TT_ENTITY_KINDS
};

enum tt_measure {
    TT_MEASURE_SELF,
    TT_MEASURE_TOTAL,
    TT_MEASURE_COUNT,
    TT_MEASURE_P50,
    TT_MEASURE_P95,
    TT_MEASURE_P99,
    TT_MEASURE_MAX,
    TT_MEASURE_LONG_TASKS,
    TT_MEASURE_GC,
    TT_MEASURE_GC_PAUSE,
    TT_MEASURES
};

/* The names that budgets, baselines and results use. */
const char *tt_entity_kind_name(enum tt_entity_kind kind);
const char *tt_measure_name(enum tt_measure measure);

bool tt_entity_kind_has(enum tt_entity_kind kind, enum tt_measure measure);
bool tt_measure_counts(enum tt_measure measure);

/* Whether the value is a part of the run's total, and so has a share. */
bool tt_has_share(enum tt_entity_kind kind, enum tt_measure measure);

struct tt_run {
    uint32_t name;
    uint32_t files;
    double throttling; /* how many times the CPU was slowed down; 1 if the trace does not say */
    bool is_empty;
    int64_t sample_interval; /* the usual one if its capped times were measured, and otherwise 0 */
    struct tt_benchmark benchmark;
};

/* What identifies an entity across runs. */
struct tt_entity_key {
    uint32_t view, kind;
    uint32_t name, script; /* see script_path.h */
    union {
        uint32_t caller; /* the caller's name */
        uint32_t method; /* of a request */
    };
    uint32_t line; /* only under --by line, and of an anonymous function */
    uint32_t worker;
    uint32_t column; /* only of an anonymous function */
};

/* What a run may not have under a view. */
enum {
    TT_LACKS_METRIC = 1 << 0,
    /* Only a run from a baseline file lacks these. */
    TT_LACKS_CPU_AFTER = 1 << 1,
    TT_LACKS_ROUTES = 1 << 2,
    TT_LACKS_ANONYMOUS = 1 << 3,
    TT_LACKS_WORKER_ROWS = 1 << 4, /* those of a Worker's turns and of its unsampled time */
};

/* Which of those a run must have to have entities of this kind. */
static inline unsigned tt_entity_kind_needs(enum tt_entity_kind kind)
{
    return kind == TT_ENTITY_PATH_CPU    ? TT_LACKS_CPU_AFTER
           : kind >= TT_ENTITY_ANONYMOUS ? TT_LACKS_ANONYMOUS
           : kind >= TT_ENTITY_ROUTE     ? TT_LACKS_ROUTES
                                         : 0;
}

static inline bool tt_entity_kind_is_request(enum tt_entity_kind kind)
{
    return kind == TT_ENTITY_REQUEST || (kind >= TT_ENTITY_PATH_CPU && kind < TT_ENTITY_ANONYMOUS);
}

static inline bool tt_entity_kind_is_caller(enum tt_entity_kind kind)
{
    return kind == TT_ENTITY_CALLER || kind == TT_ENTITY_ANONYMOUS_CALLER;
}

/* Whether it is a function, or the caller of one. */
static inline bool tt_entity_kind_is_of_function(enum tt_entity_kind kind)
{
    return tt_entity_kind_has(kind, TT_MEASURE_SELF);
}

static inline bool tt_entity_kind_has_capped(enum tt_entity_kind kind)
{
    return kind == TT_ENTITY_TRACE || tt_entity_kind_is_of_function(kind);
}

/* From the key of a function to that of one of its callers, and from either to the function's. */
struct tt_entity_key tt_caller_key(struct tt_entity_key function, uint32_t caller);
struct tt_entity_key tt_function_key(struct tt_entity_key key);

/* These are most of a summary's memory, so each kind of entity has room only for its own. */
struct tt_run_values {
    bool is_present;
    uint8_t lacks; /* only for the trace */
    /* By measure, up to the last that the kind has. TT_NONE for what the run did not record. */
    int64_t of[];
};

struct tt_entity {
    struct tt_entity_key key;
    uint32_t url, line; /* where it was last seen; no line if it stands for several functions */
    bool is_told_apart; /* set on a script's anonymous functions and on their sum, or on neither */
    uint32_t counterpart; /* the index, from 1, of the entity that took its base runs, or 0 */
    struct {
        void *items; /* see tt_entity_run() */
        uint32_t count, capacity;
    } runs; /* may be shorter than the list of runs */
};

/* `run` must be below the entity's count of runs. */
struct tt_run_values *tt_entity_run(const struct tt_entity *entity, size_t run);

/* Only of a function or the trace: by measure, the self and total time after tt_cap_samples(). */
int64_t *tt_entity_capped(const struct tt_entity *entity, size_t run);

/* Adds runs in which it is absent, until it has at least `count`. False when memory runs out. */
bool tt_entity_extend(struct tt_entity *entity, size_t count);

/* Makes room for that many runs, and no more. False when memory runs out. */
bool tt_entity_reserve(struct tt_entity *entity, size_t count);

/* Copies a run's values to an entity of the same kind, which has that run. `from` may lack its
 * own, and is then absent from it. */
void tt_entity_copy_run(struct tt_entity *to, size_t run, const struct tt_entity *from,
                        size_t from_run);

/* Adds the values of `more` run by run, to an entity that has at least as many runs. Returns
 * whether the result is exact. A percentile is not, and nor is a total if one of two functions
 * might have called the other. */
bool tt_entity_add(struct tt_entity *sum, const struct tt_entity *more);

/* Where anonymous functions are told apart, they are rows of functions in place of their sum. */
static inline enum tt_entity_kind tt_entity_row_kind(const struct tt_entity *entity)
{
    if (!entity->is_told_apart)
        return entity->key.kind;
    return entity->key.kind == TT_ENTITY_ANONYMOUS ? TT_ENTITY_FUNCTION : TT_ENTITY_ANONYMOUS;
}

struct tt_summary {
    TT_VECTOR(struct tt_run) runs;
    TT_VECTOR(struct tt_entity) entities;
    tt_ids units; /* by view; 0 if nothing was measured under it */
    struct tt_warnings warnings;
    struct tt_pool strings;
    struct tt_map indexes;          /* of entities, from 1 */
    struct tt_id_map moved_scripts; /* from a path in a merged run to the one that it has here */
    struct tt_map symbols;          /* see mangled.h */
    size_t expected_runs;           /* in all, so that a merge can make room for them at once */
    bool out_of_memory;
};

void tt_summary_release(struct tt_summary *summary);

uint32_t tt_summary_intern(struct tt_summary *summary, struct tt_str text);

static inline struct tt_str tt_summary_text(const struct tt_summary *summary, uint32_t string)
{
    return tt_pool_get(&summary->strings, string);
}

void tt_summary_set_unit(struct tt_summary *summary, uint32_t view, struct tt_str unit);

/* "count", or the unit of the view. */
const char *tt_summary_unit(const struct tt_summary *summary, uint32_t view,
                            enum tt_measure measure);

/* NULL if there is none. */
const struct tt_entity *tt_summary_find(const struct tt_summary *summary, struct tt_entity_key key);

/* Adds the entity if it is new. The pointer is valid until another is added. */
struct tt_entity *tt_summary_entity(struct tt_summary *summary, struct tt_entity_key key);

/* An entity's values in a run, for the caller to fill in. Marks it as present in that run. */
struct tt_run_values *tt_summary_values(struct tt_summary *summary, struct tt_entity *entity,
                                        size_t run);

/* Orders by name, and then by the rest of the key. */
int tt_entity_compare(const struct tt_summary *summary, const struct tt_entity *a,
                      const struct tt_entity *b);

/* Some of a summary's runs: one side of a comparison. */
struct tt_side {
    size_t first, count;
};

bool tt_entity_is_present(const struct tt_entity *entity, struct tt_side side);

/* In how many of the runs it is present. */
size_t tt_entity_count_runs(const struct tt_entity *entity, struct tt_side side);

/* What is absent from a run took no time and has a count of 0, but has no percentiles. */
int64_t tt_entity_value(const struct tt_entity *entity, size_t run, enum tt_measure measure);

/* The total of a view in a run, which is the denominator of shares. */
int64_t tt_summary_total(const struct tt_summary *summary, uint32_t view, size_t run);

/* What any of the runs lacks under a view. */
unsigned tt_summary_lacks(const struct tt_summary *summary, uint32_t view, struct tt_side runs);

/* Whether the base is a baseline file that would not have this row even if its runs had it. */
bool tt_base_cannot_have(const struct tt_summary *summary, struct tt_side base,
                         const struct tt_entity *entity);

/* Whether any run has capped times. */
bool tt_summary_has_capped_times(const struct tt_summary *summary);

/* Whether the runs were not all recorded at one CPU throttling. */
bool tt_summary_mixes_throttling(const struct tt_summary *summary);

/* Appends the runs of `from`, which was made with the same list of views, and so decides which
 * function of one run is which of another. Differing units are a usage error. */
bool tt_summary_merge(struct tt_summary *into, const struct tt_summary *from, struct tt_error *err);

#endif
