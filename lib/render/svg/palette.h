/* The colours of frames. Each is light enough to carry a dark label. */
#ifndef TT_RENDER_SVG_PALETTE_H
#define TT_RENDER_SVG_PALETTE_H

#include "model/trace.h"

/* The first has a colour for each kind of frame; the rest are named as flamegraph.pl's are. */
#define TT_PALETTE_NAMES "kind|hot|mem|io|wakeup|js|java|red|green|blue|aqua|yellow|purple|orange"

enum tt_palette {
    TT_PALETTE_KIND,
    TT_PALETTE_HOT,
    TT_PALETTE_MEM,
    TT_PALETTE_IO,
    TT_PALETTE_WAKEUP,
    TT_PALETTE_JS,
    TT_PALETTE_JAVA,
    TT_PALETTE_RED,
    TT_PALETTE_GREEN,
    TT_PALETTE_BLUE,
    TT_PALETTE_AQUA,
    TT_PALETTE_YELLOW,
    TT_PALETTE_PURPLE,
    TT_PALETTE_ORANGE,
};

/* A value for SVG's `fill` attribute. */
struct tt_fill {
    char text[24];
};

/* Whether colour tells kinds apart, and so needs a legend. */
bool tt_palette_shows_kinds(enum tt_palette palette);

/* The colour around which a kind's frames vary. */
struct tt_fill tt_kind_fill(enum tt_palette palette, enum tt_kind kind);

/* The same for one kind and name in every picture, on every machine. */
struct tt_fill tt_frame_fill(enum tt_palette palette, enum tt_kind kind, struct tt_str name);

/* What a legend calls a kind, such as "your code". */
const char *tt_kind_caption(enum tt_kind kind);

#endif
