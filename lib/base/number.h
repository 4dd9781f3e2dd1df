/* Exact decimal numbers, and arithmetic that a file's values cannot overflow. */
#ifndef TT_BASE_NUMBER_H
#define TT_BASE_NUMBER_H

#include <stdint.h>

#include "base/str.h"

/* Stands for a time, an id or a count that was not recorded. */
#define TT_NONE INT64_MIN

/* Reads all of `text`, such as "-12.5e3", times 10^`scale`, rounding half away from zero. No double
 * is involved, so every digit counts. False if it is no number or the result passes 63 bits. */
bool tt_parse_scaled(struct tt_str text, int scale, int64_t *value);

/* Read all of `text` as a whole number, with no fraction or exponent. */
bool tt_parse_integer(struct tt_str text, int64_t *value);
bool tt_parse_unsigned(struct tt_str text, uint64_t *value);
bool tt_parse_hex(struct tt_str text, uint64_t *value);

bool tt_parse_double(struct tt_str text, double *value);

/* Room for any number as text. */
struct tt_digits {
    char text[32];
};

/* Each writes into `digits` and returns the text. A double gets the fewest digits that read back as
 * the same value. */
struct tt_str tt_unsigned_text(uint64_t value, struct tt_digits *digits);
struct tt_str tt_integer_text(int64_t value, struct tt_digits *digits);
struct tt_str tt_double_text(double value, struct tt_digits *digits);

/* These stop at INT64_MAX and -INT64_MAX, so a result is never TT_NONE. */
static inline int64_t tt_add(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        return a < 0 ? -INT64_MAX : INT64_MAX;
    return sum < -INT64_MAX ? -INT64_MAX : sum;
}

static inline int64_t tt_subtract(int64_t a, int64_t b)
{
    int64_t difference;
    if (__builtin_sub_overflow(a, b, &difference))
        return a < 0 ? -INT64_MAX : INT64_MAX;
    return difference < -INT64_MAX ? -INT64_MAX : difference;
}

static inline int64_t tt_multiply(int64_t a, int64_t b)
{
    int64_t product;
    if (__builtin_mul_overflow(a, b, &product))
        return (a < 0) != (b < 0) ? -INT64_MAX : INT64_MAX;
    return product < -INT64_MAX ? -INT64_MAX : product;
}

/* `part` / `whole` of `amount`, rounded down, for 0 <= part <= whole and amount >= 0. */
int64_t tt_portion(int64_t amount, int64_t part, int64_t whole);

#endif
