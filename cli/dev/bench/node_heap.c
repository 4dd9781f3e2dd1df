/* The heap snapshot of a Node service with a table of users. Each user is the same few nodes, which
 * also point to shared maps, to other users, and along one list as long as the table. */
#include "dev/bench/generator.h"

enum { HIDDEN, ARRAY, STRING, OBJECT, CLOSURE, SYNTHETIC, OBJECT_SHAPE };
enum { CONTEXT, ELEMENT, PROPERTY, INTERNAL, SHORTCUT };
enum { NODE_FIELDS = 6, MOST_EDGES = 8 };

/* The nodes before the first user, and each user's. */
enum { ROOT, GLOBAL, TABLE, FIRST_MAP, MAPS = 200, FIRST_USER = FIRST_MAP + MAPS };
enum { USER, NAME, ADDRESS, ORDERS, ELEMENTS, ORDER, LINE, HANDLER, SCOPE, LOG_ENTRY, PARTS };

enum { OWN = 1, NEXT_USERS, ANY_USERS, SHARED };
#define MAP_EDGES                     \
    {INTERNAL, "map", SHARED},        \
    {                                 \
        PROPERTY, "__proto__", SHARED \
    }

static const struct part {
    unsigned type;
    const char *name; /* NULL for the user's own text */
    unsigned size;
    struct edge {
        unsigned type;
        const char *name;
        unsigned whose, part;
    } edges[MOST_EDGES];
} parts[PARTS] = {
    [USER] = {OBJECT,
              "User",
              72,
              {{PROPERTY, "name", OWN, NAME},
               {PROPERTY, "address", OWN, ADDRESS},
               {PROPERTY, "orders", OWN, ORDERS},
               {PROPERTY, "onChange", OWN, HANDLER},
               MAP_EDGES}},
    [NAME] = {STRING, NULL, 40, {{INTERNAL, "map", SHARED}}},
    [ADDRESS] = {OBJECT,
                 "Object",
                 40,
                 {{PROPERTY, "owner", OWN, NAME}, {PROPERTY, "city", SHARED}, MAP_EDGES}},
    [ORDERS] = {OBJECT,
                "Array",
                32,
                {{ELEMENT, "", OWN, ORDER}, {INTERNAL, "elements", OWN, ELEMENTS}, MAP_EDGES}},
    [ELEMENTS] = {ARRAY,
                  "(object elements)",
                  152,
                  {{INTERNAL, "0", OWN, ORDER}, {INTERNAL, "map", SHARED}}},
    [ORDER] = {OBJECT,
               "Order",
               48,
               {{PROPERTY, "line", OWN, LINE},
                {PROPERTY, "user", OWN, USER},
                {PROPERTY, "seller", ANY_USERS, USER},
                MAP_EDGES}},
    [LINE] = {OBJECT, "OrderLine", 48, {{PROPERTY, "product", SHARED}, MAP_EDGES}},
    [HANDLER] = {CLOSURE,
                 "onChange",
                 64,
                 {{INTERNAL, "context", OWN, SCOPE},
                  {INTERNAL, "shared", SHARED},
                  {INTERNAL, "code", SHARED},
                  MAP_EDGES}},
    [SCOPE] = {OBJECT,
               "system / Context",
               40,
               {{CONTEXT, "user", OWN, USER},
                {INTERNAL, "previous", SHARED},
                {INTERNAL, "map", SHARED}}},
    [LOG_ENTRY] = {OBJECT,
                   "LogEntry",
                   48,
                   {{PROPERTY, "next", NEXT_USERS, LOG_ENTRY},
                    {PROPERTY, "who", ANY_USERS, NAME},
                    MAP_EDGES}},
};

/* The strings are the empty one, the names in `parts` in their order, and then the users' own. */
static size_t string_of(size_t part, size_t slot)
{
    return 1 + part * (1 + MOST_EDGES) + slot;
}

static size_t count_edges(const struct part *part)
{
    size_t count = 0;
    while (part->edges[count].whose)
        count++;
    return count;
}

static size_t node_of(size_t user, size_t part)
{
    return FIRST_USER + user * PARTS + part;
}

static void write_row(struct tt_output *out, bool is_first, const size_t *row, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        if (i || !is_first)
            tt_write_char(out, ',');
        tt_write_unsigned(out, row[i]);
    }
}

static void write_node(struct tt_output *out, size_t node, size_t type, size_t name, size_t size,
                       size_t edges)
{
    write_row(out, node == ROOT, (size_t[]){type, name, 2 * node + 1, size, edges, 0}, NODE_FIELDS);
}

static void write_edge(struct tt_output *out, size_t type, size_t name, size_t to)
{
    write_row(out, to == GLOBAL, (size_t[]){type, name, to * NODE_FIELDS}, 3);
}

static void write_nodes(struct generator *gen, size_t users)
{
    write_node(&gen->out, ROOT, SYNTHETIC, 0, 0, 1);
    write_node(&gen->out, GLOBAL, HIDDEN, 0, 0, 2);
    write_node(&gen->out, TABLE, ARRAY, 0, 8 * users, users);
    for (size_t node = FIRST_MAP; node < FIRST_USER; node++)
        write_node(&gen->out, node, OBJECT_SHAPE, 0, 80, 0);
    for (size_t user = 0; user < users; user++)
        for (size_t i = 0; i < PARTS; i++)
            write_node(&gen->out, node_of(user, i), parts[i].type,
                       parts[i].name ? string_of(i, 0) : string_of(PARTS, user), parts[i].size,
                       count_edges(&parts[i]));
    /* `info` counts the objects that have a size, and the elements' sizes go to their arrays. */
    gen->samples = 1 + MAPS + users * (PARTS - 1);
}

static size_t choose_target(struct generator *gen, const struct edge *edge, size_t user,
                            size_t users)
{
    if (edge->whose == SHARED)
        return FIRST_MAP + random_skewed(gen, MAPS);
    if (edge->whose == ANY_USERS)
        return node_of(random_below(gen, users), edge->part);
    return node_of(edge->whose == NEXT_USERS ? (user + 1) % users : user, edge->part);
}

static void write_edges(struct generator *gen, size_t users)
{
    write_edge(&gen->out, SHORTCUT, 0, GLOBAL);
    write_edge(&gen->out, INTERNAL, 0, TABLE);
    write_edge(&gen->out, INTERNAL, 0, node_of(0, LOG_ENTRY));
    for (size_t user = 0; user < users; user++)
        write_edge(&gen->out, ELEMENT, user, node_of(user, USER));
    for (size_t user = 0; user < users; user++)
        for (size_t i = 0; i < PARTS; i++)
            for (size_t slot = 0; parts[i].edges[slot].whose; slot++)
                write_edge(&gen->out, parts[i].edges[slot].type, string_of(i, 1 + slot),
                           choose_target(gen, &parts[i].edges[slot], user, users));
}

static void write_locations(struct tt_output *out, size_t users)
{
    static const size_t located[] = {USER, ORDER, LINE, HANDLER};
    for (size_t user = 0; user < users; user++)
        for (size_t i = 0; i < TT_COUNT(located); i++)
            write_row(out, !user && !i,
                      (size_t[]){node_of(user, located[i]) * NODE_FIELDS, 80, 10 * i, 13}, 4);
}

static void write_strings(struct generator *gen, size_t users)
{
    for (size_t i = 0; i < PARTS; i++)
        for (size_t slot = 0; slot <= MOST_EDGES; slot++) {
            const char *name = slot ? parts[i].edges[slot - 1].name : parts[i].name;
            tt_write_text(&gen->out, "\",\"");
            tt_write_text(&gen->out, name ? name : "");
        }
    for (size_t user = 0; user < users; user++) {
        write_numbered(&gen->out, "','customer ", user);
        write_template(gen, &gen->out, " of # Market Street, who last ordered # items for #.00");
    }
}

void write_heap_snapshot(struct generator *gen, size_t users)
{
    size_t edges = 1; /* of each user, with the table's to it */
    for (size_t i = 0; i < PARTS; i++)
        edges += count_edges(&parts[i]);
    write_numbered(
        &gen->out,
        "{'snapshot':{'meta':{'node_fields':['type','name','id','self_size','edge_count','"
        "detachedness'],"
        "'node_types':[['hidden','array','string','object','closure','synthetic','object shape']],"
        "'edge_fields':['type','name_or_index','to_node'],"
        "'edge_types':[['context','element','property','internal','shortcut']],"
        "'location_fields':['object_index','script_id','line','column']},'node_count':",
        node_of(users, 0));
    write_numbered(&gen->out, ",'edge_count':", 3 + users * edges);
    write_template(gen, &gen->out, "},\n'nodes':[");
    write_nodes(gen, users);
    write_template(gen, &gen->out, "],\n'edges':[");
    write_edges(gen, users);
    write_template(gen, &gen->out, "],\n'locations':[");
    write_locations(&gen->out, users);
    write_template(gen, &gen->out, "],\n'strings':['");
    write_strings(gen, users);
    write_template(gen, &gen->out, "']}\n");
}
