/* Decoding base64. */
#ifndef TT_IO_BASE64_H
#define TT_IO_BASE64_H

#include "io/output.h"

/* False if `text` is not base64. */
bool tt_write_base64_decoded(struct tt_output *out, struct tt_str text);

/* From 0 to 63, or -1. */
int tt_base64_digit(char c);

#endif
