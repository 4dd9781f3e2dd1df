/* Records a Node process through its inspector: the main thread, the worker threads, and a trace
 * of its garbage collections and HTTP requests. */
#ifndef TT_RECORD_ATTACHED_NODE_H
#define TT_RECORD_ATTACHED_NODE_H

#include <stdio.h>

#include "record/inspector.h"
#include "record/recorder.h"

struct tt_attached_thread {
    const char *session, *name;
    int64_t tid;
    enum { TT_THREAD_NEW, TT_THREAD_PROFILED, TT_THREAD_ENDING, TT_THREAD_GONE } state;
};

struct tt_attached_node {
    struct tt_recorder *recorder;
    struct tt_inspector *inspector; /* is borrowed */
    int64_t pid;
    const char *name;
    TT_VECTOR(struct tt_attached_thread) workers;
    size_t old_workers; /* the first so many were running when we attached */
    size_t missed_workers;
    FILE *trace;     /* NULL until Node has sent some of it */
    bool has_events; /* other than the names of threads */
    bool is_exiting; /* and waits for us to leave */
};

/* As those of a runtime. `node` is zeroed at first, and must not move. Release it before the
 * inspector is freed. */
bool tt_attached_node_start(struct tt_attached_node *node, struct tt_recorder *recorder,
                            struct tt_inspector *inspector);
bool tt_attached_node_poll(struct tt_attached_node *node);
bool tt_attached_node_take_snapshot(struct tt_attached_node *node);
bool tt_attached_node_stop(struct tt_attached_node *node);
void tt_attached_node_release(struct tt_attached_node *node);

#endif
