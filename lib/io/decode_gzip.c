#include "io/decode.h"

#include "base/memory.h"
#include "io/inflate.h"

enum {
    LONGEST_HEADER = 72 * 1024, /* 64 KiB of extra fields, and a path */
    LARGEST_STEP = 1 << 30,
};

struct gzip {
    struct tt_inflater *inflater;
    enum { AT_START, IN_MEMBER, AFTER_MEMBER } offset;
};

/* Tape and block devices pad a file with zeros, which gzip(1) ignores too. */
static bool find_next_member(struct tt_input *compressed)
{
    while (tt_input_need(compressed, 1) && *compressed->at == 0)
        compressed->at++;
    return tt_input_need(compressed, 1);
}

static size_t read_gzip(struct tt_input *in, char *to, size_t size)
{
    struct gzip *gzip = in->state;
    struct tt_input *compressed = in->below;
    struct tt_inflation step = {.to = to, .room = TT_MIN(size, LARGEST_STEP)};
    while (step.to == to && in->err->code == TT_OK && !in->cut_short &&
           (gzip->offset != AFTER_MEMBER || find_next_member(compressed))) {
        tt_input_need(compressed, gzip->offset == IN_MEMBER ? 1 : LONGEST_HEADER);
        step.from =
            (struct tt_str){compressed->at, TT_MIN(tt_input_unread(compressed).len, LARGEST_STEP)};
        enum tt_inflate_status status = tt_inflate(gzip->inflater, &step);
        in->cut_short = status == TT_INFLATING && step.to == to && step.from.ptr == compressed->at;
        compressed->at = step.from.ptr;
        gzip->offset = status == TT_INFLATED ? AFTER_MEMBER : IN_MEMBER;
        if (status == TT_INFLATE_NO_MEMORY)
            tt_fail_memory(in->err);
        else if (status == TT_INFLATE_CORRUPT)
            tt_fail_input(in->err, in->name, tt_input_offset(compressed, compressed->at),
                          "corrupt gzip data: %s", step.problem);
    }
    return (size_t)(step.to - to);
}

static void close_gzip(void *state)
{
    struct gzip *gzip = state;
    tt_inflater_free(gzip->inflater);
    free(gzip);
}

bool tt_decode_gzip(struct tt_input *in)
{
    static const struct tt_source decoder = {read_gzip, close_gzip};
    struct gzip *gzip = tt_allocate(1, sizeof *gzip);
    if (!gzip || !(gzip->inflater = tt_inflater_new())) {
        free(gzip);
        return tt_fail_memory(in->err);
    }
    return tt_input_stack(in, "gzip", &decoder, gzip);
}
