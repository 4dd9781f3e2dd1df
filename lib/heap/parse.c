/* The arrays of a snapshot. Ours grow with the rows that arrive, never on the header's word. */
#include <inttypes.h>

#include "base/sort.h"
#include "base/utf8.h"
#include "heap/header.h"
#include "heap/stages.h"
#include "json/numbers.h"

enum { BATCH = 2048 }; /* numbers, which stay in the first-level cache */

/* No heap is near this size, and sums of a few such sizes are still far from overflowing. */
#define MOST_BYTES (INT64_C(1) << 56)

enum member { NODES, EDGES, LOCATIONS, STRINGS, MEMBERS };
static const char *const member_names[] = {"nodes", "edges", "locations", "strings"};

struct parser {
    struct tt_heap *heap;
    struct tt_input *in;
    struct tt_json json;
    struct tt_heap_header header;
    const char *part; /* of the file, for messages */
    bool has[MEMBERS];
    size_t node_capacity, edge_capacity;
    TT_VECTOR(size_t) string_starts;
    int64_t edges_of_nodes; /* the sum of the nodes' own counts */
    int64_t last_string;    /* the highest that is referred to */
};

#define FAIL(parser, ...) \
    tt_fail_input((parser)->in->err, (parser)->in->name, TT_NO_OFFSET, __VA_ARGS__)

/* On failure the array is as it was. */
#define RESIZE(array, count) resize(&(array), count, sizeof *(array))

static bool resize(void *array, size_t count, size_t size)
{
    void *items;
    memcpy(&items, array, sizeof items);
    items = tt_reallocate(items, count, size);
    if (items)
        memcpy(array, &items, sizeof items);
    return items;
}

/* Whether `more` rows are within what the header claims and the limit allows. */
static bool may_add(struct parser *parser, const char *what, size_t count, size_t more,
                    int64_t claimed)
{
    const struct tt_heap *heap = parser->heap;
    if ((int64_t)(count + more) > claimed)
        return FAIL(parser, "the file holds more than the %" PRId64 " %s that its header claims",
                    claimed, what);
    return (int64_t)more + heap->node_count + heap->edge_count <=
               tt_limit(&parser->in->guard.limits, TT_LIMIT_HEAP) ||
           tt_input_fail_limit(parser->in, parser->json.at, TT_LIMIT_HEAP);
}

static bool reserve_nodes(struct parser *parser, size_t more)
{
    struct tt_heap *heap = parser->heap;
    if (!may_add(parser, "nodes", heap->node_count, more, parser->header.node_count))
        return false;
    if (heap->node_count + more <= parser->node_capacity)
        return true;
    size_t capacity = TT_MIN(2 * (heap->node_count + more), (size_t)parser->header.node_count);
    parser->node_capacity = capacity;
    return (RESIZE(heap->nodes.type, capacity) && RESIZE(heap->nodes.detachedness, capacity) &&
            RESIZE(heap->nodes.name, capacity) && RESIZE(heap->nodes.id, capacity) &&
            RESIZE(heap->nodes.self_size, capacity) &&
            RESIZE(heap->nodes.first_edge, capacity + 1)) ||
           tt_fail_memory(parser->in->err);
}

static bool reserve_edges(struct parser *parser, size_t more)
{
    struct tt_heap *heap = parser->heap;
    if (!may_add(parser, "edges", heap->edge_count, more, parser->header.edge_count))
        return false;
    if (heap->edge_count + more <= parser->edge_capacity)
        return true;
    size_t capacity = TT_MIN(2 * (heap->edge_count + more), (size_t)parser->header.edge_count);
    parser->edge_capacity = capacity;
    return (RESIZE(heap->edges.type, capacity) && RESIZE(heap->edges.name, capacity) &&
            RESIZE(heap->edges.to, capacity)) ||
           tt_fail_memory(parser->in->err);
}

/* The node whose row starts at `offset` in "nodes", or TT_HEAP_NONE. */
static inline uint32_t node_at(const struct tt_heap_header *header, int64_t offset)
{
    uint32_t width = (uint32_t)header->node.width;
    /* Dividing 32 bits is several times as fast. */
    int64_t node = offset <= UINT32_MAX ? (uint32_t)offset / width : offset / width;
    return node < header->node_count && node * width == offset ? (uint32_t)node : TT_HEAP_NONE;
}

static bool fail_type(struct parser *parser, const char *what, uint32_t index, int64_t type)
{
    return FAIL(parser, "%s %" PRIu32 " has the type %" PRId64 ", which the header does not name",
                what, index, type);
}

static bool fail_pointer(struct parser *parser, const char *what, size_t index, int64_t offset)
{
    const struct tt_heap_header *header = &parser->header;
    bool is_outside = offset / (int64_t)header->node.width >= header->node_count;
    return FAIL(
        parser, "%s %zu points to the offset %" PRId64 ", which is %s the %" PRId64 " nodes", what,
        index, offset, is_outside ? "outside" : "not the start of one of", header->node_count);
}

static bool add_nodes(struct parser *parser, const int64_t *row, size_t count)
{
    struct tt_heap *heap = parser->heap;
    const struct tt_row_layout *layout = &parser->header.node;
    const int *place = layout->place;
    if (!reserve_nodes(parser, count))
        return false;
    for (; count--; row += layout->width) {
        uint32_t node = heap->node_count++;
        int64_t type = row[place[TT_NODE_TYPE]], name = row[place[TT_NODE_NAME]];
        int64_t id = row[place[TT_NODE_ID]], size = row[place[TT_NODE_SIZE]];
        int64_t state =
            place[TT_NODE_DETACHEDNESS] == TT_NO_FIELD ? 0 : row[place[TT_NODE_DETACHEDNESS]];
        if (type >= (int64_t)layout->type_count)
            return fail_type(parser, "node", node, type);
        if (id > UINT32_MAX)
            return FAIL(parser, "node %" PRIu32 " has an id of more than 32 bits", node);
        heap->nodes.type[node] = layout->types[type];
        heap->nodes.detachedness[node] = state <= TT_DOM_DETACHED ? (uint8_t)state : TT_DOM_UNKNOWN;
        heap->nodes.name[node] = (uint32_t)name;
        heap->nodes.id[node] = (uint32_t)id;
        heap->nodes.self_size[node] = size;
        heap->nodes.first_edge[node] = (uint32_t)parser->edges_of_nodes;
        parser->edges_of_nodes = tt_add(parser->edges_of_nodes, row[place[TT_NODE_EDGES]]);
        parser->last_string = TT_MAX(parser->last_string, name);
        heap->total_size = tt_add(heap->total_size, size);
    }
    return true;
}

static bool add_edges(struct parser *parser, const int64_t *row, size_t count)
{
    struct tt_heap *heap = parser->heap;
    const struct tt_row_layout *layout = &parser->header.edge;
    if (!reserve_edges(parser, count))
        return false;
    for (; count--; row += layout->width) {
        uint32_t edge = heap->edge_count++;
        int64_t type = row[layout->place[TT_EDGE_TYPE]], name = row[layout->place[TT_EDGE_NAME]];
        int64_t offset = row[layout->place[TT_EDGE_TO]];
        uint32_t to = node_at(&parser->header, offset);
        if (type >= (int64_t)layout->type_count)
            return fail_type(parser, "edge", edge, type);
        if (to == TT_HEAP_NONE)
            return fail_pointer(parser, "edge", edge, offset);
        heap->edges.name[edge] = (uint32_t)name;
        heap->edges.to[edge] = to;
        heap->edges.type[edge] = layout->types[type];
        parser->last_string = TT_MAX(parser->last_string, name * tt_heap_edge_is_named(heap, edge));
    }
    return true;
}

static bool add_locations(struct parser *parser, const int64_t *row, size_t count)
{
    struct tt_heap *heap = parser->heap;
    const struct tt_heap_header *header = &parser->header;
    const int *place = header->location.place;
    for (; count--; row += header->location.width) {
        bool has_script = place[TT_AT_SCRIPT_NODE] != TT_NO_FIELD;
        uint32_t script =
            has_script ? node_at(header, row[place[TT_AT_SCRIPT_NODE]]) : TT_HEAP_NONE;
        struct tt_heap_location location = {
            .node = node_at(header, row[place[TT_AT_NODE]]),
            .script_id = (uint32_t)row[place[TT_AT_SCRIPT_ID]],
            .script_node = script == TT_HEAP_ROOT ? TT_HEAP_NONE : script,
            .line = (uint32_t)row[place[TT_AT_LINE]],
            .column = (uint32_t)row[place[TT_AT_COLUMN]],
        };
        if (location.node == TT_HEAP_NONE)
            return fail_pointer(parser, "location", heap->locations.count, row[place[TT_AT_NODE]]);
        if (!TT_PUSH(&heap->locations, location))
            return tt_fail_memory(parser->in->err);
    }
    return true;
}

static bool parse_rows(struct parser *parser, size_t width,
                       bool (*add)(struct parser *parser, const int64_t *rows, size_t count))
{
    int64_t numbers[BATCH];
    size_t wanted = width ? BATCH / width * width : 1, count;
    do {
        count = tt_json_parse_naturals(&parser->json, numbers, wanted);
        if (parser->json.status != TT_JSON_OK || !count)
            return true;
        if (!width)
            return FAIL(parser, "the header does not name the fields of the %s", parser->part);
        if (!add(parser, numbers, count / width))
            return false;
    } while (count == wanted);
    return count % width == 0 ||
           FAIL(parser, "the %s end within a row of %zu numbers", parser->part, width);
}

static bool append_repaired(tt_chars *to, struct tt_str text)
{
    if (tt_utf8_is_valid(text))
        return TT_APPEND(to, text.ptr, text.len);
    while (text.len) {
        char bytes[TT_UTF8_MAX_BYTES];
        size_t length = tt_utf8_encode(tt_utf8_next(&text), bytes);
        if (!TT_APPEND(to, bytes, length))
            return false;
    }
    return true;
}

static bool parse_strings(struct parser *parser)
{
    struct tt_heap *heap = parser->heap;
    if (!TT_PUSH(&parser->string_starts, 0))
        return tt_fail_memory(parser->in->err);
    while (tt_json_next_item(&parser->json)) {
        struct tt_json_value item = tt_json_parse_value(&parser->json);
        if (item.type == TT_JSON_NOTHING)
            break;
        if (item.type != TT_JSON_STRING)
            return FAIL(parser, "item %" PRIu32 " of the strings is not a string",
                        heap->string_count);
        if (heap->string_count++ == TT_MOST_ROWS)
            return FAIL(parser, "no more than %d strings can be read", TT_MOST_ROWS);
        if (!append_repaired(&heap->text, item.text) || !TT_PUSH(&heap->text, '\0') ||
            !TT_PUSH(&parser->string_starts, heap->text.count))
            return tt_fail_memory(parser->in->err);
    }
    return true;
}

static bool parse_member(struct parser *parser, struct tt_str key)
{
    enum member member = NODES;
    while (member < MEMBERS && !tt_str_is(key, member_names[member]))
        member++;
    if (member == MEMBERS) {
        tt_json_skip(&parser->json);
        return true;
    }
    parser->part = member_names[member];
    if (parser->has[member])
        return FAIL(parser, "the snapshot has \"%s\" twice", parser->part);
    parser->has[member] = tt_json_enter(&parser->json, '[');
    if (!parser->has[member])
        return parser->json.status != TT_JSON_OK ||
               FAIL(parser, "\"%s\" is not an array", parser->part);
    switch (member) {
    case NODES:
        return parse_rows(parser, parser->header.node.width, add_nodes);
    case EDGES:
        return parse_rows(parser, parser->header.edge.width, add_edges);
    case LOCATIONS:
        return parse_rows(parser, parser->header.location.width, add_locations);
    default:
        return parse_strings(parser);
    }
}

static bool parse_document(struct parser *parser)
{
    struct tt_json *json = &parser->json;
    struct tt_input *in = parser->in;
    struct tt_str key;
    bool ok = tt_json_enter(json, '{') && tt_json_next_key(json, &key) &&
              tt_heap_parse_header(json, &parser->header, &parser->heap->type_names);
    while (ok && tt_json_next_key(json, &key))
        ok = parse_member(parser, key);
    if (json->status == TT_JSON_NO_MEMORY)
        return tt_fail_memory(in->err);
    if (json->status == TT_JSON_BROKEN)
        return tt_fail_input(in->err, in->name, tt_json_offset(json), "%s", json->problem);
    if (json->status == TT_JSON_CUT)
        return tt_fail_input(in->err, in->name, tt_input_offset(in, in->end),
                             "the heap snapshot is cut short in or after its %s, and a part of one "
                             "cannot be read; was the process stopped while it wrote the file?",
                             parser->part);
    if (ok && tt_json_peek(json) != TT_JSON_END)
        return tt_fail_input(in->err, in->name, tt_json_offset(json),
                             "more text follows the end of the heap snapshot");
    return in->err->code == TT_OK && (ok || FAIL(parser, "the heap snapshot has no header"));
}

static bool check_count(struct parser *parser, const char *what, int64_t claimed, uint32_t count)
{
    return claimed == count ||
           FAIL(parser, "the header claims %" PRId64 " %s, but the file holds %" PRIu32, claimed,
                what, count);
}

static bool check_totals(struct parser *parser)
{
    const struct tt_heap *heap = parser->heap;
    if (!check_count(parser, "nodes", parser->header.node_count, heap->node_count) ||
        !check_count(parser, "edges", parser->header.edge_count, heap->edge_count))
        return false;
    if (parser->edges_of_nodes != heap->edge_count)
        return FAIL(parser, "the nodes claim %" PRId64 " edges, but the file holds %" PRIu32,
                    parser->edges_of_nodes, heap->edge_count);
    if (parser->last_string >= heap->string_count)
        return FAIL(parser, "a name is string %" PRId64 ", but the file holds %" PRIu32 " strings",
                    parser->last_string, heap->string_count);
    return tt_add(heap->total_size, parser->header.extra_native_bytes) <= MOST_BYTES ||
           FAIL(parser, "the sizes add up to more than any heap can hold");
}

static int compare_locations(const void *a, const void *b, const void *context)
{
    const struct tt_heap_location *first = a, *second = b;
    (void)context;
    return TT_COMPARE(first->node, second->node);
}

bool tt_heap_parse(struct tt_heap *heap, struct tt_input *in)
{
    struct parser parser = {
        .heap = heap, .in = in, .json = tt_json_from_input(in), .part = "header"};
    bool ok = parse_document(&parser) && check_totals(&parser);
    tt_json_release(&parser.json);
    heap->string_starts = parser.string_starts.items;
    if (!ok)
        return false;
    heap->nodes.first_edge[heap->node_count] = heap->edge_count;
    heap->total_size += parser.header.extra_native_bytes;
    return tt_sort(heap->locations.items, heap->locations.count, sizeof *heap->locations.items,
                   compare_locations, NULL) ||
           tt_fail_memory(in->err);
}
