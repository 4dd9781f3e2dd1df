/* OTLP's attributes, a list of {"key": K, "value": {"TYPEValue": V}}, as arguments. */
#ifndef TT_READ_OTLP_JSON_ATTRIBUTES_H
#define TT_READ_OTLP_JSON_ATTRIBUTES_H

#include "read/json_args.h"

/* Parses the next value, and appends its attributes to `list`, which is `depth` levels down. */
void tt_otlp_parse_attributes(struct tt_json *json, struct tt_trace *trace,
                              struct tt_arg_list *list, int depth);

/* Parses a resource, and gives the string that names its service, or 0. */
uint32_t tt_otlp_parse_service(struct tt_json *json, struct tt_trace *trace);

#endif
