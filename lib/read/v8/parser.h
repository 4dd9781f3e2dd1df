/* What parse.c and nodes.c share. */
#ifndef TT_READ_V8_PARSER_H
#define TT_READ_V8_PARSER_H

#include "read/v8/profile.h"

struct v8_parser {
    struct tt_v8_profile *profile;
    struct tt_builder *builder;
    struct tt_json *json;
};

static inline bool allocated(const struct v8_parser *parser, bool succeeded)
{
    return tt_trace_allocated(parser->builder->trace, succeeded);
}

static inline uint32_t parse_id(const struct v8_parser *parser)
{
    return tt_call_graph_id(tt_json_parse_integer(parser->json));
}

/* Gives a line or column that counts from 1, from one that counts from `first`. */
static inline uint32_t parse_position(const struct v8_parser *parser, int first)
{
    int64_t position = tt_json_parse_integer(parser->json);
    return position >= first && position < INT32_MAX ? (uint32_t)(position - first + 1) : 0;
}

/* Takes the list of nodes, or in the old form the one that holds them all. */
void parse_nodes(const struct v8_parser *parser);

#endif
