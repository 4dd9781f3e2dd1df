#include "heap/header.h"

#include <inttypes.h>

static const char *const node_fields[] = {"type",       "name",         "id", "self_size",
                                          "edge_count", "detachedness", NULL};
static const char *const edge_fields[] = {"type", "name_or_index", "to_node", NULL};
static const char *const location_fields[] = {"object_index", "script_id",           "line",
                                              "column",       "script_object_index", NULL};

/* In the order of their enums. */
static const char *const node_types[] = {"hidden",
                                         "array",
                                         "string",
                                         "object",
                                         "code",
                                         "closure",
                                         "regexp",
                                         "number",
                                         "native",
                                         "synthetic",
                                         "concatenated string",
                                         "sliced string",
                                         "symbol",
                                         "bigint",
                                         "object shape",
                                         NULL};
static const char *const edge_types[] = {"context", "element",  "property", "internal",
                                         "hidden",  "shortcut", "weak",     NULL};

#define FAIL(json, ...) \
    tt_fail_input((json)->in->err, (json)->in->name, tt_json_offset(json), __VA_ARGS__)

/* The index of `name`, or that of the NULL at the end. */
static size_t index_of(const char *const *names, struct tt_str name)
{
    size_t index = 0;
    while (names[index] && !tt_str_is(name, names[index]))
        index++;
    return index;
}

static bool parse_fields(struct tt_json *json, const char *const *names,
                         struct tt_row_layout *layout)
{
    for (size_t field = 0; field < TT_MOST_FIELDS_READ; field++)
        layout->place[field] = TT_NO_FIELD;
    layout->width = 0;
    for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json); layout->width++) {
        if (layout->width == TT_MOST_FIELDS)
            return FAIL(json, "the header gives a row more than %d fields", TT_MOST_FIELDS);
        size_t field = index_of(names, tt_json_parse_value(json).text);
        if (names[field])
            layout->place[field] = (int)layout->width;
    }
    return true;
}

/* A type of node that we do not know keeps its name, for its class. */
static bool add_node_type(struct tt_json *json, struct tt_pool *names, struct tt_str name,
                          uint8_t *type)
{
    uint32_t id;
    if (!tt_pool_intern(names, name.len ? name : tt_str_of("unknown"), &id))
        return tt_fail_memory(json->in->err);
    *type = (uint8_t)(id - 1);
    return true;
}

/* The names are the first item of an array that describes every field. `names` is NULL for edges.
 */
static bool parse_types(struct tt_json *json, struct tt_pool *names, struct tt_row_layout *layout)
{
    if (!tt_json_enter(json, '[') || !tt_json_next_item(json))
        return true;
    for (bool array = tt_json_enter(json, '['); array && tt_json_next_item(json);) {
        if (layout->type_count == TT_MOST_TYPES)
            return FAIL(json, "the header names more than %d types", TT_MOST_TYPES);
        struct tt_str name = tt_json_parse_value(json).text;
        uint8_t *type = &layout->types[layout->type_count++];
        if (!names)
            *type = (uint8_t)index_of(edge_types, name);
        else if (!add_node_type(json, names, name, type))
            return false;
    }
    while (tt_json_next_item(json))
        tt_json_skip(json);
    return true;
}

static bool parse_meta(struct tt_json *json, struct tt_heap_header *header,
                       struct tt_pool *type_names)
{
    bool ok = true;
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); ok && object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "node_fields"))
            ok = parse_fields(json, node_fields, &header->node);
        else if (tt_str_is(key, "edge_fields"))
            ok = parse_fields(json, edge_fields, &header->edge);
        else if (tt_str_is(key, "location_fields"))
            ok = parse_fields(json, location_fields, &header->location);
        else if (tt_str_is(key, "node_types"))
            ok = parse_types(json, type_names, &header->node);
        else if (tt_str_is(key, "edge_types"))
            ok = parse_types(json, NULL, &header->edge);
        else
            tt_json_skip(json);
    }
    return ok;
}

static bool has_fields(struct tt_json *json, const char *key, const struct tt_row_layout *layout,
                       const char *const *names, size_t needed)
{
    for (size_t field = 0; field < needed; field++)
        if (!layout->width || layout->place[field] == TT_NO_FIELD)
            return FAIL(json, "the header's \"%s\" lacks \"%s\"", key, names[field]);
    return true;
}

static bool check_count(struct tt_json *json, const char *what, int64_t count, int64_t least)
{
    if (count < least)
        return FAIL(json, "the header's \"%s_count\" is missing, or is less than %" PRId64, what,
                    least);
    return count <= TT_MOST_ROWS ||
           FAIL(json, "the header claims %" PRId64 " %ss, and no more than %d can be read", count,
                what, TT_MOST_ROWS);
}

static bool check(struct tt_json *json, const struct tt_heap_header *header)
{
    return has_fields(json, "node_fields", &header->node, node_fields, TT_NODE_DETACHEDNESS) &&
           has_fields(json, "edge_fields", &header->edge, edge_fields, TT_EDGE_TO + 1) &&
           (!header->location.width || has_fields(json, "location_fields", &header->location,
                                                  location_fields, TT_AT_SCRIPT_NODE)) &&
           check_count(json, "node", header->node_count, 1) &&
           check_count(json, "edge", header->edge_count, 0) &&
           (header->extra_native_bytes >= 0 ||
            FAIL(json, "the header's \"extra_native_bytes\" is not a size"));
}

bool tt_heap_parse_header(struct tt_json *json, struct tt_heap_header *header,
                          struct tt_pool *type_names)
{
    *header = (struct tt_heap_header){.node_count = -1, .edge_count = -1};
    bool ok = true;
    uint8_t type;
    for (const char *const *name = node_types; ok && *name; name++)
        ok = add_node_type(json, type_names, tt_str_of(*name), &type);
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); ok && object && tt_json_next_key(json, &key);) {
        if (tt_str_is(key, "meta"))
            ok = parse_meta(json, header, type_names);
        else if (tt_str_is(key, "node_count"))
            header->node_count = tt_json_parse_integer(json);
        else if (tt_str_is(key, "edge_count"))
            header->edge_count = tt_json_parse_integer(json);
        else if (tt_str_is(key, "extra_native_bytes"))
            header->extra_native_bytes = tt_json_parse_integer(json);
        else
            tt_json_skip(json);
    }
    return ok && json->status == TT_JSON_OK && check(json, header);
}

bool tt_heap_sniff(struct tt_str head)
{
    struct tt_json json = tt_json_from_memory(head);
    struct tt_str key;
    bool found = false;
    if (tt_json_peek(&json) == '{' && tt_json_enter(&json, '{') && tt_json_next_key(&json, &key) &&
        tt_str_is(key, "snapshot") && tt_json_enter(&json, '{'))
        while (!found && tt_json_next_key(&json, &key)) {
            found = tt_str_is(key, "meta");
            tt_json_skip(&json);
        }
    tt_json_release(&json);
    return found;
}
