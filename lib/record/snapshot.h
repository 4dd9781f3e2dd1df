/* --snapshots: heap snapshots in place of profiles. No profiler runs, since what it keeps would
 * grow like a leak. */
#ifndef TT_RECORD_SNAPSHOT_H
#define TT_RECORD_SNAPSHOT_H

#include "record/inspector.h"
#include "record/recorder.h"

/* Counts the next round's snapshots as begun, and tells the user. */
void tt_begin_snapshots(struct tt_recorder *recorder);

/* Saves PATH-ROUND.heapsnapshot. `file` gives PATH and the rest of its row in the manifest, but for
 * the type. Objects keep their ids only as long as the connection lasts. False after filling the
 * recorder's error. */
bool tt_take_snapshot(struct tt_recorder *recorder, struct tt_target target,
                      struct tt_recorded_file file);

#endif
