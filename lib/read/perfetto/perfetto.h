/* The reader for Perfetto's protobuf traces. See struct tt_reader for the contract. */
#ifndef TT_READ_PERFETTO_PERFETTO_H
#define TT_READ_PERFETTO_PERFETTO_H

#include "io/output.h"
#include "io/read_ahead.h"
#include "model/builder.h"

bool tt_perfetto_sniff(struct tt_str head);
void tt_perfetto_preparse(struct tt_preparse_block *block);
const char *tt_perfetto_read(struct tt_builder *builder, struct tt_input *in);

/* Writes each packet in protobuf's text format, with fields that proto/ does not declare by number.
 * Sets `cut_at` to where the file is cut short, or to TT_NONE. False after filling in->err. */
bool tt_perfetto_dump(struct tt_input *in, struct tt_output *out, int64_t *cut_at);

#endif
