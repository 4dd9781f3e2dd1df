/* An event's arguments as JSON. */
#ifndef TT_RENDER_ARGS_TO_JSON_H
#define TT_RENDER_ARGS_TO_JSON_H

#include "render/escape_cache.h"

/* Writes the list that starts at `first` as an object. `strings` must escape for JSON. */
void tt_write_json_args(struct tt_output *out, struct tt_escape_cache *strings, uint32_t first);

#endif
