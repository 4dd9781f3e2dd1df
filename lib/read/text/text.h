/* The readers of formats that are lines of text. */
#ifndef TT_READ_TEXT_TEXT_H
#define TT_READ_TEXT_TEXT_H

#include "read/reader.h"

bool tt_folded_sniff(struct tt_str head);
const char *tt_folded_read(struct tt_builder *builder, struct tt_input *in);

bool tt_perf_sniff(struct tt_str head);
const char *tt_perf_read(struct tt_builder *builder, struct tt_input *in);

bool tt_tick_log_sniff(struct tt_str head);
const char *tt_tick_log_read(struct tt_builder *builder, struct tt_input *in);

#endif
