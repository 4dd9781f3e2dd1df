/* What OTLP's two encodings share. Requests hold resources, which hold scopes, which hold spans
 * with their events. A reader fills a draft for each span and event, and ends each level here. */
#ifndef TT_READ_OTLP_SPAN_BUILDER_H
#define TT_READ_OTLP_SPAN_BUILDER_H

#include "io/output.h"
#include "model/args.h"
#include "model/builder.h"

struct otlp_spans {
    struct tt_builder *builder;
    bool keeps_attributes;
    /* The current resource's spans wait here, since its name may come after them. */
    TT_VECTOR(struct tt_linked_span) held;
    struct tt_output hex;
};

/* Start from zero. */
struct otlp_draft {
    struct tt_linked_span span;
    struct tt_arg_list args;
    int64_t start, end; /* 0 if there is none */
    uint32_t name;
    uint64_t kind;  /* OTLP's number */
    int64_t offset; /* in the file */
};

enum otlp_id { OTLP_TRACE_ID, OTLP_SPAN_ID, OTLP_PARENT_ID };

struct otlp_spans otlp_spans_of(struct tt_builder *builder);
void otlp_spans_release(struct otlp_spans *spans);

/* Valid until the next call. */
struct tt_str otlp_hex(struct otlp_spans *spans, struct tt_str bytes);

/* `text` should be hex, but any text serves so long as it tells ids apart. */
void otlp_set_id(struct otlp_spans *spans, struct otlp_draft *draft, enum otlp_id which,
                 struct tt_str text);
void otlp_set_status_code(struct otlp_spans *spans, struct otlp_draft *draft, uint64_t code);
void otlp_set_status_message(struct otlp_spans *spans, struct otlp_draft *draft,
                             struct tt_str message);

/* Keeps a place for a span ahead of its events, and returns it. */
size_t otlp_begin_span(struct otlp_spans *spans);

/* Each counts a draft without valid times as broken, and leaves it out. */
void otlp_add_event(struct otlp_spans *spans, struct otlp_draft *draft);
void otlp_end_span(struct otlp_spans *spans, size_t place, struct otlp_draft *draft);

/* Leaves out a span that was begun, with its events. */
void otlp_drop_span(struct otlp_spans *spans, size_t place);

/* `first` is how many spans were held when the scope began. The names are strings, or 0. */
void otlp_end_scope(struct otlp_spans *spans, size_t first, uint32_t name);
void otlp_end_resource(struct otlp_spans *spans, uint32_t service);

/* The string that an attribute of a resource gives as its service's name, or else `otherwise`. */
uint32_t otlp_service_name(const struct tt_trace *trace, struct tt_arg attribute,
                           uint32_t otherwise);

#define OTLP_NO_TRACES "OpenTelemetry metrics or logs, which are not read; export traces"

#endif
