#include "render/svg/change.h"

#include <math.h>
#include <stdio.h>

#include "render/escape.h"
#include "render/units.h"

static struct tt_fill fill_for(int64_t base, int64_t new)
{
    static const double same[] = {232, 232, 230}, grown[] = {244, 104, 88},
                        shrunk[] = {96, 156, 236};
    struct tt_fill fill = {"rgb(190,172,222)"};
    if (base && !new)
        return fill;
    /* The colour is full once a frame has doubled or halved. */
    double depth = fmin(2 * fabs(tt_share(new - base, TT_MAX(base, new))), 1), mixed[3];
    for (size_t i = 0; i < TT_COUNT(mixed); i++)
        mixed[i] = same[i] + depth * ((new > base ? grown : shrunk)[i] - same[i]);
    snprintf(fill.text, sizeof fill.text, "rgb(%.0f,%.0f,%.0f)", mixed[0], mixed[1], mixed[2]);
    return fill;
}

struct tt_fill tt_change_fill(const struct tt_flame_change *change)
{
    return fill_for(change->base.total, change->new.total);
}

struct tt_legend tt_change_legend(void)
{
    return (struct tt_legend){{{"doubled or new", fill_for(1, 2)},
                               {"grew", fill_for(4, 5)},
                               {"the same", fill_for(1, 1)},
                               {"shrank", fill_for(5, 4)},
                               {"halved", fill_for(2, 1)},
                               {"vanished, at its old width", fill_for(1, 0)}},
                              6};
}

static void write_line(struct tt_output *out, const char *caption, int64_t base, int64_t new,
                       const char *unit)
{
    struct tt_digits base_digits, new_digits;
    struct tt_str before = tt_amount_text(base, unit, &base_digits);
    struct tt_str after = tt_amount_text(new, unit, &new_digits);
    tt_write_format(out, "\n%s %.*s to %.*s", caption, TT_STR_ARGS(before), TT_STR_ARGS(after));
    if (strcmp(unit, "ns") != 0) {
        tt_write_char(out, ' ');
        tt_write_xml(out, tt_str_of(unit));
    }
    if (base && new)
        tt_write_format(out, " (%+.1f%%)", 100 * tt_share(new - base, base));
    else if (base || new)
        tt_write_text(out, new ? " (new)" : " (vanished)");
}

void tt_write_change(struct tt_output *out, const struct tt_flame_change *change, bool with_self,
                     const char *unit)
{
    write_line(out, "total", change->base.total, change->new.total, unit);
    if (with_self)
        write_line(out, "self", change->base.self, change->new.self, unit);
}
