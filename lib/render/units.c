#include "render/units.h"

#include <stdio.h>

#include "base/memory.h"

/* `value` with a point before its last `decimals` digits, then `suffix`. By hand, since `txt` does
 * this twice a line and printf() would take most of its time. */
static struct tt_str fixed_point(bool negative, uint64_t value, int decimals, const char *suffix,
                                 struct tt_digits *digits)
{
    char *end = digits->text + sizeof digits->text, *at = end;
    for (size_t i = strlen(suffix); i > 0; i--)
        *--at = suffix[i - 1];
    for (int place = 0; value || place <= decimals; place++, value /= 10) {
        if (place && place == decimals)
            *--at = '.';
        *--at = (char)('0' + value % 10);
    }
    if (negative)
        *--at = '-';
    return (struct tt_str){at, (size_t)(end - at)};
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

struct tt_str tt_duration_text(int64_t ns, struct tt_digits *digits)
{
    static const char *const units[] = {" us", " ms", " s"};
    uint64_t size = magnitude(ns), step = 1;
    if (size < 1000)
        return fixed_point(ns < 0, size, 0, " ns", digits);
    int dropped = 0; /* digits, to leave four; but whole seconds all stay */
    for (; (size + step / 2) / step >= 10000 && dropped < 9; dropped++)
        step *= 10;
    int unit = TT_MIN(dropped / 3, 2);
    return fixed_point(ns < 0, (size + step / 2) / step, 3 * (unit + 1) - dropped, units[unit],
                       digits);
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

struct tt_str tt_share_text(double share, struct tt_digits *digits)
{
    snprintf(digits->text, sizeof digits->text, "%.1f%%", share * 100);
    return tt_str_of(digits->text);
}
