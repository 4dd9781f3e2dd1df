/* How a flamegraph shows what changed between two profiles. */
#ifndef TT_RENDER_SVG_CHANGE_H
#define TT_RENDER_SVG_CHANGE_H

#include "analyze/flame.h"
#include "render/svg/page.h"

/* Red for a total that grew and blue for one that shrank, deeper as the change is greater. */
struct tt_fill tt_change_fill(const struct tt_flame_change *change);
struct tt_legend tt_change_legend(void);

/* Lines of a tooltip, such as "total 10.00 ms to 12.00 ms (+20.0%)". */
void tt_write_change(struct tt_output *out, const struct tt_flame_change *change, bool with_self,
                     const char *unit);

#endif
