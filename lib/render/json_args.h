/* Arguments as JSON, written as a stream: event dumps are too large to build in jansson first. */
#ifndef TT_RENDER_JSON_ARGS_H
#define TT_RENDER_JSON_ARGS_H

#include "base/output.h"
#include "model/trace.h"

/* The list that starts at `first`, as an object. */
void tt_write_json_args(struct tt_output *out, const struct tt_trace *trace, uint32_t first);

/* null if it is not finite. */
void tt_write_json_double(struct tt_output *out, double value);

#endif
