/* What the files that record a Node command share.
 *
 * The scripts of record/preload are copied to the scratch directory, and do the recording inside
 * each process. They write profiles and traces to the recording's directory, and tell us the rest
 * through these files beside them:
 *
 *   threads/PID.TID.STAGE   a thread's state, as JSON; STAGE is running, saving or saved
 *   servers                 a line with the URL of each server
 *   PID.SIGNAL              not empty while the app listens for that signal
 */
#ifndef TT_RECORD_NODE_H
#define TT_RECORD_NODE_H

#include <jansson.h>

#include "record/recorder.h"

/* The part of NODE_OPTIONS that preloads a script in the scratch directory. */
const char *tt_node_require_option(struct tt_recorder *recorder, const char *name);

enum tt_node_stage { TT_NODE_UNKNOWN, TT_NODE_RUNNING, TT_NODE_SAVING, TT_NODE_SAVED };

/* Of the main thread of a process. */
enum tt_node_stage tt_node_stage_of(const struct tt_recorder *recorder, pid_t pid);
bool tt_node_is_launcher(const struct tt_recorder *recorder, pid_t pid);
bool tt_node_listens_for(const struct tt_recorder *recorder, pid_t pid, int signal);

bool tt_node_has_started(const struct tt_recorder *recorder);

/* Asks every process that is left to end, and saves and kills those that do not. */
void tt_node_end_processes(struct tt_recorder *recorder);

/* Enters what each thread saved in the manifest, and warns of those that saved nothing. */
bool tt_node_collect_threads(struct tt_recorder *recorder);

#endif
