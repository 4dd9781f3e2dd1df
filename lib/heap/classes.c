/* The rows of DevTools' Summary. */
#include "heap/shapes.h"
#include "heap/stages.h"

#define DETACHED "Detached "

/* The tables hold 1 more than an id, and 0 for what has not been met. */
struct classifier {
    struct tt_heap *heap;
    uint32_t name_of_type[UINT8_MAX + 1];
    uint32_t *name_of_string;
    tt_ids class_of_name;
    struct tt_map class_of_location;
    tt_chars text;
};

static bool intern_joined(struct classifier *classifier, const char *before, struct tt_str middle,
                          const char *after, uint32_t *name)
{
    tt_chars *text = &classifier->text;
    text->count = 0;
    return TT_APPEND(text, before, strlen(before)) && TT_APPEND(text, middle.ptr, middle.len) &&
           TT_APPEND(text, after, strlen(after)) &&
           tt_pool_intern(&classifier->heap->class_names, (struct tt_str){text->items, text->count},
                          name);
}

static bool name_by_type(struct classifier *classifier, uint8_t type, uint32_t *name)
{
    static const char *const special[TT_NODE_OTHER] = {
        [TT_NODE_HIDDEN] = "(system)",
        [TT_NODE_CODE] = "(compiled code)",
        [TT_NODE_CLOSURE] = "Function",
        [TT_NODE_REGEXP] = "RegExp",
    };
    struct tt_heap *heap = classifier->heap;
    if (type < TT_NODE_OTHER && special[type])
        return tt_pool_intern(&heap->class_names, tt_str_of(special[type]), name);
    return intern_joined(classifier, "(", tt_pool_get(&heap->type_names, type + 1U), ")", name);
}

/* An element loses its attributes: <div id="a"> is a <div>. */
static bool name_by_text(struct classifier *classifier, struct tt_str text, bool is_detached,
                         uint32_t *name)
{
    size_t tag = !is_detached && tt_str_starts_with(text, DETACHED) ? strlen(DETACHED) : 0;
    const char *space =
        tag < text.len && text.ptr[tag] == '<' ? memchr(text.ptr + tag, ' ', text.len - tag) : NULL;
    if (space)
        text.len = (size_t)(space - text.ptr);
    return intern_joined(classifier, is_detached ? DETACHED : "", text, space ? ">" : "", name);
}

static bool name_node(struct classifier *classifier, uint32_t node, uint32_t *name)
{
    const struct tt_heap *heap = classifier->heap;
    uint8_t type = heap->nodes.type[node];
    if (type == TT_NODE_NATIVE && heap->nodes.detachedness[node] == TT_DOM_DETACHED)
        return name_by_text(classifier, tt_heap_node_name(heap, node), true, name);
    bool has_own_name = type == TT_NODE_OBJECT || type == TT_NODE_NATIVE;
    uint32_t *known = has_own_name ? &classifier->name_of_string[heap->nodes.name[node]]
                                   : &classifier->name_of_type[type];
    if (*known)
        *name = *known - 1;
    else if (has_own_name ? !name_by_text(classifier, tt_heap_node_name(heap, node), false, name)
                          : !name_by_type(classifier, type, name))
        return false;
    *known = *name + 1;
    return true;
}

static bool find_class(struct classifier *classifier, uint32_t name,
                       const struct tt_heap_location *location, uint32_t *class_id)
{
    struct tt_heap *heap = classifier->heap;
    struct tt_key key = {0};
    if (location)
        key = (struct tt_key){name, location->script_id,
                              (uint64_t)location->line << 32 | location->column};
    if (!TT_EXTEND(&classifier->class_of_name, name + (size_t)1))
        return false;
    uint32_t known = location ? tt_map_get(&classifier->class_of_location, key)
                              : classifier->class_of_name.items[name];
    *class_id = known ? known - 1 : (uint32_t)heap->classes.count;
    if (known)
        return true;
    if (!location)
        classifier->class_of_name.items[name] = *class_id + 1;
    return (!location || tt_map_put(&classifier->class_of_location, key, *class_id + 1)) &&
           TT_PUSH(&heap->classes, (struct tt_heap_class){.name = name, .location = location});
}

static void add_member(struct tt_heap *heap, uint32_t node)
{
    struct tt_heap_class *class = &heap->classes.items[heap->nodes.class_id[node]];
    if (!heap->nodes.self_size[node])
        return;
    if (heap->nodes.distance && (!class->count || heap->nodes.distance[node] < class->distance))
        class->distance = heap->nodes.distance[node];
    class->count++;
    class->self_size += heap->nodes.self_size[node];
}

/* The `class_id` of a plain object holds its name until now. */
static bool classify_nodes(struct classifier *classifier)
{
    struct tt_heap *heap = classifier->heap;
    size_t next_location = 0;
    for (uint32_t node = 0; node < heap->node_count; node++) {
        const struct tt_heap_location *location = NULL;
        while (next_location < heap->locations.count &&
               heap->locations.items[next_location].node == node)
            location = &heap->locations.items[next_location++];
        uint32_t *class_id = &heap->nodes.class_id[node], name = *class_id;
        if ((!tt_heap_is_plain_object(heap, node) && !name_node(classifier, node, &name)) ||
            !find_class(classifier, name,
                        heap->nodes.type[node] == TT_NODE_OBJECT ? location : NULL, class_id))
            return false;
        add_member(heap, node);
    }
    return true;
}

/* A node and all that it dominates follow each other in the dominator order. So a member is under
 * another as long as the sizes that have been passed are short of what that one retains. */
static bool sum_retained_sizes(struct tt_heap *heap)
{
    int64_t *covered_until = tt_allocate(heap->classes.count, sizeof *covered_until), passed = 0;
    if (!covered_until)
        return false;
    for (uint32_t i = 0; i < heap->node_count; i++) {
        uint32_t node = tt_heap_node_in_order(heap, i), class_id = heap->nodes.class_id[node];
        if (heap->nodes.self_size[node] && passed >= covered_until[class_id]) {
            heap->classes.items[class_id].retained_size += heap->nodes.retained_size[node];
            covered_until[class_id] = passed + heap->nodes.retained_size[node];
        }
        passed += heap->nodes.self_size[node];
    }
    free(covered_until);
    return true;
}

bool tt_heap_classify(struct tt_heap *heap, const struct tt_heap *shapes_from)
{
    struct classifier classifier = {
        .heap = heap, .name_of_string = tt_allocate(heap->string_count, sizeof(uint32_t))};
    heap->nodes.class_id = tt_allocate(heap->node_count, sizeof *heap->nodes.class_id);
    bool ok = classifier.name_of_string && heap->nodes.class_id &&
              tt_heap_name_plain_objects(heap, shapes_from ? shapes_from->shapes : NULL,
                                         heap->nodes.class_id) &&
              classify_nodes(&classifier) && sum_retained_sizes(heap);
    free(classifier.name_of_string);
    free(classifier.class_of_name.items);
    tt_map_release(&classifier.class_of_location);
    free(classifier.text.items);
    return ok;
}
