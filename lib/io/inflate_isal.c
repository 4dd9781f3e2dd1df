#include "io/inflate.h"

#ifdef TT_HAVE_ISAL
#include <isa-l/igzip_lib.h>

#include "base/memory.h"

struct tt_inflater {
    struct inflate_state state;
    bool is_in_member;
};

struct tt_inflater *tt_inflater_new(void)
{
    return tt_allocate(1, sizeof(struct tt_inflater));
}

void tt_inflater_free(struct tt_inflater *inflater)
{
    free(inflater);
}

static const char *explain(int status)
{
    switch (status) {
    case ISAL_INCORRECT_CHECKSUM:
        return "incorrect data check";
    case ISAL_INVALID_WRAPPER:
    case ISAL_UNSUPPORTED_METHOD:
    case ISAL_NEED_DICT:
        return "incorrect header check";
    default:
        return "invalid block";
    }
}

enum tt_inflate_status tt_inflate(struct tt_inflater *inflater, struct tt_inflation *step)
{
    struct inflate_state *state = &inflater->state;
    if (!inflater->is_in_member) {
        isal_inflate_init(state);
        state->crc_flag = tt_str_starts_with(step->from, "\x1F") ? ISAL_GZIP : ISAL_ZLIB;
    }
    memcpy(&state->next_in, &step->from.ptr, sizeof state->next_in); /* it lacks only the const */
    state->avail_in = (uint32_t)step->from.len;
    state->next_out = (uint8_t *)step->to;
    state->avail_out = (uint32_t)step->room;
    int status = isal_inflate(state);
    /* After a fault it may give back bytes from an earlier call, or count past the end. */
    if (state->avail_in <= step->from.len)
        step->from = tt_str_after(step->from, step->from.len - state->avail_in);
    step->to += step->room - state->avail_out;
    step->room = state->avail_out;
    step->problem = explain(status);
    inflater->is_in_member = state->block_state != ISAL_BLOCK_FINISH;
    if (status != ISAL_DECOMP_OK)
        return TT_INFLATE_CORRUPT;
    return inflater->is_in_member ? TT_INFLATING : TT_INFLATED;
}
#endif
