/* A Worker's scripts. They are stored as soon as it starts, since wrangler overwrites its bundle
 * and the bundle's map before a reload, and deletes them before it ends. */
#ifndef TT_RECORD_WORKERD_WORKER_SCRIPTS_H
#define TT_RECORD_WORKERD_WORKER_SCRIPTS_H

#include "record/inspector.h"
#include "record/recorder.h"

/* Frames have only a module's name, and that is "index.js" in most Workers and after each reload.
 * So another script of a name that is taken is stored as "index.js?2". */
struct tt_worker_scripts {
    json_t *versions;   /* of the whole recording: for each name, a list of digests */
    json_t *renamed;    /* of this Worker: the stored names that differ, by the modules' names */
    const char *config; /* the path of the .capnp file that embeds them, or "" */
    bool have_run;      /* as in a Worker that a request loaded, and so may be optimized already */
};

bool tt_prepare_worker_scripts(struct tt_recorder *recorder, struct tt_inspector *inspector,
                               struct tt_worker_scripts scripts, struct tt_error *err);

#endif
