/* One workerd process, and the profiles of its Workers. */
#ifndef TT_RECORD_WORKERD_SERVER_H
#define TT_RECORD_WORKERD_SERVER_H

#include "record/inspector.h"
#include "record/recorder.h"

struct tt_profiled_worker {
    const char *name;
    struct tt_inspector *inspector; /* NULL once there is no profile to save */
    json_t *renamed;                /* as in worker_scripts.h */
};

/* Its texts are the recorder's. */
struct tt_server {
    int link; /* to its stand-in */
    pid_t stand_in;
    struct tt_child process; /* which becomes our child if the stand-in ends first */
    const char *name;        /* that its files begin with, such as "workerd-2" */
    const char *config;      /* as in worker_scripts.h */
    json_t *script_versions; /* likewise, and borrowed */
    bool is_proxy, is_miniflare, has_trace, has_tls;
    bool listens;
    struct tt_address inspector; /* its port is 0 until it is known */
    TT_VECTOR(struct tt_profiled_worker) workers;
};

/* The address at which the process listens on a port. */
struct tt_address tt_server_address(const struct tt_server *server, uint16_t port);

/* Starts profiling each of the user's Workers that is new, and warns if one cannot be. */
void tt_server_find_workers(struct tt_recorder *recorder, struct tt_server *server);

/* Takes in what the inspectors sent, and warns of a profile that was lost. */
void tt_server_poll(struct tt_recorder *recorder, struct tt_server *server);

void tt_server_save_profiles(struct tt_recorder *recorder, struct tt_server *server);

bool tt_server_take_snapshots(struct tt_recorder *recorder, struct tt_server *server);

/* Saves the profiles, ends the process so that it completes its trace, and releases the server. */
void tt_server_finish(struct tt_recorder *recorder, struct tt_server *server);

#endif
