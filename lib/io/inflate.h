/* One gzip or zlib member at a time: through ISA-L where the build has it, which is three times as
 * fast, and otherwise through zlib. */
#ifndef TT_IO_INFLATE_H
#define TT_IO_INFLATE_H

#include "base/str.h"

struct tt_inflater;

/* What is still to be read and written. Both are under 4 GiB. */
struct tt_inflation {
    struct tt_str from;
    char *to;
    size_t room;
    const char *problem; /* with the data */
};

enum tt_inflate_status { TT_INFLATING, TT_INFLATED, TT_INFLATE_CORRUPT, TT_INFLATE_NO_MEMORY };

/* NULL when memory runs out. */
struct tt_inflater *tt_inflater_new(void);
void tt_inflater_free(struct tt_inflater *inflater);

/* Goes as far as the bytes, the room or the member allow. The first call for a member must be given
 * all of its header. */
enum tt_inflate_status tt_inflate(struct tt_inflater *inflater, struct tt_inflation *step);

#endif
