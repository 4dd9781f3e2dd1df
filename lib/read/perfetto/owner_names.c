#include "read/perfetto/owner_names.h"

/* Of names with one rank, the last stands. */
enum rank { FROM_COMMAND_LINE, FROM_SYSTEM, FROM_TYPE, FROM_PROGRAM };

/* By the numbers of Chromium's ProcessType and ThreadType. */
static const char *const process_types[] = {
    [1] = "Browser", [2] = "Renderer",      [3] = "Utility",
    [4] = "Zygote",  [5] = "SandboxHelper", [6] = "GPU Process",
};
static const char *const thread_types[] = {
    [4] = "ThreadPoolForegroundWorker",
    [5] = "ThreadPoolSingleThreadForegroundBlocking",
    [7] = "ThreadPoolServiceThread",
    [8] = "Compositor",
    [9] = "VizCompositorThread",
    [10] = "CompositorTileWorker",
    [13] = "Chrome_ChildIOThread",
    [14] = "Chrome_IOThread",
    [15] = "CrBrowserMain",
    [16] = "CrRendererMain",
    [17] = "CrUtilityMain",
    [18] = "CrGpuMain",
    [50] = "MemoryInfra",
};

struct owner {
    struct tt_id_map *ranks;
    uint32_t id, *name;
};

static struct owner process_owner(struct pf_reader *reader, uint32_t id)
{
    return (struct owner){&reader->process_ranks, id, &reader->trace->processes.items[id].name};
}

static struct owner thread_owner(struct pf_reader *reader, uint32_t id)
{
    return (struct owner){&reader->thread_ranks, id, &reader->trace->threads.items[id].name};
}

static void offer(struct pf_reader *reader, struct owner owner, struct tt_str name, enum rank rank)
{
    uint32_t held = tt_id_map_get(owner.ranks, owner.id);
    if (!name.len || rank < held)
        return;
    *owner.name = tt_trace_intern(reader->trace, name);
    if (rank > held)
        tt_trace_allocated(reader->trace, tt_id_map_put(owner.ranks, owner.id, rank));
}

void pf_name_process(struct pf_reader *reader, uint32_t process, struct tt_str name,
                     int32_t chrome_type)
{
    struct owner owner = process_owner(reader, process);
    enum rank rank = chrome_type ? FROM_PROGRAM : FROM_SYSTEM;
    if ((uint32_t)chrome_type < TT_COUNT(process_types) && process_types[chrome_type])
        offer(reader, owner, tt_str_of(process_types[chrome_type]), FROM_TYPE);
    offer(reader, owner, name, tt_str_matches(name, "/*,* --*,*.exe") ? FROM_COMMAND_LINE : rank);
}

void pf_name_thread(struct pf_reader *reader, uint32_t thread, struct tt_str name,
                    int32_t chrome_type)
{
    struct owner owner = thread_owner(reader, thread);
    if ((uint32_t)chrome_type < TT_COUNT(thread_types) && thread_types[chrome_type])
        offer(reader, owner, tt_str_of(thread_types[chrome_type]), FROM_TYPE);
    offer(reader, owner, name, chrome_type ? FROM_PROGRAM : FROM_SYSTEM);
}

void pf_name_by_metadata(struct pf_reader *reader, uint32_t thread, struct tt_str key,
                         struct tt_str name)
{
    uint32_t process = reader->trace->threads.items[thread].process;
    if (tt_str_is(key, "thread_name"))
        offer(reader, thread_owner(reader, thread), name, FROM_PROGRAM);
    else if (tt_str_is(key, "process_name"))
        offer(reader, process_owner(reader, process), name, FROM_PROGRAM);
}
