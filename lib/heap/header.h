/* The member "snapshot" of a heap snapshot, which says how the arrays after it are laid out. */
#ifndef TT_HEAP_HEADER_H
#define TT_HEAP_HEADER_H

#include "heap/heap.h"
#include "json/parser.h"

/* The fields that are read, of each kind of row. Only the last of a node and of a location may be
 * missing. */
enum { TT_NODE_TYPE, TT_NODE_NAME, TT_NODE_ID, TT_NODE_SIZE, TT_NODE_EDGES, TT_NODE_DETACHEDNESS };
enum { TT_EDGE_TYPE, TT_EDGE_NAME, TT_EDGE_TO };
enum { TT_AT_NODE, TT_AT_SCRIPT_ID, TT_AT_LINE, TT_AT_COLUMN, TT_AT_SCRIPT_NODE };

enum { TT_MOST_FIELDS_READ = 6, TT_MOST_FIELDS = 64, TT_MOST_TYPES = 200, TT_NO_FIELD = -1 };

/* So that a node's or an edge's number, and a distance, fit in 31 bits. */
enum { TT_MOST_ROWS = 2000000000 };

struct tt_row_layout {
    size_t width;
    int place[TT_MOST_FIELDS_READ]; /* of each field in a row, or TT_NO_FIELD */
    size_t type_count;
    uint8_t types[TT_MOST_TYPES]; /* ours, by the file's number */
};

struct tt_heap_header {
    struct tt_row_layout node, edge, location; /* a file without locations may have no width */
    int64_t node_count, edge_count;            /* as claimed */
    int64_t extra_native_bytes;
};

/* Parses the value at `json`, and puts the name of each node type in `type_names`, as the string
 * whose id is 1 more. False after a fault of the JSON, or after filling json->in->err. */
bool tt_heap_parse_header(struct tt_json *json, struct tt_heap_header *header,
                          struct tt_pool *type_names);

#endif
