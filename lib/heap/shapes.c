#include "heap/shapes.h"

#include <stdio.h>

#include "base/hash.h"
#include "base/sort.h"

enum {
    LONGEST_NAME = 120,  /* in UTF-16 units, as JavaScript counts */
    RAREST_SHAPE = 1000, /* one in so many plain objects */
};

struct shape {
    uint32_t name;
    uint32_t first_key, key_count;
    uint32_t next; /* 1 more than the index of another that starts with the same key, or 0 */
};

/* Keys, which are the names of properties, and the names of shapes are ids in `texts`. */
struct tt_heap_shapes {
    struct tt_pool texts;
    TT_VECTOR(struct shape) list; /* the commonest first */
    tt_ids keys;
    tt_ids starting_with; /* by key, as `next` is */
};

/* The plain objects that have the same properties in the same order. There are few such groups, so
 * all else is done once for each. */
struct group {
    uint32_t node; /* the first */
    uint32_t count;
    uint32_t name;
};

struct grouping {
    struct tt_heap *heap;
    TT_VECTOR(struct group) groups;
    struct tt_index index;
    int64_t objects;
};

/* The first edge of `node` from `edge` on that is a property, or the end of its edges. */
static inline uint32_t next_property(const struct tt_heap *heap, uint32_t node, uint32_t edge)
{
    while (edge < heap->nodes.first_edge[node + 1] && heap->edges.type[edge] != TT_EDGE_PROPERTY)
        edge++;
    return edge;
}

#define FOR_PROPERTIES(edge, heap, node)                                            \
    for (uint32_t edge = next_property(heap, node, (heap)->nodes.first_edge[node]); \
         (edge) < (heap)->nodes.first_edge[(node) + 1];                             \
         (edge) = next_property(heap, node, (edge) + 1))

static bool have_same_properties(const struct tt_heap *heap, uint32_t a, uint32_t b)
{
    uint32_t other = next_property(heap, b, heap->nodes.first_edge[b]),
             end = heap->nodes.first_edge[b + 1];
    FOR_PROPERTIES (edge, heap, a) {
        if (other == end || heap->edges.name[edge] != heap->edges.name[other])
            return false;
        other = next_property(heap, b, other + 1);
    }
    return other == end;
}

static bool join_group(struct grouping *grouping, uint32_t node, uint32_t *group)
{
    const struct tt_heap *heap = grouping->heap;
    uint64_t hash = 0;
    FOR_PROPERTIES (edge, heap, node)
        hash = tt_hash_word(hash, heap->edges.name[edge]);
    struct tt_probe probe = tt_index_probe(&grouping->index, hash);
    uint32_t id = tt_probe_next(&probe);
    while (id && !have_same_properties(heap, node, grouping->groups.items[id - 1].node))
        id = tt_probe_next(&probe);
    if (!id && !(TT_PUSH(&grouping->groups, (struct group){.node = node}) &&
                 tt_index_add(&grouping->index, hash, grouping->groups.count)))
        return false;
    *group = (id ? id : (uint32_t)grouping->groups.count) - 1;
    grouping->groups.items[*group].count++;
    grouping->objects++;
    return true;
}

/* Finding shapes. Each group proposes one, and those that enough objects propose are kept. */

static size_t utf16_length(const char *text, size_t bytes)
{
    size_t units = 0;
    for (size_t i = 0; i < bytes; i++)
        units += (size_t)((text[i] & 0xC0) != 0x80) + ((unsigned char)text[i] >= 0xF0);
    return units;
}

/* Appends a key, as JSON.stringify() writes it if it could be taken for part of the list. */
static bool append_key(tt_chars *name, struct tt_str key)
{
    static const char punctuation[] = ",'\"{}", special[] = "\"\\\b\f\n\r\t",
                      letters[] = "\"\\bfnrt";
    bool needs_quotes = false;
    for (size_t i = 0; i < key.len; i++)
        needs_quotes |= memchr(punctuation, key.ptr[i], sizeof punctuation - 1) != NULL;
    if (!needs_quotes)
        return TT_APPEND(name, key.ptr, key.len);
    bool ok = TT_PUSH(name, '"');
    for (size_t i = 0; ok && i < key.len; i++) {
        const char *found = memchr(special, key.ptr[i], sizeof special - 1);
        char escape[sizeof "\\u0000"] = {key.ptr[i]};
        if (found)
            snprintf(escape, sizeof escape, "\\%c", letters[found - special]);
        else if ((unsigned char)key.ptr[i] < ' ')
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)key.ptr[i]);
        ok = TT_APPEND(name, escape, strlen(escape));
    }
    return ok && TT_PUSH(name, '"');
}

/* Writes the name of the shape that `node` proposes, and counts the keys that fit in it. */
static bool propose(const struct tt_heap *heap, uint32_t node, tt_chars *name, uint32_t *key_count)
{
    name->count = *key_count = 0;
    if (!TT_PUSH(name, '{'))
        return false;
    FOR_PROPERTIES (edge, heap, node) {
        struct tt_str key = tt_heap_string(heap, heap->edges.name[edge]);
        size_t before = name->count, separator = before > 1 ? strlen(", ") : 0;
        if (tt_str_is(key, "__proto__"))
            continue;
        if (!TT_APPEND(name, ", ", separator) || !append_key(name, key))
            return false;
        if (separator && utf16_length(name->items, name->count) - separator > LONGEST_NAME) {
            name->count = before;
            break;
        }
        ++*key_count;
    }
    return TT_PUSH(name, '}');
}

struct proposal {
    int64_t rank; /* minus the number of objects, so that the commonest sorts first */
    uint32_t name, node, key_count;
};

static bool keep_shape(struct tt_heap_shapes *shapes, const struct tt_heap *heap,
                       const struct proposal *proposal, struct tt_str name)
{
    struct shape shape = {.first_key = (uint32_t)shapes->keys.count};
    FOR_PROPERTIES (edge, heap, proposal->node) {
        struct tt_str text = tt_heap_string(heap, heap->edges.name[edge]);
        uint32_t key;
        if (shape.key_count == proposal->key_count || tt_str_is(text, "__proto__"))
            continue;
        if (!tt_pool_intern(&shapes->texts, text, &key) || !TT_PUSH(&shapes->keys, key))
            return false;
        shape.key_count++;
    }
    if (!tt_pool_intern(&shapes->texts, name, &shape.name) ||
        !TT_EXTEND(&shapes->starting_with, shapes->texts.strings.count + 1))
        return false;
    uint32_t *first = &shapes->starting_with.items[shapes->keys.items[shape.first_key]];
    shape.next = *first;
    *first = (uint32_t)shapes->list.count + 1;
    return TT_PUSH(&shapes->list, shape);
}

static bool find_shapes(const struct grouping *grouping, struct tt_heap_shapes *shapes)
{
    TT_VECTOR(struct proposal) proposals = {0}; /* by the id of the name - 1, until sorted */
    struct tt_pool names = {0};
    tt_chars name = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < grouping->groups.count; i++) {
        const struct group *group = &grouping->groups.items[i];
        struct proposal proposal = {.node = group->node};
        ok = propose(grouping->heap, group->node, &name, &proposal.key_count);
        if (!ok || !proposal.key_count)
            continue;
        ok = tt_pool_intern(&names, (struct tt_str){name.items, name.count}, &proposal.name) &&
             (proposal.name <= proposals.count || TT_PUSH(&proposals, proposal));
        if (ok)
            proposals.items[proposal.name - 1].rank -= group->count;
    }
    ok = ok && tt_sort_by_key(proposals.items, proposals.count, sizeof *proposals.items);
    for (size_t i = 0; ok && i < proposals.count; i++) {
        const struct proposal *proposal = &proposals.items[i];
        if (-proposal->rank < 2 || -proposal->rank * RAREST_SHAPE < grouping->objects)
            break;
        ok = keep_shape(shapes, grouping->heap, proposal, tt_pool_get(&names, proposal->name));
    }
    free(proposals.items);
    tt_pool_release(&names);
    free(name.items);
    return ok;
}

/* Matching. An object takes the shape with the most keys among those whose keys it has. */

struct matcher {
    const struct tt_heap_shapes *shapes;
    int64_t *has; /* by key: how often the object has it */
    tt_ids keys;  /* those that it has, once each */
};

static bool fits(struct matcher *matcher, const struct shape *shape)
{
    const uint32_t *keys = &matcher->shapes->keys.items[shape->first_key];
    uint32_t taken = 0;
    while (taken < shape->key_count && matcher->has[keys[taken]])
        matcher->has[keys[taken++]]--;
    bool has_all = taken == shape->key_count;
    while (taken)
        matcher->has[keys[--taken]]++;
    return has_all;
}

static const struct shape *best_shape(struct matcher *matcher)
{
    const struct tt_heap_shapes *shapes = matcher->shapes;
    const struct shape *best = NULL;
    for (size_t i = 0; i < matcher->keys.count; i++)
        for (uint32_t id = shapes->starting_with.items[matcher->keys.items[i]]; id;) {
            const struct shape *shape = &shapes->list.items[id - 1];
            bool is_better = !best || shape->key_count > best->key_count ||
                             (shape->key_count == best->key_count && shape < best);
            if (is_better && fits(matcher, shape))
                best = shape;
            id = shape->next;
        }
    return best;
}

static bool name_group(struct matcher *matcher, struct tt_heap *heap, struct group *group)
{
    const struct tt_heap_shapes *shapes = matcher->shapes;
    FOR_PROPERTIES (edge, heap, group->node) {
        struct tt_str text = tt_heap_string(heap, heap->edges.name[edge]);
        uint32_t key = tt_pool_find(&shapes->texts, text);
        if (shapes->list.count && (key || !text.len) && !matcher->has[key]++ &&
            !TT_PUSH(&matcher->keys, key))
            return false;
    }
    const struct shape *shape = best_shape(matcher);
    while (matcher->keys.count)
        matcher->has[matcher->keys.items[--matcher->keys.count]] = 0;
    return tt_pool_intern(&heap->class_names,
                          shape ? tt_pool_get(&shapes->texts, shape->name) : tt_str_of("Object"),
                          &group->name);
}

static bool name_groups(struct grouping *grouping, const struct tt_heap_shapes *shapes)
{
    struct matcher matcher = {shapes,
                              tt_allocate(shapes->texts.strings.count + 1, sizeof *matcher.has)};
    bool ok = matcher.has;
    for (size_t i = 0; ok && i < grouping->groups.count; i++)
        ok = name_group(&matcher, grouping->heap, &grouping->groups.items[i]);
    free(matcher.has);
    free(matcher.keys.items);
    return ok;
}

bool tt_heap_name_plain_objects(struct tt_heap *heap, const struct tt_heap_shapes *shapes,
                                uint32_t *names)
{
    struct grouping grouping = {.heap = heap};
    bool ok = true;
    for (uint32_t node = 0; ok && node < heap->node_count; node++)
        if (tt_heap_is_plain_object(heap, node))
            ok = join_group(&grouping, node, &names[node]);
    if (ok && !shapes) {
        shapes = heap->shapes = tt_allocate(1, sizeof *heap->shapes);
        ok = shapes && find_shapes(&grouping, heap->shapes);
    }
    ok = ok && name_groups(&grouping, shapes);
    for (uint32_t node = 0; ok && grouping.groups.count && node < heap->node_count; node++)
        if (tt_heap_is_plain_object(heap, node))
            names[node] = grouping.groups.items[names[node]].name;
    free(grouping.groups.items);
    tt_index_release(&grouping.index);
    return ok;
}

void tt_heap_shapes_free(struct tt_heap_shapes *shapes)
{
    if (!shapes)
        return;
    tt_pool_release(&shapes->texts);
    free(shapes->list.items);
    free(shapes->keys.items);
    free(shapes->starting_with.items);
    free(shapes);
}
