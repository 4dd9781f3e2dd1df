/* Heap snapshots of the main threads of a Node command's processes, but for launchers. */
#ifndef TT_RECORD_NODE_SNAPSHOTS_H
#define TT_RECORD_NODE_SNAPSHOTS_H

#include "record/attached_node.h"

/* Each is allocated by itself, since it must not move. Zero is empty. */
typedef TT_VECTOR(struct tt_attached_node *) tt_node_connections;

/* Connects to the processes that are new, and takes a snapshot of each that is running. */
bool tt_node_take_snapshots(struct tt_recorder *recorder, tt_node_connections *connections);

/* Lets go of the processes that are ending, which would otherwise wait for us. */
void tt_node_poll_connections(tt_node_connections *connections);

void tt_node_disconnect(tt_node_connections *connections);

#endif
