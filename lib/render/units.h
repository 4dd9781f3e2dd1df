/* Amounts as people read them. */
#ifndef TT_RENDER_UNITS_H
#define TT_RENDER_UNITS_H

#include "base/number.h"
#include "io/output.h"

/* Each writes into `digits` and returns the text, which is ASCII. */

/* Four digits and the largest unit that fits: "850 ns", "12.35 us", "1.500 s". */
struct tt_str tt_duration_text(int64_t ns, struct tt_digits *digits);

/* "1234.567 ms", so that the times in a column line up. */
struct tt_str tt_milliseconds_text(int64_t ns, struct tt_digits *digits);

/* A duration if `unit` is "ns", and otherwise the plain number. */
struct tt_str tt_amount_text(int64_t amount, const char *unit, struct tt_digits *digits);

/* "12.3%" for 0.123. */
struct tt_str tt_share_text(double share, struct tt_digits *digits);

static inline double tt_share(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

/* With two decimals. */
struct tt_str tt_hundredths_text(double value, struct tt_digits *digits);

enum { TT_MICROSECOND_DECIMALS = 3 }; /* to write nanoseconds as microseconds */

/* Writes `value` divided by 10^`decimals` exactly, which a double could not. A whole number gets
 * no point. */
void tt_write_scaled(struct tt_output *out, int64_t value, int decimals);

#endif
