/* A small YAML document as a plain tree with positions, read with libfyaml. An alias is the id of
 * the node it names, and a file is refused if it would be too large with its aliases written out.
 */
#ifndef TT_GATE_YAML_H
#define TT_GATE_YAML_H

#include "base/string_pool.h"
#include "io/input.h"

enum tt_yaml_type { TT_YAML_SCALAR, TT_YAML_LIST, TT_YAML_MAPPING };

struct tt_yaml_node {
    enum tt_yaml_type type;
    const char *text; /* of a scalar, and otherwise empty */
    tt_ids children;  /* a mapping's are its keys and values in turn */
    uint32_t line, column;
    size_t bytes; /* no more than it would take with its aliases written out */
};

struct tt_yaml {
    const char *path;
    struct tt_error *err;
    TT_VECTOR(struct tt_yaml_node) nodes; /* the root is the first */
    struct tt_pool strings;
    size_t steps; /* taken through mappings so far */
};

/* Borrows the input's name and error. Bad YAML is a usage error. Release it even if this fails. */
bool tt_yaml_read(struct tt_yaml *yaml, struct tt_input *in);
void tt_yaml_release(struct tt_yaml *yaml);

static inline const struct tt_yaml_node *tt_yaml_child(const struct tt_yaml *yaml,
                                                       const struct tt_yaml_node *node, size_t at)
{
    return &yaml->nodes.items[node->children.items[at]];
}

struct tt_yaml_member {
    const struct tt_yaml_node *key, *value;
};

typedef TT_VECTOR(struct tt_yaml_member) tt_yaml_members;

/* Fills an empty list with a mapping's members and those that it merges in with `<<`. Fails if a
 * key is there twice or is not a scalar, or once the document has cost too many steps. */
bool tt_yaml_list_members(struct tt_yaml *yaml, const struct tt_yaml_node *mapping,
                          tt_yaml_members *members);

/* Fills a usage error that starts with FILE:LINE:COLUMN, and returns false. */
TT_PRINTF(3)
bool tt_yaml_fail(const struct tt_yaml *yaml, const struct tt_yaml_node *at, const char *format,
                  ...);

#endif
