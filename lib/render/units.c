#include "render/units.h"

#include <math.h>

#include "base/digits.h"
#include "base/memory.h"

/* `value` with a point before its last `decimals` digits, then `suffix`. `txt` does this twice a
 * line, and printf() would take most of its time. */
TT_INLINE struct tt_str fixed_point(bool negative, uint64_t value, size_t decimals,
                                    const char *suffix, struct tt_digits *digits)
{
    size_t before = TT_MAX(tt_digit_count(value), decimals + 1) - decimals;
    digits->text[0] = '-';
    char *point = digits->text + negative + before, *at = point + (decimals ? decimals + 1 : 0);
    *point = '.';
    tt_put_digits(point - before, tt_put_digits(point + 1, value, decimals), before);
    for (; *suffix; suffix++)
        *at++ = *suffix;
    return (struct tt_str){digits->text, (size_t)(at - digits->text)};
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

struct tt_str tt_duration_text(int64_t ns, struct tt_digits *digits)
{
    static const char *const units[] = {" us", " ms", " s"};
    uint64_t size = magnitude(ns);
    if (size < 1000)
        return fixed_point(ns < 0, size, 0, " ns", digits);
    size_t dropped = TT_MIN(tt_digit_count(size) - 4, 9); /* to leave four; whole seconds stay */
    uint64_t step = tt_powers_of_ten[dropped], rounded = (size + step / 2) / step;
    if (rounded == 10000 && dropped < 9) {
        rounded = 1000;
        dropped++;
    }
    size_t unit = TT_MIN(dropped / 3, 2);
    return fixed_point(ns < 0, rounded, 3 * (unit + 1) - dropped, units[unit], digits);
}

struct tt_str tt_milliseconds_text(int64_t ns, struct tt_digits *digits)
{
    return fixed_point(ns < 0, (magnitude(ns) + 500) / 1000, 3, " ms", digits);
}

struct tt_str tt_amount_text(int64_t amount, const char *unit, struct tt_digits *digits)
{
    return strcmp(unit, "ns") == 0 ? tt_duration_text(amount, digits)
                                   : tt_integer_text(amount, digits);
}

static struct tt_str rounded_text(double value, size_t decimals, const char *suffix,
                                  struct tt_digits *digits)
{
    double scaled = fmin(fabs(value) * (double)tt_powers_of_ten[decimals], 1e18);
    return fixed_point(value < 0, (uint64_t)llrint(scaled), decimals, suffix, digits);
}

struct tt_str tt_share_text(double share, struct tt_digits *digits)
{
    return rounded_text(share * 100, 1, "%", digits);
}

struct tt_str tt_hundredths_text(double value, struct tt_digits *digits)
{
    return rounded_text(value, 2, "", digits);
}

void tt_write_scaled(struct tt_output *out, int64_t value, int decimals)
{
    struct tt_digits digits;
    int64_t scale = (int64_t)tt_powers_of_ten[decimals];
    if (value % scale)
        tt_write(out, fixed_point(value < 0, magnitude(value), (size_t)decimals, "", &digits));
    else
        tt_write_integer(out, value / scale);
}
