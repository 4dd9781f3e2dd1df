/* Profiles as Node writes them for the TypeScript compiler: a deep tree of a few thousand
 * functions, whose nodes are listed parents first. */
#include "dev/bench/generator.h"

enum { FUNCTIONS = 3500, CALLEES = 12, IDLE = FUNCTIONS };

struct shape {
    size_t nodes, samples;
    uint32_t max_depth;
    uint32_t leaf_in; /* one node in so many has no children */
    bool waits;       /* one more node is (idle), and has every tenth sample */
};

struct node {
    uint32_t function, hits, first_child, last_child, next_sibling;
};

/* Ids go in the order of a walk from the root, which is 1. */
static void grow_tree(struct generator *gen, const struct shape *shape, struct node *nodes)
{
    uint32_t *path = tt_allocate(shape->max_depth + 1, sizeof *path), depth = 0;
    need_memory(path);
    path[0] = 1;
    for (uint32_t id = 2; id <= shape->nodes; id++) {
        struct node *parent = &nodes[path[depth]];
        uint32_t callee = parent->last_child ? nodes[parent->last_child].function + 1
                                             : parent->function * 7 + random_skewed(gen, CALLEES);
        nodes[id].function = callee % FUNCTIONS;
        *(parent->last_child ? &nodes[parent->last_child].next_sibling : &parent->first_child) = id;
        parent->last_child = id;
        path[++depth] = id;
        if (depth == shape->max_depth || (shape->leaf_in && !random_below(gen, shape->leaf_in))) {
            uint32_t returns = 1 + random_below(gen, 2 * (size_t)shape->leaf_in - 1);
            depth -= TT_MIN(depth, returns);
        }
    }
    free(path);
}

/* A sample is mostly near the one before it, and on a leaf. */
static uint32_t next_sample(struct generator *gen, const struct shape *shape,
                            const struct node *nodes, size_t number)
{
    size_t reach = TT_MIN(shape->nodes - 1, 12000);
    size_t id =
        2 + (shape->nodes - 1 - reach) * number / shape->samples + random_skewed(gen, reach);
    bool descends = shape->leaf_in && random_below(gen, 4);
    while (descends && nodes[id].first_child)
        id++;
    return (uint32_t)id;
}

static void write_node(struct generator *gen, const struct node *nodes, uint32_t id)
{
    struct tt_output *out = &gen->out;
    const struct node *node = &nodes[id];
    uint32_t line = 37 * node->function;
    write_numbered(out, id == 1 ? "{'nodes':[{'id':" : ",{'id':", id);
    write_template(gen, out, ",'callFrame':{'functionName':'");
    if (id == 1 || node->function == IDLE) {
        tt_write_text(out, id == 1 ? "(root)" : "(idle)");
        write_template(gen, out, "','scriptId':'0','url':'','lineNumber':-1,'columnNumber':-1");
    } else {
        write_function_name(out, node->function);
        write_numbered(out,
                       "','scriptId':'86','url':'file:///srv/node_modules/typescript/lib/_tsc.js',"
                       "'lineNumber':",
                       line);
        write_numbered(out, ",'columnNumber':", 10 + node->function % 40);
    }
    write_numbered(out, "},'hitCount':", node->hits);
    for (uint32_t child = node->first_child; child; child = nodes[child].next_sibling)
        write_numbered(out, child == node->first_child ? ",'children':[" : ",", child);
    if (node->first_child)
        tt_write_char(out, ']');
    uint32_t lines = TT_MIN(node->hits, 3);
    for (uint32_t i = 0; i < lines; i++) {
        write_numbered(out, i ? "},{'line':" : ",'positionTicks':[{'line':", line + 2 + i);
        write_numbered(out, ",'ticks':", i ? 1 : node->hits - lines + 1);
    }
    tt_write_text(out, lines ? "}]}" : "}");
}

static void write_profile(struct generator *gen, struct shape shape)
{
    enum { START_US = 1000000000, INTERVAL_US = 125, JITTER_US = 16 };
    shape.nodes = TT_MAX(shape.nodes, 2);
    struct node *nodes = tt_allocate(shape.nodes + 2, sizeof *nodes);
    uint32_t *samples = tt_allocate(shape.samples, sizeof *samples);
    need_memory(nodes && samples);
    grow_tree(gen, &shape, nodes);
    uint32_t last = (uint32_t)shape.nodes + shape.waits;
    if (shape.waits) {
        nodes[last].function = IDLE;
        nodes[nodes[1].last_child].next_sibling = last;
    }
    for (size_t i = 0; i < shape.samples; i++) {
        samples[i] =
            i && !random_below(gen, 7) ? samples[i - 1] : next_sample(gen, &shape, nodes, i);
        if (shape.waits && i % 10 == 0)
            samples[i] = last;
        nodes[samples[i]].hits++;
    }
    for (uint32_t id = 1; id <= last; id++)
        write_node(gen, nodes, id);
    write_numbered(&gen->out, "],'startTime':", START_US);
    write_numbered(&gen->out, ",'endTime':", START_US + shape.samples * (INTERVAL_US + JITTER_US));
    for (size_t i = 0; i < shape.samples; i++)
        write_numbered(&gen->out, i ? "," : ",'samples':[", samples[i]);
    for (size_t i = 0; i < shape.samples; i++)
        write_numbered(&gen->out, i ? "," : "],'timeDeltas':[",
                       INTERVAL_US + random_below(gen, JITTER_US));
    tt_write_text(&gen->out, "]}");
    gen->samples = shape.samples;
    free(nodes);
    free(samples);
}

void write_many_nodes(struct generator *gen, size_t nodes)
{
    write_profile(gen, (struct shape){nodes, nodes / 10 + 1, .max_depth = 350, .leaf_in = 20});
}

void write_many_samples(struct generator *gen, size_t samples)
{
    write_profile(gen, (struct shape){samples / 13, samples, .max_depth = 150, .leaf_in = 3});
}

/* It has an event loop, in which `report` looks for blocks. */
void write_server_profile(struct generator *gen, size_t samples)
{
    write_profile(
        gen, (struct shape){samples / 5, samples, .max_depth = 30, .leaf_in = 3, .waits = true});
}

/* One chain of calls. The samples do not grow in number, as `txt` lists the stack of each. */
void write_deep_samples(struct generator *gen, size_t depth)
{
    write_profile(gen, (struct shape){depth, 200, .max_depth = (uint32_t)depth + 2});
}
