#include "testing/chunks.h"

#include "base/memory.h"

static size_t copy_from_below(struct tt_input *in, char *to, size_t size)
{
    if (!tt_input_need(in->below, 1))
        return 0;
    size = TT_MIN(size, tt_input_unread(in->below).len);
    memcpy(to, in->below->at, size);
    in->below->at += size;
    return size;
}

bool tt_test_read_in_chunks(struct tt_input *in, size_t size)
{
    static const struct tt_source copier = {copy_from_below, free};
    if (!tt_input_stack(in, in->encoding, &copier, NULL))
        return false;
    char *window = tt_reallocate(NULL, 1, size);
    if (!window)
        return tt_fail_memory(in->err);
    free(in->window);
    in->at = in->end = in->window = window;
    in->capacity = size;
    tt_input_more(in);
    return true;
}
