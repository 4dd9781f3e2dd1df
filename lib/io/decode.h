/* Decoders to stack on an input. Each returns false after filling in->err. Corrupt data fails a
 * later read; data that merely stops early ends the input and sets `cut_short`. */
#ifndef TT_IO_DECODE_H
#define TT_IO_DECODE_H

#include "io/input.h"

/* Any number of gzip or zlib members. */
bool tt_decode_gzip(struct tt_input *in);

/* Any number of zstd frames. */
bool tt_decode_zstd(struct tt_input *in);

/* Stacks whichever decoders the first bytes call for, UTF-16 among them, and drops a byte-order
 * mark. */
bool tt_decode_detected(struct tt_input *in);

/* Opens `path` under `limits`, and stacks those decoders. Close `in` even if this fails. */
bool tt_open_decoded(struct tt_input *in, const char *path, const struct tt_limits *limits,
                     struct tt_error *err);

#endif
