/* The CPU profile of a thread, and with --allocations its sampling heap profile, by way of an
 * inspector. */
#ifndef TT_RECORD_PROFILER_H
#define TT_RECORD_PROFILER_H

#include "record/inspector.h"
#include "record/recorder.h"

/* Starts the profilers without waiting, for a thread that may be paused or may end. The CPU
 * profiler is started only `with_cpu`. */
void tt_profiler_send_start(struct tt_recorder *recorder, struct tt_target target, bool with_cpu);

/* Each is false after filling `err`. That may be the recorder's error, or another one where the
 * recording can go on without this thread. */

bool tt_profiler_start(struct tt_recorder *recorder, struct tt_target target, struct tt_error *err);

/* The same for a thread that has been running. It has to optimize its functions again. */
bool tt_profiler_start_late(struct tt_recorder *recorder, struct tt_target target,
                            struct tt_error *err);

/* Stops the profilers, and saves PATH.cpuprofile, PATH.heapprofile and the sampled scripts. `file`
 * gives PATH and the rest of their rows in the manifest, but for the type. It is an error if no
 * profiler was running, as after wrangler's reload. */
bool tt_profiler_save(struct tt_recorder *recorder, struct tt_target target,
                      struct tt_recorded_file file, struct tt_error *err);

/* The same, where frames are to have other URLs, which `renamed` gives by the old ones. */
bool tt_profiler_save_renamed(struct tt_recorder *recorder, struct tt_target target,
                              struct tt_recorded_file file, const json_t *renamed,
                              struct tt_error *err);

#endif
