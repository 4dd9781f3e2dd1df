/* The scripts that make pictures interactive, from the .js files beside this one. They are
 * constant: what they know of a trace, they read from the picture. */
#ifndef TT_RENDER_SVG_EMBEDDED_SCRIPT_H
#define TT_RENDER_SVG_EMBEDDED_SCRIPT_H

#include "io/output.h"

enum tt_script { TT_SCRIPT_FLAMEGRAPH, TT_SCRIPT_CHART };

/* Writes a <script> element. */
void tt_write_script(struct tt_output *out, enum tt_script script);

#endif
