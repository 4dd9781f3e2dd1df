#include "export/nested_events.h"

#include "base/map.h"

enum { AMONG_PROCESSES = -1 };

struct registry {
    struct tt_map used;
    int64_t last_made;
    bool ok;
};

/* A tid need only differ from the others of its process, which is its `scope`. */
static bool reserve(struct registry *registry, int64_t scope, int64_t id)
{
    struct tt_key key = {(uint64_t)scope, (uint64_t)id};
    if (id < INT32_MIN || id > INT32_MAX || tt_map_get(&registry->used, key))
        return false;
    registry->ok &= tt_map_put(&registry->used, key, 1);
    return true;
}

static int64_t make_id(struct registry *registry, int64_t scope)
{
    do
        registry->last_made++;
    while (!reserve(registry, scope, registry->last_made));
    return registry->last_made;
}

static int64_t keep_id(struct tt_export_ids *ids, struct registry *registry, int64_t scope,
                       int64_t recorded)
{
    if (reserve(registry, scope, recorded))
        return recorded;
    ids->changed += recorded != TT_NONE;
    return TT_NONE;
}

bool tt_export_ids_init(struct tt_export_ids *ids, const struct tt_trace *trace)
{
    *ids = (struct tt_export_ids){0};
    if (!TT_EXTEND(&ids->pids, trace->processes.count) ||
        !TT_EXTEND(&ids->tids, trace->threads.count))
        return false;
    int64_t *pids = ids->pids.items, *tids = ids->tids.items;
    const struct tt_thread *threads = trace->threads.items;
    struct registry registry = {.ok = true};
    for (size_t id = 0; id < ids->pids.count; id++)
        pids[id] = keep_id(ids, &registry, AMONG_PROCESSES, trace->processes.items[id].pid);
    for (size_t id = 0; id < ids->tids.count; id++)
        tids[id] = keep_id(ids, &registry, threads[id].process, threads[id].tid);
    for (size_t id = 0; id < ids->pids.count; id++)
        if (pids[id] == TT_NONE)
            pids[id] = make_id(&registry, AMONG_PROCESSES);
    for (size_t id = 0; id < ids->tids.count; id++)
        if (tids[id] == TT_NONE)
            tids[id] = make_id(&registry, threads[id].process);
    tt_map_release(&registry.used);
    return registry.ok;
}

void tt_export_ids_release(struct tt_export_ids *ids)
{
    free(ids->pids.items);
    free(ids->tids.items);
}
