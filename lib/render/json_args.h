/* Arguments as JSON, written as a stream: event dumps are too large to build in jansson first. */
#ifndef TT_RENDER_JSON_ARGS_H
#define TT_RENDER_JSON_ARGS_H

#include "render/escape_cache.h"

/* The list that starts at `first`, as an object. `strings` must spell them as JSON. */
void tt_write_json_args(struct tt_output *out, struct tt_speller *strings, uint32_t first);

/* null if it is not finite. */
void tt_write_json_double(struct tt_output *out, double value);

#endif
