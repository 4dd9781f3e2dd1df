/* Dominators against their definition: a node dominates those that cannot be reached without it. */
#include "heap/stages.h"
#include "testing/testing.h"

enum { MOST_NODES = 64, GRAPHS = 1500 };

/* Sets of nodes are bits. */
#define ONLY(node) (UINT64_C(1) << (node))

static struct tt_heap *new_heap(uint32_t nodes, uint32_t most_edges)
{
    struct tt_heap *heap = tt_allocate(1, sizeof *heap);
    heap->node_count = nodes;
    heap->nodes.first_edge = tt_allocate(nodes + 1, sizeof *heap->nodes.first_edge);
    heap->nodes.self_size = tt_allocate(nodes, sizeof *heap->nodes.self_size);
    heap->edges.to = tt_allocate(most_edges, sizeof *heap->edges.to);
    return heap;
}

/* Many edges lead to near neighbours, which makes for deep trees. Some do not retain. */
static struct tt_heap *random_heap(uint64_t seed, uint64_t *retaining, uint64_t *targets)
{
    uint32_t nodes = 1 + (uint32_t)(tt_test_random(&seed) % MOST_NODES);
    uint32_t degree = 2 + (uint32_t)(tt_test_random(&seed) % 3);
    struct tt_heap *heap = new_heap(nodes, nodes * degree);
    for (uint32_t node = 0; node < nodes; node++) {
        heap->nodes.self_size[node] = (int64_t)(tt_test_random(&seed) % 100);
        for (uint64_t left = 1 + tt_test_random(&seed) % degree; left; left--) {
            uint32_t reach = tt_test_random(&seed) % 4 ? 3 : nodes, edge = heap->edge_count++;
            uint32_t to = heap->edges.to[edge] =
                (node + 1 + (uint32_t)(tt_test_random(&seed) % reach)) % nodes;
            if (to != node && tt_test_random(&seed) % 8) {
                tt_bits_add(retaining, edge);
                targets[node] |= ONLY(to);
            }
        }
        heap->nodes.first_edge[node + 1] = heap->edge_count;
    }
    return heap;
}

static uint64_t reach_without(const uint64_t *targets, uint64_t removed)
{
    uint64_t reached = 0;
    for (uint64_t next = ONLY(TT_HEAP_ROOT) & ~removed; next; next &= ~reached & ~removed) {
        int node = __builtin_ctzll(next);
        reached |= ONLY(node);
        next |= targets[node];
    }
    return reached;
}

static void connect_to_root(uint64_t *targets, uint32_t nodes)
{
    uint64_t held = 0, all = UINT64_MAX >> (MOST_NODES - nodes);
    for (uint32_t node = 0; node < nodes; node++)
        held |= targets[node];
    targets[TT_HEAP_ROOT] |= all & ~held;
    uint64_t unreached = all & ~reach_without(targets, 0);
    for (uint32_t node = 0; node < nodes; node++)
        if (unreached & ONLY(node))
            targets[node] = 0;
    targets[TT_HEAP_ROOT] |= unreached;
}

static bool is_right(const struct tt_heap *heap, const uint64_t *targets, uint32_t place)
{
    uint32_t node = heap->dominator_order[place];
    uint64_t expected = reach_without(targets, 0) & ~reach_without(targets, ONLY(node));
    uint64_t in_tree = 0, in_order = 0;
    int64_t size = 0;
    for (uint32_t other = 0; other < heap->node_count; other++) {
        uint32_t above = other;
        while (above != node && above != TT_HEAP_ROOT)
            above = heap->nodes.dominator[above];
        in_tree |= above == node ? ONLY(other) : 0;
        size += expected & ONLY(other) ? heap->nodes.self_size[other] : 0;
    }
    for (int left = __builtin_popcountll(expected); left && place < heap->node_count; left--)
        in_order |= ONLY(heap->dominator_order[place++]);
    return in_tree == expected && in_order == expected && heap->nodes.retained_size[node] == size;
}

START_TEST(random_graphs_agree_with_the_definition)
{
    for (uint64_t seed = 1; seed <= GRAPHS; seed++) {
        uint64_t retaining[8] = {0}, targets[MOST_NODES] = {0};
        struct tt_heap *heap = random_heap(seed, retaining, targets);
        bool ok = tt_heap_find_dominators(heap, retaining);
        connect_to_root(targets, heap->node_count);
        for (uint32_t place = 0; ok && place < heap->node_count; place++)
            ok = is_right(heap, targets, place);
        ck_assert_msg(ok, "seed %d", (int)seed);
        tt_heap_free(heap);
    }
}
END_TEST

/* A list whose links point back too, and whose items the root also holds. Recursion would overflow
 * the stack on it, and a method that is quadratic in depth would not finish. */
START_TEST(a_long_list_is_no_trouble)
{
    enum { LINKS = 200000, NODES = 1 + 2 * LINKS, EDGES = 4 * LINKS };
    struct tt_heap *heap = new_heap(NODES, EDGES);
    uint32_t *to = heap->edges.to;
    to[heap->edge_count++] = 1;
    for (uint32_t item = LINKS + 1; item < NODES; item++)
        to[heap->edge_count++] = item;
    for (uint32_t node = 1; node < NODES; node++) {
        heap->nodes.first_edge[node] = heap->edge_count;
        heap->nodes.self_size[node] = 1;
        if (node < LINKS)
            to[heap->edge_count++] = node + 1;
        if (node <= LINKS) {
            to[heap->edge_count++] = node - 1;
            to[heap->edge_count++] = node + LINKS;
        }
    }
    heap->nodes.first_edge[NODES] = heap->edge_count;
    static uint64_t retaining[EDGES / 64];
    memset(retaining, 0xFF, sizeof retaining);
    ck_assert(tt_heap_find_dominators(heap, retaining));
    ck_assert_int_eq(heap->nodes.retained_size[1], LINKS);
    ck_assert_uint_eq(heap->nodes.dominator[LINKS], LINKS - 1);
    ck_assert_uint_eq(heap->nodes.dominator[NODES - 1], TT_HEAP_ROOT);
    tt_heap_free(heap);
}
END_TEST

TT_RUN_TESTS(random_graphs_agree_with_the_definition, a_long_list_is_no_trouble)
