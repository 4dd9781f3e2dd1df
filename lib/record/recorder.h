/* What record.c shares with the file of each runtime. */
#ifndef TT_RECORD_RECORDER_H
#define TT_RECORD_RECORDER_H

#include "record/child.h"
#include "record/manifest.h"
#include "record/record.h"
#include "record/signals.h"

/* How long a program that was asked to end may take, before it is saved by force and killed. */
#define TT_STOP_DEADLINE TT_SECONDS(5)

/* How long a server may take to listen. */
enum { TT_LISTEN_SECONDS = 30 };

enum tt_ending {
    TT_NOT_ENDED,
    TT_ENDED_BY_PROGRAM, /* or by a page's last step */
    TT_ENDED_BY_LOAD,
    TT_ENDED_BY_DURATION,
    TT_ENDED_BY_SIGNAL,
    TT_ENDED_BY_ERROR,
};

struct tt_recorder {
    const struct tt_record_options *options;
    struct tt_error *err;
    struct tt_manifest manifest;
    struct tt_arena text;  /* lasts as long as the recorder */
    const char *directory; /* absolute, and new */
    const char *scratch;   /* a private directory, which is removed afterwards */

    tt_pids inherited;       /* descendants that we did not start, and must leave alone */
    struct tt_child program; /* a runtime starts it, unless it attaches to one */
    /* A runtime sets these: the first once the program is being recorded, so that requests may be
     * sent to it, and the second once it also listens. */
    bool is_recording;
    const char *url;
    enum tt_ending ending;           /* a runtime may set it; the end of `program` does so too */
    bool is_interrupted_by_terminal; /* so our process group has had a SIGINT already */
    size_t round;                    /* with --snapshots, how many have been begun */
    void *state;                     /* the runtime's own */
};

/* Each that returns a bool is false after filling the recorder's error. */
struct tt_runtime {
    const char *name;
    size_t state_size; /* it is zeroed, and freed after `release` */
    bool (*start)(struct tt_recorder *recorder);
    /* Called every few milliseconds until the recording ends. */
    bool (*poll)(struct tt_recorder *recorder);
    /* Saves what was recorded, and ends the program. Called if `start` succeeded, even after an
     * error. Any process that is left afterwards is ended without being saved. */
    bool (*stop)(struct tt_recorder *recorder);
    void (*release)(struct tt_recorder *recorder); /* may be NULL */
    /* With --snapshots, is called after each run of the load. NULL if `poll` takes them. */
    bool (*take_snapshots)(struct tt_recorder *recorder);
};

extern const struct tt_runtime tt_node_runtime;
extern const struct tt_runtime tt_attach_runtime;
extern const struct tt_runtime tt_chromium_runtime;
extern const struct tt_runtime tt_workerd_runtime;

/* Text that lasts as long as the recorder. When memory runs out, it is empty and the error is set.
 */
TT_PRINTF(2) const char *tt_recorder_format(struct tt_recorder *recorder, const char *format, ...);

/* Tells the user a full sentence. A warning is stored in the recording as well. */
TT_PRINTF(2) void tt_recorder_say(struct tt_recorder *recorder, const char *format, ...);
TT_PRINTF(2) void tt_recorder_warn(struct tt_recorder *recorder, const char *format, ...);

/* Writes a file in the recording's directory, or in the scratch one. Its folder must exist. */
bool tt_recorder_save(struct tt_recorder *recorder, const char *name, struct tt_str bytes);
bool tt_recorder_save_scratch(struct tt_recorder *recorder, const char *name, struct tt_str bytes);

/* The interval between samples, in microseconds as the inspector takes it. */
static inline int64_t tt_recorder_interval_us(const struct tt_recorder *recorder)
{
    return recorder->options->interval ? recorder->options->interval / 1000 : 1000;
}

#endif
