/* OpenTelemetry's OTLP/JSON: one export request, or several in a row. See read/reader.h. */
#ifndef TT_READ_OTLP_OTLP_H
#define TT_READ_OTLP_OTLP_H

#include "read/reader.h"

bool tt_otlp_sniff(struct tt_str head);
const char *tt_otlp_read(struct tt_builder *builder, struct tt_input *in);

#endif
