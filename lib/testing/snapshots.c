#include "testing/snapshots.h"

#include "base/number.h"
#include "base/string_pool.h"

/* Not in V8's order, which a reader must not rely on. */
#define NODE_TYPES \
    "synthetic,object,hidden,array,string,code,closure,regexp,native,object shape,wasm object"
#define EDGE_TYPES "element,hidden,property,context,internal,shortcut,weak"
enum { NODE_FIELDS = 6, NUMBERED_EDGE_TYPES = 2 };

struct writer {
    struct tt_output nodes, edges, locations;
    struct tt_pool strings;
    size_t edge_count;
};

static size_t index_in(const char *list, struct tt_str name)
{
    struct tt_str rest = tt_str_of(list), item;
    for (size_t index = 0; tt_str_split(&rest, ',', &item); index++)
        if (tt_str_equal(item, name))
            return index;
    ck_abort_msg("no type is called %.*s", TT_STR_ARGS(name));
    return 0;
}

static uint64_t intern(struct writer *writer, struct tt_str text)
{
    uint32_t id = 0;
    if (!tt_pool_intern(&writer->strings, text, &id))
        ck_abort_msg("out of memory");
    return id;
}

static uint64_t number_of(struct tt_str text)
{
    uint64_t number = 0;
    if (!tt_parse_unsigned(text, &number))
        ck_abort_msg("%.*s is no number", TT_STR_ARGS(text));
    return number;
}

static void write_row(struct tt_output *out, const uint64_t *row, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        tt_write_text(out, tt_output_text(out).len ? "," : "");
        tt_write_unsigned(out, row[i]);
    }
}

static size_t write_edges(struct writer *writer, const char *edges)
{
    size_t before = writer->edge_count;
    struct tt_str rest = tt_str_of(edges ? edges : ""), edge, type;
    for (; rest.len && tt_str_split(&rest, '|', &edge); writer->edge_count++) {
        tt_str_split(&edge, ':', &type);
        struct tt_str name = edge;
        while (name.ptr[--name.len] != '>')
            continue;
        size_t index = index_in(EDGE_TYPES, type);
        uint64_t row[] = {index,
                          index < NUMBERED_EDGE_TYPES ? number_of(name) : intern(writer, name),
                          number_of(tt_str_after(edge, name.len + 1)) * NODE_FIELDS};
        write_row(&writer->edges, row, TT_COUNT(row));
    }
    return writer->edge_count - before;
}

static void write_names(struct tt_output *out, const char *key, const char *list, const char *end)
{
    tt_write_text(out, key);
    tt_write_char(out, '"');
    for (; *list; list++)
        tt_write(out, *list == ',' ? tt_str_of("\",\"") : (struct tt_str){list, 1});
    tt_write_char(out, '"');
    tt_write_text(out, end);
}

static void write_file(struct tt_output *out, struct writer *writer, size_t count)
{
    write_names(out, "{\"snapshot\":{\"meta\":{\"node_fields\":[",
                "type,name,id,self_size,edge_count,detachedness", "],");
    write_names(out, "\"node_types\":[[", NODE_TYPES, "]],");
    write_names(out, "\"edge_fields\":[", "type,name_or_index,to_node", "],");
    write_names(out, "\"edge_types\":[[", EDGE_TYPES, "]],");
    write_names(out, "\"location_fields\":[", "object_index,script_id,line,column", "]},");
    tt_write_text(out, tt_test_format("\"node_count\":%zu,\"edge_count\":%zu},\"nodes\":[", count,
                                      writer->edge_count));
    tt_write(out, tt_test_keep(&writer->nodes));
    tt_write_text(out, "],\"edges\":[");
    tt_write(out, tt_test_keep(&writer->edges));
    tt_write_text(out, "],\"locations\":[");
    tt_write(out, tt_test_keep(&writer->locations));
    tt_write_text(out, "],\"strings\":[\"");
    for (uint32_t id = 1; id <= writer->strings.strings.count; id++) {
        tt_write_text(out, "\",\"");
        tt_write(out, tt_pool_get(&writer->strings, id));
    }
    tt_write_text(out, "\"]}");
}

struct tt_str tt_test_snapshot(const struct tt_test_node *nodes, size_t count)
{
    struct writer writer = {{TT_TO_MEMORY}, {TT_TO_MEMORY}, {TT_TO_MEMORY}};
    for (size_t i = 0; i < count; i++) {
        const struct tt_test_node *node = &nodes[i];
        uint64_t name = intern(&writer, tt_str_of(node->name));
        uint64_t row[NODE_FIELDS] = {index_in(NODE_TYPES, tt_str_of(node->type)),
                                     name,
                                     2 * i + 1,
                                     (uint64_t)node->size,
                                     write_edges(&writer, node->edges),
                                     (uint64_t)node->detachedness};
        write_row(&writer.nodes, row, NODE_FIELDS);
        if (node->line)
            write_row(&writer.locations,
                      (uint64_t[]){i * NODE_FIELDS, 7, (uint64_t)node->line - 1, 0}, 4);
    }
    struct tt_output out = {TT_TO_MEMORY};
    write_file(&out, &writer, count);
    tt_pool_release(&writer.strings);
    return tt_test_keep(&out);
}
