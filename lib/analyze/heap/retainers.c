#include "analyze/heap/retainers.h"

#include <ctype.h>

#include "base/sort.h"

enum {
    LONGEST_PERIOD = 4,
    LONGEST_PROPERTY = 40,
    MOST_PROPERTIES = 100, /* a plain object with more is a dictionary */
    MOST_DIGITS = 4,       /* a name with more is an id or a token */
};

static bool is_identifier(struct tt_str name)
{
    for (size_t i = 0; i < name.len; i++) {
        unsigned char c = (unsigned char)name.ptr[i];
        if (!(isalpha(c) || (i && isdigit(c)) || c == '_' || c == '$' || c == '#' || c >= 0x80))
            return false;
    }
    return name.len && name.len <= LONGEST_PROPERTY;
}

static size_t count_digits(struct tt_str name)
{
    size_t count = 0;
    for (size_t i = 0; i < name.len; i++)
        count += isdigit((unsigned char)name.ptr[i]) != 0;
    return count;
}

static bool is_key(const struct tt_heap *heap, uint32_t holder, struct tt_str name)
{
    if (heap->nodes.first_edge[holder + 1] - heap->nodes.first_edge[holder] > MOST_PROPERTIES &&
        tt_str_is(tt_heap_node_name(heap, holder), "Object"))
        return true;
    return (!is_identifier(name) && !tt_str_matches(name, "<symbol*>,get *,set *")) ||
           count_digits(name) > MOST_DIGITS;
}

static enum tt_reference reference_of(const struct tt_heap *heap, uint32_t holder, uint32_t edge)
{
    if (!tt_heap_edge_is_named(heap, edge))
        return heap->nodes.type[holder] == TT_NODE_OBJECT &&
                       heap->edges.type[edge] == TT_EDGE_ELEMENT
                   ? TT_REFERENCE_ELEMENT
                   : TT_REFERENCE_UNNAMED;
    struct tt_str name = tt_heap_string(heap, heap->edges.name[edge]);
    if (heap->edges.type[edge] == TT_EDGE_CONTEXT)
        return TT_REFERENCE_VARIABLE;
    if (heap->edges.type[edge] == TT_EDGE_PROPERTY)
        return is_key(heap, holder, name) ? TT_REFERENCE_KEY : TT_REFERENCE_PROPERTY;
    if (tt_is_weak_map_edge(heap, edge))
        return TT_REFERENCE_WEAK_MAP;
    if (tt_str_matches(name, "table,elements"))
        return TT_REFERENCE_ELEMENT;
    return is_identifier(name) ? TT_REFERENCE_INTERNAL : TT_REFERENCE_UNNAMED;
}

/* The same for steps that look alike. Classes of one name do. */
static struct tt_key key_of(const struct tt_heap *heap, struct tt_retainer_step step)
{
    uint64_t type = heap->nodes.type[step.node];
    uint64_t name = type == TT_NODE_CLOSURE || type == TT_NODE_SYNTHETIC
                        ? heap->nodes.name[step.node]
                        : heap->classes.items[heap->nodes.class_id[step.node]].name;
    return (struct tt_key){type << 32 | name, (uint64_t)step.reference << 32 | step.name,
                           (uint64_t)step.period << 32 | step.before};
}

static uint32_t intern(struct tt_retainers *retainers, struct tt_retainer_step step)
{
    struct tt_key key = key_of(retainers->program->heap, step);
    uint32_t path = tt_map_get(&retainers->paths, key);
    if (path)
        return path;
    path = (uint32_t)retainers->steps.count;
    if (TT_PUSH(&retainers->steps, step) && tt_map_put(&retainers->paths, key, path))
        return path;
    retainers->out_of_memory = true;
    return 0;
}

/* If the path ends with the same steps twice, goes back to the end of the first time. */
static struct tt_retainer_step fold(const struct tt_retainers *retainers,
                                    struct tt_retainer_step step)
{
    struct tt_retainer_step last[2 * LONGEST_PERIOD] = {step};
    struct tt_key keys[TT_COUNT(last)];
    for (size_t count = 1; count <= TT_COUNT(last); count++) {
        keys[count - 1] = key_of(retainers->program->heap, last[count - 1]);
        size_t period = count / 2, same = 0;
        while (count % 2 == 0 && same < period && keys[same].a == keys[same + period].a &&
               keys[same].b == keys[same + period].b)
            same++;
        if (same && same == period) {
            last[period].period = (uint8_t)period;
            return last[period];
        }
        if (!last[count - 1].before || count == TT_COUNT(last))
            break;
        last[count] = retainers->steps.items[last[count - 1].before];
    }
    return step;
}

/* A step to an internal node stands only at the end of a path. The next step replaces it, and
 * keeps the reference that says more. */
static uint32_t extend(struct tt_retainers *retainers, uint32_t before, uint32_t node)
{
    const struct tt_program_heap *program = retainers->program;
    const struct tt_heap *heap = program->heap;
    uint32_t holder = program->parent[node], edge = program->edge[node];
    struct tt_retainer_step step = {before, node,
                                    .reference = (uint8_t)reference_of(heap, holder, edge)};
    if (step.reference == TT_REFERENCE_INTERNAL || step.reference >= TT_REFERENCE_PROPERTY)
        step.name = heap->edges.name[edge];
    if (before && program->kind[holder] < TT_OBJECT_GENERIC) {
        struct tt_retainer_step inner = retainers->steps.items[before];
        step.before = inner.before;
        if (inner.reference >= step.reference && step.reference != TT_REFERENCE_VARIABLE) {
            step.reference = inner.reference;
            step.name = inner.name;
        }
    }
    return intern(retainers,
                  program->kind[node] < TT_OBJECT_GENERIC ? step : fold(retainers, step));
}

uint32_t tt_retainer_path(struct tt_retainers *retainers, uint32_t node)
{
    const struct tt_program_heap *program = retainers->program;
    tt_ids *path_of = &retainers->path_of, *pending = &retainers->pending;
    bool ok = TT_EXTEND(&retainers->steps, 1) && TT_EXTEND(path_of, program->heap->node_count);
    for (; ok && !path_of->items[node] && program->edge[node] != TT_HEAP_NONE;
         node = program->parent[node])
        ok = TT_PUSH(pending, node);
    retainers->out_of_memory |= !ok;
    uint32_t path = ok ? path_of->items[node] : 0;
    while (!retainers->out_of_memory && pending->count) {
        node = pending->items[--pending->count];
        path = path_of->items[node] = extend(retainers, path, node);
    }
    return retainers->out_of_memory ? 0 : path;
}

void tt_retainers_release(struct tt_retainers *retainers)
{
    free(retainers->steps.items);
    tt_map_release(&retainers->paths);
    free(retainers->path_of.items);
    free(retainers->pending.items);
}

void tt_group_object(struct tt_retainers *retainers, struct tt_object_groups *groups, uint32_t node,
                     int64_t size)
{
    uint32_t path = tt_retainer_path(retainers, node);
    struct tt_key key = {path, retainers->program->heap->nodes.class_id[node]};
    uint32_t number = tt_map_get(&groups->index, key);
    if (!number) {
        number = (uint32_t)groups->list.count + 1;
        if (!TT_PUSH(&groups->list, (struct tt_object_group){path, node}) ||
            !tt_map_put(&groups->index, key, number)) {
            retainers->out_of_memory = true;
            return;
        }
    }
    groups->list.items[number - 1].count++;
    groups->list.items[number - 1].size += size;
}

static int by_size(const void *a, const void *b, const void *context)
{
    const struct tt_object_group *x = a, *y = b;
    (void)context;
    return x->size != y->size ? TT_COMPARE(y->size, x->size) : TT_COMPARE(y->count, x->count);
}

void tt_sort_object_groups(struct tt_retainers *retainers, struct tt_object_groups *groups)
{
    retainers->out_of_memory |=
        !tt_sort(groups->list.items, groups->list.count, sizeof *groups->list.items, by_size, NULL);
}

void tt_object_groups_release(struct tt_object_groups *groups)
{
    free(groups->list.items);
    tt_map_release(&groups->index);
}
