/* A directory that `record` wrote, as its manifest describes it. trace-tool-recording(5) has the
 * keys. */
#ifndef TT_LOAD_RECORDING_H
#define TT_LOAD_RECORDING_H

#include "base/arena.h"
#include "base/number.h"
#include "base/vector.h"

#define TT_MANIFEST_NAME "recording.json"

/* In all of these, what is not known is NULL or TT_NONE. Times are nanoseconds, and paths can be
 * opened as they are. */

enum tt_content { TT_CPU_PROFILE, TT_HEAP_PROFILE, TT_TRACE, TT_HEAP_SNAPSHOT, TT_UNKNOWN_CONTENT };

struct tt_recording_file {
    const char *path;
    enum tt_content content;
    int64_t pid, tid;
    const char *name, *worker;
    bool is_launcher;
};

struct tt_recording_source {
    const char *url, *path, *map;
};

struct tt_recording_version {
    const char *name, *version;
};

struct tt_recording_process {
    const char *role;
    int64_t pid, exit_status, signal;
    bool was_stopped; /* by the recorder */
    int64_t cpu_time, peak_bytes;
};

struct tt_recording {
    const char *directory, *manifest;
    const char *tool, *created, *runtime, *ended_by;
    const char *attach, *page, *load;
    struct {
        const char *os, *release, *arch, *cpu;
        int64_t processors, memory_bytes;
    } machine;
    const char *commit, *root; /* of the git checkout */
    bool is_modified;
    int64_t interval, warmup_until; /* the second is on CLOCK_MONOTONIC */
    double throttle;                /* or 0 */

    /* These are in the arena too, and do not grow. */
    tt_texts command, warnings;
    TT_VECTOR(struct tt_recording_version) versions;
    TT_VECTOR(struct tt_recording_process) processes;
    TT_VECTOR(struct tt_recording_file) files; /* at least one, and each exists */
    TT_VECTOR(struct tt_recording_source) sources;
};

/* Whether `path` is a directory with a manifest, or is the manifest. */
bool tt_is_recording(const char *path);

/* Reads and checks the manifest of such a path. The result lasts as long as `arena`. NULL after
 * filling `err`. */
const struct tt_recording *tt_recording_read(const char *path, struct tt_arena *arena,
                                             struct tt_error *err);

/* The first process that failed by itself, or NULL. */
const struct tt_recording_process *tt_recording_failure(const struct tt_recording *recording);

#endif
