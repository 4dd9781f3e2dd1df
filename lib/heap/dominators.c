/* Dominators by the method of Lengauer and Tarjan, with path halving, in O(m log n). The simpler
 * SEMI-NCA is quadratic on a linked list whose items are also in a map, which real heaps have.
 *
 * A vertex is a node's number in the preorder of a depth-first search, so the root's is 0. Nearly
 * all the time goes into waiting for memory, hence the sets of bits and the prefetching. */
#include "heap/stages.h"

/* On a dominator that is not known yet: it is the same as that of the vertex in the other bits. */
#define SAME_AS (UINT32_C(1) << 31)

struct vertex {
    uint32_t ancestor; /* at first the parent in the search */
    uint32_t semi;     /* the least semidominator from here to just below `ancestor` */
    uint32_t label;    /* the vertex that has it */
};

struct step {
    uint32_t vertex, edge, end;
};

struct search {
    const struct tt_heap *heap;
    const uint64_t *retaining;
    uint32_t count;
    uint64_t *visited;
    uint32_t *vertex_of, *node_of;
    struct vertex *vertices;
    TT_VECTOR(struct step) path;

    /* The edges that were met when their target had been visited, and their sources as vertices. */
    uint64_t *other_edges;
    uint32_t *first_source; /* by target node */
    uint32_t *sources;
};

static inline struct step add_vertex(struct search *search, uint32_t node, uint32_t parent)
{
    const uint32_t *first_edge = search->heap->nodes.first_edge;
    struct step step = {search->count++, first_edge[node], first_edge[node + 1]};
    tt_bits_add(search->visited, node);
    search->vertex_of[node] = step.vertex;
    search->node_of[step.vertex] = node;
    search->vertices[step.vertex] = (struct vertex){parent, parent, step.vertex};
    return step;
}

/* Numbers what is new from `start` on, which becomes a child of the root unless it is the root. */
static bool search_from(struct search *search, uint32_t start)
{
    const struct tt_heap *heap = search->heap;
    struct step step = add_vertex(search, start, 0);
    for (;;) {
        while (step.edge < step.end) {
            uint32_t edge = step.edge++, to = heap->edges.to[edge];
            if (!tt_bits_has(search->retaining, edge))
                continue;
            if (tt_bits_has(search->visited, to)) {
                tt_bits_add(search->other_edges, edge);
                continue;
            }
            if (step.edge < step.end) {
                __builtin_prefetch(&heap->nodes.first_edge[heap->edges.to[step.edge]]);
                if (!TT_PUSH(&search->path, step))
                    return false;
            }
            step = add_vertex(search, to, step.vertex);
        }
        if (!search->path.count)
            return true;
        step = search->path.items[--search->path.count];
    }
}

/* As in DevTools, the root holds the nodes that nothing holds, and these retain like any other.
 * What is left after that hangs from the root node by node, and its edges count for nothing. */
static bool adopt_unreached(struct search *search)
{
    const struct tt_heap *heap = search->heap;
    uint64_t *held = tt_bits_new(heap->node_count);
    bool ok = held;
    for (uint32_t node = 0; ok && node < heap->node_count; node++) {
        if (tt_bits_has(search->visited, node))
            continue;
        for (uint32_t edge = heap->nodes.first_edge[node]; edge < heap->nodes.first_edge[node + 1];
             edge++)
            if (tt_bits_has(search->retaining, edge))
                tt_bits_add(held, heap->edges.to[edge]);
    }
    for (uint32_t node = 0; ok && node < heap->node_count; node++)
        if (!tt_bits_has(search->visited, node) && !tt_bits_has(held, node))
            ok = search_from(search, node);
    for (uint32_t node = 0; ok && node < heap->node_count; node++)
        if (!tt_bits_has(search->visited, node))
            add_vertex(search, node, 0);
    free(held);
    return ok;
}

/* A counting sort of the other edges by their targets. */
static bool list_sources(struct search *search)
{
    const struct tt_heap *heap = search->heap;
    uint32_t *first = search->first_source =
        tt_allocate(heap->node_count + (size_t)1, sizeof *first);
    if (!first)
        return false;
    TT_FOR_BITS (edge, search->other_edges, heap->edge_count)
        first[heap->edges.to[edge]]++;
    for (uint32_t node = 0; node < heap->node_count; node++)
        first[node + 1] += first[node];
    uint32_t *sources = search->sources = tt_allocate(first[heap->node_count], sizeof *sources);
    if (!sources)
        return false;
    uint32_t node = 0;
    TT_FOR_BITS (edge, search->other_edges, heap->edge_count) {
        while (heap->nodes.first_edge[node + 1] <= edge)
            node++;
        sources[--first[heap->edges.to[edge]]] = search->vertex_of[node];
    }
    return true;
}

/* The record with the least semidominator on the way up from `from`, among the vertices after
 * `current`, which are the linked ones. Halves that way for the next time. */
static inline struct vertex evaluate(struct vertex *vertices, uint32_t from, uint32_t current)
{
    struct vertex least = vertices[from];
    while (from > current) {
        struct vertex *vertex = &vertices[from];
        if (vertex->ancestor > current) {
            const struct vertex *above = &vertices[vertex->ancestor];
            if (above->semi < vertex->semi)
                *vertex = *above;
            else
                vertex->ancestor = above->ancestor;
        }
        if (vertex->semi < least.semi)
            least = *vertex;
        from = vertex->ancestor;
    }
    return least;
}

static inline uint32_t find_semidominator(struct search *search, uint32_t current)
{
    const uint32_t *first = search->first_source, *sources = search->sources;
    if (current >= TT_HEAP_FAR_AHEAD) {
        __builtin_prefetch(&first[search->node_of[current - TT_HEAP_FAR_AHEAD]]);
        __builtin_prefetch(&sources[first[search->node_of[current - TT_HEAP_AHEAD]]]);
    }
    uint32_t node = search->node_of[current], semi = search->vertices[current].semi;
    for (uint32_t i = first[node], end = first[node + 1]; i < end && semi; i++) {
        if (end - i > TT_HEAP_FAR_AHEAD)
            __builtin_prefetch(&search->vertices[sources[i + TT_HEAP_FAR_AHEAD]]);
        uint32_t bound = sources[i] <= current
                             ? sources[i]
                             : evaluate(search->vertices, sources[i], current).semi;
        semi = TT_MIN(semi, bound);
    }
    return semi;
}

/* Fills `dominators`, by vertex, which must be zeroed. A vertex waits in the bucket of its
 * semidominator, a list that runs through `dominators` and starts at that one's own entry. */
static void find_immediate(struct search *search, uint32_t *dominators)
{
    struct vertex *vertices = search->vertices;
    for (uint32_t current = search->count; current--;) {
        for (uint32_t waiting = dominators[current], next; waiting; waiting = next) {
            struct vertex least = evaluate(vertices, waiting, current);
            next = dominators[waiting];
            dominators[waiting] = least.semi < current ? least.label | SAME_AS : current;
        }
        struct vertex *vertex = &vertices[current];
        vertex->semi = find_semidominator(search, current);
        if (vertex->semi == vertex->ancestor || !vertex->semi) {
            dominators[current] = vertex->semi;
        } else {
            dominators[current] = dominators[vertex->semi];
            dominators[vertex->semi] = current;
        }
    }
    for (uint32_t vertex = 1; vertex < search->count; vertex++)
        if (dominators[vertex] & SAME_AS)
            dominators[vertex] = dominators[dominators[vertex] & ~SAME_AS];
}

/* A dominator comes before all that it dominates, so one pass in each direction will do.
 * `places` is scratch room, by vertex. */
static bool build_tree(struct tt_heap *heap, const uint32_t *node_of, const uint32_t *dominators,
                       uint32_t *places)
{
    uint32_t count = heap->node_count;
    int64_t *retained = heap->nodes.retained_size = tt_allocate(count, sizeof *retained);
    heap->nodes.dominator = tt_allocate(count, sizeof *heap->nodes.dominator);
    heap->dominator_order = tt_allocate(count, sizeof *heap->dominator_order);
    if (!retained || !heap->nodes.dominator || !heap->dominator_order)
        return false;
    memset(places, 0, count * sizeof *places);
    memcpy(retained, heap->nodes.self_size, count * sizeof *retained);
    for (uint32_t vertex = count; --vertex;) { /* `places` counts each one's descendants */
        uint32_t node = node_of[vertex], dominator = node_of[dominators[vertex]];
        heap->nodes.dominator[node] = dominator;
        retained[dominator] += retained[node];
        places[dominators[vertex]] += places[vertex] + 1;
    }
    places[0] = 1;
    for (uint32_t vertex = 1; vertex < count;
         vertex++) { /* and now says where its next child goes */
        uint32_t place = places[dominators[vertex]];
        places[dominators[vertex]] += places[vertex] + 1;
        places[vertex] = place + 1;
        heap->dominator_order[place] = node_of[vertex];
    }
    return true;
}

static bool search_all(struct search *search)
{
    const struct tt_heap *heap = search->heap;
    search->visited = tt_bits_new(heap->node_count);
    search->other_edges = tt_bits_new(heap->edge_count);
    bool ok = search->visited && search->other_edges && search_from(search, TT_HEAP_ROOT) &&
              (search->count == heap->node_count || adopt_unreached(search)) &&
              list_sources(search);
    free(search->visited);
    free(search->other_edges);
    free(search->path.items);
    return ok;
}

bool tt_heap_find_dominators(struct tt_heap *heap, const uint64_t *retaining)
{
    struct search search = {
        .heap = heap,
        .retaining = retaining,
        .vertex_of = tt_allocate(heap->node_count, sizeof *search.vertex_of),
        .node_of = tt_allocate(heap->node_count, sizeof *search.node_of),
        .vertices = tt_allocate(heap->node_count, sizeof *search.vertices),
    };
    bool ok = search.vertex_of && search.node_of && search.vertices && search_all(&search);
    uint32_t *dominators = search.vertex_of; /* which has done its job */
    if (ok) {
        memset(dominators, 0, heap->node_count * sizeof *dominators);
        find_immediate(&search, dominators);
    }
    free(search.sources);
    free(search.vertices);
    ok = ok && build_tree(heap, search.node_of, dominators, search.first_source);
    free(search.first_source);
    free(search.node_of);
    free(dominators);
    return ok;
}
