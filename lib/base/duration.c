#include "base/duration.h"

#include "base/memory.h"
#include "base/number.h"

static const struct {
    const char *names;
    int scale;
    int64_t factor;
} units[] = {
    {"ns", 0, 1},     {"us,\xC2\xB5s,\xCE\xBCs", 3, 1},
    {"ms", 6, 1},     {"s,sec", 9, 1},
    {"m,min", 9, 60}, {"h", 9, 3600},
};

struct tt_mistake tt_parse_duration(struct tt_str text, int64_t *ns)
{
    struct tt_str number = {text.ptr, 0};
    while (number.len < text.len && text.ptr[number.len] &&
           strchr("0123456789.", text.ptr[number.len]))
        number.len++;
    double value;
    if (!tt_parse_double(number, &value))
        return (struct tt_mistake){"expected a duration such as 200ms or 1.5s", 0};
    struct tt_str unit = tt_str_trim(tt_str_after(text, number.len));
    *ns = 0;
    if (!unit.len && value == 0)
        return (struct tt_mistake){0};
    for (size_t i = 0; i < TT_COUNT(units); i++) {
        if (!tt_str_matches(unit, units[i].names))
            continue;
        if (!tt_parse_scaled(number, units[i].scale, ns) ||
            __builtin_mul_overflow(*ns, units[i].factor, ns))
            return (struct tt_mistake){"the duration is too long", 0};
        return (struct tt_mistake){0};
    }
    return (struct tt_mistake){"expected a unit: ns, us, ms, s, min or h",
                               (size_t)(unit.ptr - text.ptr)};
}
