/* JSON values as events' arguments. Both Trace Event JSON and Perfetto protobuf hold them. */
#ifndef TT_READ_JSON_ARGS_H
#define TT_READ_JSON_ARGS_H

#include "model/args.h"
#include "json/parser.h"

/* Parses the next value as an argument with no key, `depth` levels down. */
struct tt_arg tt_json_parse_arg(struct tt_json *json, struct tt_trace *trace, int depth);

/* Releases a parser that read part of an event, and passes on if it ran out of memory. */
void tt_json_finish(struct tt_json *json, struct tt_trace *trace);

#endif
