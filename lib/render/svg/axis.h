/* A chart's time axis. */
#ifndef TT_RENDER_SVG_AXIS_H
#define TT_RENDER_SVG_AXIS_H

#include "render/svg/page.h"

enum { TT_AXIS_PX = 20 };

/* Draws round times at the top of the body, and a rule down from each to `bottom`. `origin` is the
 * time at the left margin, from the trace's start. */
void tt_write_axis(const struct tt_page *page, int64_t origin, size_t bottom);

#endif
