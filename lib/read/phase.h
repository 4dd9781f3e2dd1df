/* The phases of the Trace Event format ("ph"), which Perfetto's legacy events share. */
#ifndef TT_READ_PHASE_H
#define TT_READ_PHASE_H

#include "model/builder.h"

/* What decides an event's track. */
enum tt_placement {
    TT_PLACE_NOWHERE, /* the phase makes no event */
    TT_PLACE_ON_THREAD,
    TT_PLACE_BY_SCOPE, /* an instant, of a thread, a process or the whole trace */
    TT_PLACE_BY_CATEGORY_AND_ID,
    TT_PLACE_BY_NAME_AND_ID,
};

struct tt_phase {
    enum tt_placement placement;
    enum tt_event_type type;
};

struct tt_phase tt_phase_of(int letter);

/* Chrome fills in the duration of a complete event when it ends, so the ones that are running when
 * tracing stops have none. Such a slice goes to the builder as `unfinished`, with no length. */
static inline bool tt_is_left_open(const struct tt_builder *builder, struct tt_phase phase,
                                   int64_t dur)
{
    return phase.type == TT_SLICE && dur == TT_NONE && builder->salvage;
}

/* Whether an id of this category means something only in the thread that wrote it. */
bool tt_ids_are_per_thread(const struct tt_builder *builder, uint32_t category);

/* The track with `key` for an event of `category` that `thread` wrote. */
uint32_t tt_async_track(struct tt_builder *builder, struct tt_track_key key, uint32_t name,
                        uint32_t category, uint32_t thread);

/* An event of phase C, each of whose arguments is the value of one series. */
struct tt_counter_event {
    int64_t offset;
    uint32_t name, category;
    uint32_t id; /* a string, or 0 */
    uint32_t process;
    uint32_t thread; /* needed only if the category's ids are per thread */
};

/* Fills `value` but for its time, and returns its track. Returns 0, with a warning, if `arg` is not
 * a number. */
uint32_t tt_counter_value(struct tt_builder *builder, const struct tt_counter_event *counter,
                          const struct tt_arg *arg, struct tt_event *value);

#endif
