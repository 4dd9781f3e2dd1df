#include "analyze/heap/program_paths.h"

bool tt_is_weak_map_edge(const struct tt_heap *heap, uint32_t edge)
{
    if (heap->edges.type[edge] != TT_EDGE_INTERNAL)
        return false;
    struct tt_str name = tt_heap_string(heap, heap->edges.name[edge]);
    return name.len && name.ptr[name.len - 1] == ')' && tt_str_find(name, " pair in WeakMap ");
}

static void reach(struct tt_program_heap *program, uint32_t parent, uint32_t edge)
{
    uint32_t node = program->heap->edges.to[edge];
    program->parent[node] = parent;
    program->edge[node] = edge;
    program->order[program->reached_count++] = node;
}

/* A WeakMap's value lives as long as its key, so the table's edge to it explains nothing. */
static bool is_programs_edge(const struct tt_program_heap *program, uint32_t from, uint32_t edge)
{
    const struct tt_heap *heap = program->heap;
    return program->kind[heap->edges.to[edge]] != TT_OBJECT_ENGINE &&
           !(heap->nodes.type[from] == TT_NODE_ARRAY && tt_is_weak_map_edge(heap, edge));
}

static void follow_edges(struct tt_program_heap *program, uint32_t node, bool through_engine)
{
    const struct tt_heap *heap = program->heap;
    for (uint32_t edge = heap->nodes.first_edge[node]; edge < heap->nodes.first_edge[node + 1];
         edge++)
        if (heap->edges.type[edge] != TT_EDGE_WEAK &&
            program->parent[heap->edges.to[edge]] == TT_HEAP_NONE &&
            (through_engine || is_programs_edge(program, node, edge)))
            reach(program, node, edge);
}

/* Breadth first, from the nodes of `order` that start at `first`. */
static void search(struct tt_program_heap *program, uint32_t first, bool through_engine)
{
    for (uint32_t i = first; i < program->reached_count; i++)
        follow_edges(program, program->order[i], through_engine);
}

/* A path from the global object is preferred to one from a handle of the engine's. */
static void find_paths(struct tt_program_heap *program)
{
    const struct tt_heap *heap = program->heap;
    memset(program->parent, 0xFF, heap->node_count * sizeof *program->parent);
    memset(program->edge, 0xFF, heap->node_count * sizeof *program->edge);
    program->parent[TT_HEAP_ROOT] = program->order[program->reached_count++] = TT_HEAP_ROOT;
    for (uint32_t edge = 0; edge < heap->nodes.first_edge[1]; edge++) {
        uint32_t node = heap->edges.to[edge];
        if (heap->nodes.type[node] != TT_NODE_SYNTHETIC && heap->edges.type[edge] != TT_EDGE_WEAK &&
            program->parent[node] == TT_HEAP_NONE)
            reach(program, TT_HEAP_ROOT, edge);
    }
    search(program, 1, false);
    uint32_t first_of_engine = program->reached_count;
    follow_edges(program, TT_HEAP_ROOT, false);
    search(program, first_of_engine, false);
    program->program_count = program->reached_count;
    search(program, 0, true);
}

static void sum_sizes(struct tt_program_heap *program)
{
    const struct tt_heap *heap = program->heap;
    for (uint32_t i = 0; i < program->program_count; i++) {
        uint32_t node = program->order[i];
        program->is_programs[node] = true;
        program->retained_size[node] = heap->nodes.self_size[node];
        program->retained_count[node] = tt_is_program_value(program, node);
    }
    for (uint32_t i = heap->node_count; i-- > 1;) {
        uint32_t node = heap->dominator_order[i];
        program->retained_size[heap->nodes.dominator[node]] += program->retained_size[node];
        program->retained_count[heap->nodes.dominator[node]] += program->retained_count[node];
    }
}

bool tt_program_heap_init(struct tt_program_heap *program, const struct tt_heap *heap)
{
    size_t count = heap->node_count;
    *program = (struct tt_program_heap){
        heap,
        .kind = tt_object_kinds(heap),
        .is_programs = tt_allocate(count, sizeof *program->is_programs),
        .retained_size = tt_allocate(count, sizeof *program->retained_size),
        .retained_count = tt_allocate(count, sizeof *program->retained_count),
        .parent = tt_allocate(count, sizeof *program->parent),
        .edge = tt_allocate(count, sizeof *program->edge),
        .order = tt_allocate(count, sizeof *program->order),
    };
    if (!program->kind || !program->is_programs || !program->retained_size ||
        !program->retained_count || !program->parent || !program->edge || !program->order)
        return false;
    find_paths(program);
    sum_sizes(program);
    return true;
}

void tt_program_heap_release(struct tt_program_heap *program)
{
    free(program->kind);
    free(program->is_programs);
    free(program->retained_size);
    free(program->retained_count);
    free(program->parent);
    free(program->edge);
    free(program->order);
}
