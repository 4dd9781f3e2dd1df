/* The JavaScript at the edge of Wasm. A copy into or out of linear memory has no frame of its own:
 * it is self time of a function that calls no other JavaScript, and runs next to a Wasm call. */
#ifndef TT_ANALYZE_REPORT_WASM_EDGE_H
#define TT_ANALYZE_REPORT_WASM_EDGE_H

#include "model/trace.h"

/* By frame, whether it is a toolchain's glue, or spends most of its self time so: calling Wasm,
 * called from it, or as the call just before or after it. The caller frees this. NULL when memory
 * runs out. */
bool *tt_find_wasm_edge(const struct tt_trace *trace);

#endif
