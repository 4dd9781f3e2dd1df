#include "record/node_snapshots.h"

#include <unistd.h>

#include "record/node.h"
#include "record/open_inspector.h"

static bool is_connected(const tt_node_connections *connections, pid_t pid)
{
    for (size_t i = 0; i < connections->count; i++)
        if (connections->items[i]->pid == pid)
            return true;
    return false;
}

/* The inspector's port closes with the process, which the recorder ends. */
static bool connect_to(struct tt_recorder *recorder, tt_node_connections *connections, pid_t pid)
{
    struct tt_opened_inspector opened;
    struct tt_attached_node *node = tt_allocate(1, sizeof *node);
    if (!node || !TT_PUSH(connections, node)) {
        free(node);
        return tt_fail_memory(recorder->err);
    }
    struct tt_inspector *inspector = tt_open_inspector(pid, &opened, recorder->err);
    return inspector && tt_attached_node_start(node, recorder, inspector);
}

static bool connect_to_new(struct tt_recorder *recorder, tt_node_connections *connections)
{
    tt_pids pids = {0};
    bool ok = tt_list_descendants(getpid(), &pids) || tt_fail_memory(recorder->err);
    for (size_t i = 0; ok && i < pids.count; i++) {
        pid_t pid = pids.items[i];
        if (tt_node_stage_of(recorder, pid) == TT_NODE_RUNNING &&
            !tt_node_is_launcher(recorder, pid) && !is_connected(connections, pid))
            ok = connect_to(recorder, connections, pid);
    }
    free(pids.items);
    return ok;
}

bool tt_node_take_snapshots(struct tt_recorder *recorder, tt_node_connections *connections)
{
    bool ok = connect_to_new(recorder, connections) &&
              (connections->count ||
               tt_fail(recorder->err, TT_ERROR_INPUT,
                       "the command has no Node process to take a snapshot of; finding one takes "
                       "Linux's /proc"));
    for (size_t i = 0; ok && i < connections->count; i++)
        ok = tt_attached_node_take_snapshot(connections->items[i]);
    return ok;
}

static void disconnect(struct tt_attached_node *node)
{
    tt_attached_node_release(node);
    tt_inspector_free(node->inspector);
    free(node);
}

void tt_node_poll_connections(tt_node_connections *connections)
{
    size_t kept = 0;
    for (size_t i = 0; i < connections->count; i++) {
        struct tt_attached_node *node = connections->items[i];
        if (tt_inspector_poll(node->inspector, 0) && !node->is_exiting)
            connections->items[kept++] = node;
        else
            disconnect(node);
    }
    connections->count = kept;
}

void tt_node_disconnect(tt_node_connections *connections)
{
    for (size_t i = 0; i < connections->count; i++)
        disconnect(connections->items[i]);
    free(connections->items);
    *connections = (tt_node_connections){0};
}
