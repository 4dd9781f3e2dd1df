/* What a manifest says, in words for people. Each writes nothing of what the manifest leaves out,
 * and takes an empty output in memory. */
#ifndef TT_LOAD_RECORDING_TEXT_H
#define TT_LOAD_RECORDING_TEXT_H

#include "io/output.h"
#include "load/recording.h"

typedef void tt_recording_writer(struct tt_output *text, const struct tt_recording *recording);

/* As a shell would read it. */
tt_recording_writer tt_write_recorded_command;

/* The command, or what was attached to, with the page and the load. */
tt_recording_writer tt_write_recorded_workload;

tt_recording_writer tt_write_recorded_versions, tt_write_recorded_machine, tt_write_recorded_commit;

/* "74.4 MiB" or "23.5 GiB". */
void tt_write_memory_size(struct tt_output *text, double bytes);

#endif
