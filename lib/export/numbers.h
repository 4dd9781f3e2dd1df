/* Whole numbers of a small unit, written exactly in a larger one, as a double would not be. */
#ifndef TT_EXPORT_NUMBERS_H
#define TT_EXPORT_NUMBERS_H

#include "io/output.h"

/* `value` divided by ten to the power of `places`. */
static inline void tt_write_scaled(struct tt_output *out, int64_t value, int places)
{
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value, scale = 1;
    for (int place = 0; place < places; place++)
        scale *= 10;
    tt_write_text(out, value < 0 ? "-" : "");
    tt_write_unsigned(out, size / scale);
    if (size % scale)
        tt_write_format(out, ".%0*u", places, (unsigned)(size % scale));
}

static inline void tt_write_micros(struct tt_output *out, const char *prefix, int64_t ns)
{
    tt_write_text(out, prefix);
    tt_write_scaled(out, ns, 3);
}

#endif
