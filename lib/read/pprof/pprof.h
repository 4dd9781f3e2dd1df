/* The reader of pprof's profiles. */
#ifndef TT_READ_PPROF_PPROF_H
#define TT_READ_PPROF_PPROF_H

#include "read/reader.h"

bool tt_pprof_sniff(struct tt_str head);
const char *tt_pprof_read(struct tt_builder *builder, struct tt_input *in);

#endif
