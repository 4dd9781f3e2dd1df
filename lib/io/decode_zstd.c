#include "io/decode.h"

#include <zstd.h>
#include <zstd_errors.h>

#include "base/memory.h"

struct zstd {
    ZSTD_DCtx *context;
    bool between_frames;
};

static void explain(const struct tt_input *in, size_t status)
{
    int64_t offset = tt_input_offset(in->below, in->below->at);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        tt_fail_limit(in->err, in->name, offset, &in->guard.limits, TT_LIMIT_WINDOW);
    else if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        tt_fail_memory(in->err);
    else
        tt_fail_input(in->err, in->name, offset, "corrupt zstd data: %s",
                      ZSTD_getErrorName(status));
}

static size_t read_zstd(struct tt_input *in, char *to, size_t size)
{
    struct zstd *zstd = in->state;
    struct tt_input *compressed = in->below;
    ZSTD_outBuffer out = {.size = size};
    out.dst = to;
    while (out.pos == 0) {
        bool drained = !tt_input_need(compressed, 1);
        if (drained && zstd->between_frames)
            break;
        ZSTD_inBuffer from = {compressed->at, tt_input_unread(compressed).len, 0};
        size_t status = ZSTD_decompressStream(zstd->context, &out, &from);
        compressed->at += from.pos;
        if (ZSTD_isError(status)) {
            explain(in, status);
            break;
        }
        zstd->between_frames = status == 0;
        if (drained && out.pos == 0) {
            in->cut_short = !zstd->between_frames;
            break;
        }
    }
    return out.pos;
}

static void close_zstd(void *state)
{
    struct zstd *zstd = state;
    ZSTD_freeDCtx(zstd->context);
    free(zstd);
}

bool tt_decode_zstd(struct tt_input *in)
{
    static const struct tt_source decoder = {read_zstd, close_zstd};
    struct zstd *zstd = tt_allocate(1, sizeof *zstd);
    if (zstd)
        zstd->context = ZSTD_createDCtx();
    if (!zstd || !zstd->context) {
        free(zstd);
        return tt_fail_memory(in->err);
    }
    /* Large traces are often packed with `zstd --long`, whose window passes libzstd's own limit. */
    ZSTD_bounds bounds = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax);
    int bits = bounds.lowerBound;
    while (bits < bounds.upperBound && tt_limit(&in->guard.limits, TT_LIMIT_WINDOW) >> (bits + 1))
        bits++;
    ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax, bits);
    return tt_input_stack(in, "zstd", &decoder, zstd);
}
