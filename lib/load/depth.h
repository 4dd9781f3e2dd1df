/* A profile names each stack once, however often it is sampled. Going through every frame of every
 * sample can thus take the square of a file's size. */
#ifndef TT_LOAD_DEPTH_H
#define TT_LOAD_DEPTH_H

#include "model/builder.h"

/* Whether the samples that will be gone through so are within the limit. If not, fills `err`. */
bool tt_check_depth(const struct tt_trace *trace, struct tt_needs needs, struct tt_error *err);

#endif
