/* What we know of workerd's traces.
 *
 * One thread runs every Worker. It has slices for the stages of a request, and no names on their
 * ends. With the category workerd.async, each request also has a context: a track of turns, in
 * which its JavaScript runs, with a child track for the request itself and for each thing it waits
 * for. */
#ifndef TT_RUNTIME_WORKERD_WORKERD_H
#define TT_RUNTIME_WORKERD_WORKERD_H

#include "model/builder.h"

#define TT_WORKERD_REQUEST "WorkerEntrypoint::request()"
#define TT_WORKERD_ALARM "WorkerEntrypoint::runAlarm()"
#define TT_WORKERD_CONNECTION "HttpConnection::request()"
#define TT_WORKERD_START_UP "factory_new_worker(),Server::makeWorker()"
#define TT_WORKERD_ASYNC "workerd.async"

/* How far apart slices end that belong together, unless the thread is busy in between. */
enum { TT_WORKERD_SLACK_NS = 5000000 };

/* The category of the slices that we add to the thread, one for each turn, and how their names
 * begin. */
#define TT_WORKERD_TURNS "workerd.turn"
#define TT_WORKERD_TURN_PREFIX "(Worker "

/* workerd leaves requests, alarms and more open on the thread's track while others run, so pairing
 * by stack mixes them up. This policy moves each to an async track of its own, and puts the turns
 * on the thread in their place. */
extern const struct tt_pairing_policy tt_workerd_policy;

/* Whether that policy reads the async tracks that begin with a slice called `name`. */
bool tt_workerd_policy_needs_track(struct tt_str name);

/* The part of a turn in which its Worker runs: what is left once it has the isolate's lock. */
struct tt_interval tt_workerd_running_time(const struct tt_trace *trace,
                                           const struct tt_track *context,
                                           const struct tt_event *turn);

/* The Durable Object's id in the name of a context's track; empty if it has none. */
struct tt_str tt_workerd_object_id(struct tt_str context);

/* A Worker's name without what wrangler puts before it. */
const char *tt_workerd_short_name(const struct tt_trace *trace, uint32_t worker);

/* The name of the slices that stand for a Worker's turns, as a string. */
uint32_t tt_workerd_turn_name(struct tt_trace *trace, uint32_t worker);

/* Whether wrangler made the recording, and whether a Worker is one that it runs beside the user's.
 */
bool tt_workerd_has_miniflare(const struct tt_trace *trace);
bool tt_workerd_is_miniflare(const struct tt_trace *trace, uint32_t worker);

/* Moves each CPU profile of the same run onto the thread that ran its Worker, cut to that Worker's
 * turns, and warns of the profiles that do not fit. For a finished, classified trace. */
void tt_workerd_merge_profiles(struct tt_trace *trace);

/* Fills the trace's list of waits from the stacks that --async-trace-stacks records. For a finished
 * trace that was read with `waits` among its needs. */
void tt_workerd_list_waits(struct tt_trace *trace);

/* What to tell someone whose recording asked for categories that nothing wrote. */
#define TT_WORKERD_CATEGORY_ADVICE                                                           \
    "in workerd, use --perfetto-trace 'FILE=*', or choose from workerd, workerd.async, v8, " \
    "v8.execute, devtools.timeline, disabled-by-default-v8.gc and cppgc"

#endif
