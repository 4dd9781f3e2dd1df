/* One OTLP span, with its events. */
#ifndef TT_READ_OTLP_SPAN_H
#define TT_READ_OTLP_SPAN_H

#include "model/builder.h"
#include "json/parser.h"

struct tt_otlp_reader {
    struct tt_builder *builder;
    struct tt_json json;
    bool keeps_args, has_span_list;
    /* The current resource's spans wait here, since its name may come after them. */
    TT_VECTOR(struct tt_linked_span) held;
};

/* Takes the next value, and holds the span and then its events, unless it is broken. */
void tt_otlp_parse_span(struct tt_otlp_reader *reader);

#endif
