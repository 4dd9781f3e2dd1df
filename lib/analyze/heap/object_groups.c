#include "analyze/heap/object_groups.h"

#include "base/sort.h"

/* An object is large if it holds this part of the program's memory. */
enum { LARGE_ONE_IN = 50 };

void tt_find_largest_objects(struct tt_retainers *retainers, struct tt_object_groups *groups)
{
    const struct tt_program_heap *program = retainers->program;
    const struct tt_heap *heap = program->heap;
    int64_t least = TT_MAX(program->retained_size[TT_HEAP_ROOT] / LARGE_ONE_IN, 1);
    int64_t *listed = tt_allocate(heap->node_count, sizeof *listed); /* of what each retains */
    retainers->out_of_memory |= !listed;
    for (uint32_t i = heap->node_count; listed && i-- > 1;) {
        uint32_t node = heap->dominator_order[i];
        int64_t rest = program->retained_size[node] - listed[node];
        if (rest >= least && tt_is_program_value(program, node)) {
            tt_group_object(retainers, groups, node, rest);
            listed[node] += rest;
        }
        listed[heap->nodes.dominator[node]] += listed[node];
    }
    free(listed);
    tt_sort_object_groups(retainers, groups);
}

/* The nodes of a tree refer to each other, so one of them need not dominate the rest. */
void tt_find_detached_trees(struct tt_retainers *retainers, struct tt_object_groups *groups)
{
    const struct tt_program_heap *program = retainers->program;
    const struct tt_heap *heap = program->heap;
    uint32_t *entry = tt_allocate(heap->node_count, sizeof *entry); /* on each path, or 0 */
    int64_t *size = tt_allocate(heap->node_count, sizeof *size);
    retainers->out_of_memory |= !entry || !size;
    for (uint32_t i = 1; entry && size && i < program->reached_count; i++) {
        uint32_t node = program->order[i];
        bool is_detached = tt_is_detached_dom(heap, node);
        if (is_detached || heap->nodes.type[node] == TT_NODE_NATIVE ||
            program->kind[node] == TT_OBJECT_INTERNAL)
            entry[node] = entry[program->parent[node]];
        if (is_detached && !entry[node] && program->kind[node] == TT_OBJECT_SPECIFIC)
            entry[node] = node;
    }
    for (uint32_t i = 1; entry && size && i < heap->node_count; i++) {
        uint32_t node = heap->dominator_order[i];
        if (!entry[node] || !tt_is_detached_dom(heap, node))
            entry[node] = entry[heap->nodes.dominator[node]];
        size[entry[node]] += heap->nodes.self_size[node];
    }
    for (uint32_t node = 1; entry && size && node < heap->node_count; node++)
        if (entry[node] == node)
            tt_group_object(retainers, groups, node, size[node]);
    free(entry);
    free(size);
    tt_sort_object_groups(retainers, groups);
}

void tt_find_members(struct tt_retainers *retainers, const bool *is_wanted,
                     struct tt_object_groups *groups)
{
    const struct tt_heap *heap = retainers->program->heap;
    int64_t *listed = tt_allocate(heap->node_count, sizeof *listed); /* of what each retains */
    retainers->out_of_memory |= !listed;
    for (uint32_t i = heap->node_count; listed && i-- > 1;) {
        uint32_t node = heap->dominator_order[i];
        if (is_wanted[heap->nodes.class_id[node]] && heap->nodes.self_size[node]) {
            tt_group_object(retainers, groups, node,
                            heap->nodes.retained_size[node] - listed[node]);
            listed[node] = heap->nodes.retained_size[node];
        }
        listed[heap->nodes.dominator[node]] += listed[node];
    }
    free(listed);
    tt_sort_object_groups(retainers, groups);
}

static int by_waste(const void *a, const void *b, const void *context)
{
    const struct tt_duplicate_string *x = a, *y = b;
    (void)context;
    return TT_COMPARE(y->wasted_size, x->wasted_size);
}

bool tt_find_duplicate_strings(const struct tt_program_heap *program, tt_duplicate_strings *found)
{
    const struct tt_heap *heap = program->heap;
    struct tt_map numbers = {0}; /* V8 writes each text once, so its index stands for it */
    uint8_t *uses = tt_allocate(heap->string_count, 1);
    bool ok = uses;
    for (uint32_t node = 0; ok && node < heap->node_count; node++)
        if (heap->nodes.type[node] == TT_NODE_STRING && uses[heap->nodes.name[node]] < 2)
            uses[heap->nodes.name[node]]++;
    for (uint32_t i = 0; ok && i < program->program_count; i++) {
        uint32_t node = program->order[i];
        int64_t size = heap->nodes.self_size[node];
        if (heap->nodes.type[node] != TT_NODE_STRING || uses[heap->nodes.name[node]] < 2 || !size)
            continue;
        struct tt_key key = {heap->nodes.name[node], (uint64_t)size};
        uint32_t number = tt_map_get(&numbers, key);
        if (number) {
            struct tt_duplicate_string *string = &found->items[number - 1];
            *string =
                (struct tt_duplicate_string){string->wasted_size + size, string->count + 1, node};
        } else {
            ok = TT_PUSH(found, (struct tt_duplicate_string){0, 1, node}) &&
                 tt_map_put(&numbers, key, (uint32_t)found->count);
        }
    }
    free(uses);
    tt_map_release(&numbers);
    ok = ok && tt_sort(found->items, found->count, sizeof *found->items, by_waste, NULL);
    while (found->count && TT_LAST(found).count == 1)
        found->count--;
    return ok;
}
