#include "gate/summary.h"

#include <limits.h>

#include "base/sort.h"
#include "runtime/sample_gaps.h"
#include "runtime/workerd/workerd.h"

#define HAS(measure) (1U << TT_MEASURE_##measure)
#define OF_FUNCTIONS (HAS(SELF) | HAS(TOTAL))
#define OF_DURATIONS (HAS(TOTAL) | HAS(COUNT) | HAS(P50) | HAS(P95) | HAS(P99) | HAS(MAX))

static const struct {
    const char *name;
    unsigned measures, shares;
} entity_kinds[TT_ENTITY_KINDS] = {
    [TT_ENTITY_TRACE] = {"trace", HAS(TOTAL) | HAS(LONG_TASKS) | HAS(GC) | HAS(GC_PAUSE), HAS(GC)},
    [TT_ENTITY_FUNCTION] = {"function", OF_FUNCTIONS, OF_FUNCTIONS},
    [TT_ENTITY_SLICE] = {"slice", OF_DURATIONS, 0},
    [TT_ENTITY_REQUEST] = {"request", OF_DURATIONS, 0},
    [TT_ENTITY_CALLER] = {"caller", OF_FUNCTIONS, OF_FUNCTIONS},
    [TT_ENTITY_PATH_CPU] = {"request_with_cpu_after", OF_DURATIONS, 0},
    [TT_ENTITY_ROUTE] = {"route", OF_DURATIONS, 0},
    [TT_ENTITY_METHOD] = {"route_by_method", OF_DURATIONS, 0},
    [TT_ENTITY_WORKER_EVENT] = {"worker_event", OF_DURATIONS, 0},
    [TT_ENTITY_ANONYMOUS] = {"anonymous_function", OF_FUNCTIONS, OF_FUNCTIONS},
    [TT_ENTITY_ANONYMOUS_CALLER] = {"anonymous_function_caller", OF_FUNCTIONS, OF_FUNCTIONS},
};

const char *tt_entity_kind_name(enum tt_entity_kind kind)
{
    return entity_kinds[kind].name;
}

const char *tt_measure_name(enum tt_measure measure)
{
    static const char *const names[TT_MEASURES] = {
        "self", "total", "count", "p50", "p95", "p99", "max", "long_tasks", "gc", "gc_pause"};
    return names[measure];
}

bool tt_entity_kind_has(enum tt_entity_kind kind, enum tt_measure measure)
{
    return entity_kinds[kind].measures >> measure & 1;
}

bool tt_measure_counts(enum tt_measure measure)
{
    return measure == TT_MEASURE_COUNT || measure == TT_MEASURE_LONG_TASKS;
}

bool tt_has_share(enum tt_entity_kind kind, enum tt_measure measure)
{
    return entity_kinds[kind].shares >> measure & 1;
}

void tt_summary_release(struct tt_summary *summary)
{
    for (size_t i = 0; i < summary->entities.count; i++)
        free(summary->entities.items[i].runs.items);
    free(summary->entities.items);
    free(summary->runs.items);
    free(summary->units.items);
    tt_pool_release(&summary->strings);
    tt_map_release(&summary->indexes);
    tt_id_map_release(&summary->moved_scripts);
    tt_map_release(&summary->symbols);
}

uint32_t tt_summary_intern(struct tt_summary *summary, struct tt_str text)
{
    uint32_t id = 0;
    if (tt_pool_intern(&summary->strings, text, &id))
        return id;
    summary->out_of_memory = true;
    return 0;
}

void tt_summary_set_unit(struct tt_summary *summary, uint32_t view, struct tt_str unit)
{
    if (TT_EXTEND(&summary->units, (size_t)view + 1))
        summary->units.items[view] = tt_summary_intern(summary, unit);
    else
        summary->out_of_memory = true;
}

const char *tt_summary_unit(const struct tt_summary *summary, uint32_t view,
                            enum tt_measure measure)
{
    if (tt_measure_counts(measure))
        return "count";
    return tt_summary_text(summary, view < summary->units.count ? summary->units.items[view] : 0)
        .ptr;
}

struct tt_entity_key tt_caller_key(struct tt_entity_key function, uint32_t caller)
{
    function.kind =
        function.kind == TT_ENTITY_ANONYMOUS ? TT_ENTITY_ANONYMOUS_CALLER : TT_ENTITY_CALLER;
    function.caller = caller;
    return function;
}

struct tt_entity_key tt_function_key(struct tt_entity_key key)
{
    key.kind = key.kind >= TT_ENTITY_ANONYMOUS ? TT_ENTITY_ANONYMOUS : TT_ENTITY_FUNCTION;
    key.caller = 0;
    return key;
}

/* Nothing has both a Worker and a column. */
static struct tt_key key_of(struct tt_entity_key key)
{
    return (struct tt_key){
        ((uint64_t)key.view * TT_ENTITY_KINDS + key.kind) << 32 | key.worker | key.column,
        (uint64_t)key.name << 32 | key.script, (uint64_t)key.caller << 32 | key.line};
}

const struct tt_entity *tt_summary_find(const struct tt_summary *summary, struct tt_entity_key key)
{
    uint32_t index = tt_map_get(&summary->indexes, key_of(key));
    return index ? &summary->entities.items[index - 1] : NULL;
}

struct tt_entity *tt_summary_entity(struct tt_summary *summary, struct tt_entity_key key)
{
    uint32_t index = tt_map_get(&summary->indexes, key_of(key));
    if (index)
        return &summary->entities.items[index - 1];
    if (TT_PUSH(&summary->entities, (struct tt_entity){key}) &&
        tt_map_put(&summary->indexes, key_of(key), (uint32_t)summary->entities.count))
        return &TT_LAST(&summary->entities);
    summary->out_of_memory = true;
    return NULL;
}

enum { CAPPED_MEASURES = TT_MEASURE_TOTAL + 1 };

/* How many measures there are, up to the last that the entity has. */
static size_t count_measures(const struct tt_entity *entity)
{
    return sizeof(unsigned) * CHAR_BIT -
           (size_t)__builtin_clz(entity_kinds[entity->key.kind].measures);
}

/* The capped times follow the measures. */
static size_t size_of_run(const struct tt_entity *entity)
{
    size_t capped = tt_entity_kind_has_capped(entity->key.kind) ? CAPPED_MEASURES : 0;
    return sizeof(struct tt_run_values) + (count_measures(entity) + capped) * sizeof(int64_t);
}

struct tt_run_values *tt_entity_run(const struct tt_entity *entity, size_t run)
{
    return (void *)((char *)entity->runs.items + run * size_of_run(entity));
}

int64_t *tt_entity_capped(const struct tt_entity *entity, size_t run)
{
    return tt_entity_run(entity, run)->of + count_measures(entity);
}

bool tt_entity_reserve(struct tt_entity *entity, size_t count)
{
    if (count <= entity->runs.capacity)
        return true;
    void *items =
        count <= UINT32_MAX ? tt_reallocate(entity->runs.items, count, size_of_run(entity)) : NULL;
    if (!items)
        return false;
    entity->runs.items = items;
    entity->runs.capacity = (uint32_t)count;
    return true;
}

bool tt_entity_extend(struct tt_entity *entity, size_t count)
{
    size_t had = entity->runs.count;
    if (count <= had)
        return true;
    if (count > entity->runs.capacity && !tt_entity_reserve(entity, TT_MAX(count, 2 * had)))
        return false;
    memset(tt_entity_run(entity, had), 0, (count - had) * size_of_run(entity));
    entity->runs.count = (uint32_t)count;
    return true;
}

void tt_entity_copy_run(struct tt_entity *to, size_t run, const struct tt_entity *from,
                        size_t from_run)
{
    if (from_run < from->runs.count)
        memcpy(tt_entity_run(to, run), tt_entity_run(from, from_run), size_of_run(to));
    else
        memset(tt_entity_run(to, run), 0, size_of_run(to));
}

struct tt_run_values *tt_summary_values(struct tt_summary *summary, struct tt_entity *entity,
                                        size_t run)
{
    if (!entity || !tt_entity_extend(entity, run + 1)) {
        summary->out_of_memory = true;
        return NULL;
    }
    struct tt_run_values *values = tt_entity_run(entity, run);
    values->is_present = true;
    return values;
}

bool tt_entity_add(struct tt_entity *sum, const struct tt_entity *more)
{
    bool is_exact = true;
    for (size_t run = 0; run < more->runs.count; run++) {
        struct tt_run_values *to = tt_entity_run(sum, run), *from = tt_entity_run(more, run);
        if (!from->is_present)
            continue;
        if (!to->is_present) {
            tt_entity_copy_run(sum, run, more, run);
            continue;
        }
        for (size_t measure = 0; measure < count_measures(sum); measure++) {
            int64_t *value = &to->of[measure], other = from->of[measure];
            *value = measure <= TT_MEASURE_COUNT ? tt_add(*value, other) : TT_MAX(*value, other);
        }
        is_exact &= to->of[TT_MEASURE_TOTAL] == to->of[TT_MEASURE_SELF];
    }
    return is_exact;
}

int tt_entity_compare(const struct tt_summary *summary, const struct tt_entity *a,
                      const struct tt_entity *b)
{
    const uint32_t texts[][2] = {{a->key.name, b->key.name},
                                 {a->key.script, b->key.script},
                                 {a->key.caller, b->key.caller},
                                 {a->key.worker, b->key.worker}};
    for (size_t i = 0; i < TT_COUNT(texts); i++)
        if (texts[i][0] != texts[i][1])
            return tt_str_compare(tt_summary_text(summary, texts[i][0]),
                                  tt_summary_text(summary, texts[i][1]));
    int order = TT_COMPARE(a->key.line, b->key.line);
    return order ? order : TT_COMPARE(a->key.column, b->key.column);
}

bool tt_entity_is_present(const struct tt_entity *entity, struct tt_side side)
{
    for (size_t run = side.first; run < TT_MIN(side.first + side.count, entity->runs.count); run++)
        if (tt_entity_run(entity, run)->is_present)
            return true;
    return false;
}

size_t tt_entity_count_runs(const struct tt_entity *entity, struct tt_side side)
{
    size_t count = 0;
    for (size_t run = side.first; run < TT_MIN(side.first + side.count, entity->runs.count); run++)
        count += tt_entity_run(entity, run)->is_present;
    return count;
}

int64_t tt_entity_value(const struct tt_entity *entity, size_t run, enum tt_measure measure)
{
    if (tt_entity_is_present(entity, (struct tt_side){run, 1}))
        return measure < count_measures(entity) ? tt_entity_run(entity, run)->of[measure] : 0;
    return measure <= TT_MEASURE_COUNT ? 0 : TT_NONE;
}

int64_t tt_summary_total(const struct tt_summary *summary, uint32_t view, size_t run)
{
    const struct tt_entity *trace =
        tt_summary_find(summary, (struct tt_entity_key){view, TT_ENTITY_TRACE});
    return trace ? tt_entity_value(trace, run, TT_MEASURE_TOTAL) : 0;
}

unsigned tt_summary_lacks(const struct tt_summary *summary, uint32_t view, struct tt_side runs)
{
    const struct tt_entity *trace =
        tt_summary_find(summary, (struct tt_entity_key){view, TT_ENTITY_TRACE});
    size_t end = trace ? TT_MIN(runs.first + runs.count, trace->runs.count) : 0;
    unsigned lacks = 0;
    for (size_t run = runs.first; run < end; run++)
        lacks |= tt_entity_run(trace, run)->lacks;
    return lacks;
}

bool tt_base_cannot_have(const struct tt_summary *summary, struct tt_side base,
                         const struct tt_entity *entity)
{
    struct tt_str name = tt_summary_text(summary, entity->key.name);
    return (tt_str_starts_with(name, TT_WORKERD_TURN_PREFIX) || tt_str_is(name, TT_WORKERD_TURNS) ||
            tt_str_is(name, TT_UNSAMPLED)) &&
           !tt_entity_is_present(entity, base) &&
           tt_summary_lacks(summary, entity->key.view, base) & TT_LACKS_WORKER_ROWS;
}

bool tt_summary_has_capped_times(const struct tt_summary *summary)
{
    for (size_t i = 0; i < summary->runs.count; i++)
        if (summary->runs.items[i].sample_interval)
            return true;
    return false;
}

bool tt_summary_mixes_throttling(const struct tt_summary *summary)
{
    for (size_t i = 1; i < summary->runs.count; i++)
        if (summary->runs.items[i].throttling != summary->runs.items[0].throttling)
            return true;
    return false;
}
