/* Dominators by the method of Lengauer and Tarjan, with path halving, in O(m log n). The simpler
 * SEMI-NCA is quadratic on a linked list whose items are also in a map, which real heaps have.
 *
 * A vertex is a node's number in the preorder of a depth-first search, so the root's is 0. */
#include "heap/stages.h"

/* On a dominator that is not known yet: it is the same as that of the vertex in the other bits. */
#define SAME_AS (UINT32_C(1) << 31)

struct vertex {
    uint32_t ancestor; /* at first the parent in the search */
    uint32_t semi;     /* the least semidominator from here to just below `ancestor` */
    union {
        uint32_t sources; /* until the vertex is linked: its list in `links` */
        uint32_t label;   /* afterwards: the vertex that has `semi` */
    };
};

/* The source of an edge that leads to an earlier vertex. Link 0 ends a list. */
struct link {
    uint32_t source, next;
};

struct step {
    uint32_t vertex, edge, end;
};

struct search {
    const struct tt_heap *heap;
    const uint64_t *retaining;
    uint32_t count;
    uint32_t *vertex_of; /* by node: 1 more than its vertex, or 0 */
    uint32_t *node_of;
    struct vertex *vertices;
    TT_VECTOR(struct link) links;
    TT_VECTOR(struct step) path;
};

static inline struct step add_vertex(struct search *search, uint32_t node, uint32_t parent)
{
    uint32_t vertex = search->count++;
    const uint32_t *edges = &search->heap->nodes.first_edge[node];
    search->vertex_of[node] = vertex + 1;
    search->node_of[vertex] = node;
    search->vertices[vertex] = (struct vertex){.ancestor = parent, .semi = parent};
    return (struct step){vertex, edges[0], edges[1]};
}

/* An edge from an earlier vertex bounds the semidominator at once. The others have to wait. */
static inline bool add_edge(struct search *search, uint32_t source, uint32_t target)
{
    struct vertex *vertex = &search->vertices[target];
    if (source < target) {
        vertex->semi = TT_MIN(vertex->semi, source);
    } else if (vertex->semi) {
        if (!TT_PUSH(&search->links, (struct link){source, vertex->sources}))
            return false;
        vertex->sources = (uint32_t)search->links.count - 1;
    }
    return true;
}

/* Numbers what is new from `start` on, which becomes a child of the root unless it is the root. */
static bool search_from(struct search *search, uint32_t start)
{
    const uint32_t *targets = search->heap->edges.to;
    struct step step = add_vertex(search, start, 0);
    for (;;) {
        while (step.edge < step.end) {
            uint32_t edge = step.edge++;
            if (!tt_bits_has(search->retaining, edge))
                continue;
            uint32_t known = search->vertex_of[targets[edge]];
            if (known ? !add_edge(search, step.vertex, known - 1) : !TT_PUSH(&search->path, step))
                return false;
            if (!known)
                step = add_vertex(search, targets[edge], step.vertex);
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
        if (search->vertex_of[node])
            continue;
        for (uint32_t edge = heap->nodes.first_edge[node]; edge < heap->nodes.first_edge[node + 1];
             edge++)
            if (tt_bits_has(search->retaining, edge))
                tt_bits_add(held, heap->edges.to[edge]);
    }
    for (uint32_t node = 0; ok && node < heap->node_count; node++)
        if (!search->vertex_of[node] && !tt_bits_has(held, node))
            ok = search_from(search, node);
    for (uint32_t node = 0; ok && node < heap->node_count; node++)
        if (!search->vertex_of[node])
            add_vertex(search, node, 0);
    free(held);
    return ok;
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

/* Fills `dominators`, by vertex, which must be zeroed. A vertex waits in the bucket of its
 * semidominator, a list that runs through `dominators` and starts at that one's own entry. */
static void find_immediate(struct search *search, uint32_t *dominators)
{
    struct vertex *vertices = search->vertices;
    const struct link *links = search->links.items;
    for (uint32_t current = search->count; current--;) {
        for (uint32_t waiting = dominators[current], next; waiting; waiting = next) {
            struct vertex least = evaluate(vertices, waiting, current);
            next = dominators[waiting];
            dominators[waiting] = least.semi < current ? least.label | SAME_AS : current;
        }
        struct vertex *vertex = &vertices[current];
        for (uint32_t link = vertex->sources; link && vertex->semi; link = links[link].next) {
            uint32_t semi = evaluate(vertices, links[link].source, current).semi;
            vertex->semi = TT_MIN(vertex->semi, semi);
        }
        vertex->label = current;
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

/* A dominator comes before all that it dominates, so one pass in each direction will do. */
static bool build_tree(struct tt_heap *heap, const uint32_t *node_of, const uint32_t *dominators)
{
    uint32_t count = heap->node_count;
    uint32_t *places = tt_allocate(count, sizeof *places);
    int64_t *retained = heap->nodes.retained_size = tt_allocate(count, sizeof *retained);
    heap->nodes.dominator = tt_allocate(count, sizeof *heap->nodes.dominator);
    heap->dominator_order = tt_allocate(count, sizeof *heap->dominator_order);
    if (!places || !retained || !heap->nodes.dominator || !heap->dominator_order) {
        free(places);
        return false;
    }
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
    free(places);
    return true;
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
    bool ok = search.vertex_of && search.node_of && search.vertices &&
              TT_EXTEND(&search.links, 1) && search_from(&search, TT_HEAP_ROOT) &&
              (search.count == heap->node_count || adopt_unreached(&search));
    uint32_t *dominators = search.vertex_of; /* which has done its job */
    if (ok) {
        memset(dominators, 0, heap->node_count * sizeof *dominators);
        find_immediate(&search, dominators);
    }
    free(search.path.items);
    free(search.links.items);
    free(search.vertices);
    ok = ok && build_tree(heap, search.node_of, dominators);
    free(search.node_of);
    free(dominators);
    return ok;
}
