/* Decimal digits, two at a time and in place, since numbers are a third of what `txt` writes. */
#ifndef TT_BASE_DIGITS_H
#define TT_BASE_DIGITS_H

#include <stdint.h>
#include <string.h>

enum { TT_MOST_DIGITS = 20 };

extern const uint64_t tt_powers_of_ten[TT_MOST_DIGITS];
extern const char tt_digit_pairs[]; /* "00" to "99" */

static inline size_t tt_digit_count(uint64_t value)
{
    size_t bits = (size_t)(64 - __builtin_clzll(value | 1));
    size_t guess = bits * 1233 >> 12; /* times log10(2) */
    return guess + ((value | 1) >= tt_powers_of_ten[guess]);
}

/* Writes the last `count` digits of `value`, with zeros in front if it has fewer. Returns the
 * number that the digits before them make. */
static inline uint64_t tt_put_digits(char *to, uint64_t value, size_t count)
{
    for (; count >= 2; value /= 100) {
        count -= 2;
        memcpy(to + count, tt_digit_pairs + 2 * (value % 100), 2);
    }
    if (!count)
        return value;
    *to = (char)('0' + value % 10);
    return value / 10;
}

#endif
