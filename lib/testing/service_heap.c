#include "testing/service_heap.h"

#include "testing/snapshots.h"

enum { TABLE = 5, CODE = 6, FIXED_NODES = 9 };

/* An entry's nodes, in order. Nodes keep their places, and so their ids, from one snapshot to the
 * next. */
enum { KEY, LISTENER, SCOPE, VALUE, PART, LITERAL, ENTRY_NODES };

static void add_edge(struct tt_test_node *from, const char *label, int to)
{
    from->edges = from->edges ? tt_test_format("%s|%s>%d", from->edges, label, to)
                              : tt_test_format("%s>%d", label, to);
}

static void add_entry(struct tt_test_node *nodes, int at, enum tt_test_entry entry)
{
    struct tt_test_node *own = &nodes[at];
    own[KEY] = (struct tt_test_node){"string", "secret", 40};
    add_edge(&nodes[TABLE], "internal:0", at + KEY);
    if (entry == TT_TEST_KEYS)
        return;
    own[VALUE] = (struct tt_test_node){"object", "Session", 40, .line = 4};
    own[PART] = (struct tt_test_node){"object", "Item", 24, .line = 8};
    if (entry == TT_TEST_DIALOGS) {
        own[VALUE] = (struct tt_test_node){"native", "<div>", 40, .detachedness = 2};
        own[PART] = (struct tt_test_node){"native", "<p>", 24};
    }
    add_edge(&own[VALUE], "property:item", at + PART);
    if (entry == TT_TEST_LISTENERS) {
        own[LISTENER] = (struct tt_test_node){"closure", "onChange", 32, .line = 20};
        own[SCOPE] = (struct tt_test_node){"object", "system / Context", 16};
        add_edge(&nodes[TABLE], "internal:1", at + LISTENER);
        add_edge(&own[LISTENER], "internal:context", at + SCOPE);
        add_edge(&own[SCOPE], "context:session", at + VALUE);
    } else if (entry == TT_TEST_LIST && at > FIXED_NODES) {
        add_edge(&own[VALUE - ENTRY_NODES], "property:next", at + VALUE);
    } else if (entry == TT_TEST_PROPERTIES) {
        add_edge(&nodes[TABLE - 1], tt_test_format("property:secret-%d", at), at + VALUE);
    } else {
        add_edge(&nodes[TABLE], "internal:1", at + VALUE);
    }
}

static struct tt_str snapshot_after(struct tt_test_service service, int rounds)
{
    const struct tt_test_node fixed[FIXED_NODES] = {
        {"synthetic", "", 0, "shortcut:global>1"},
        {"object", "global", 16, "property:handle>2"},
        {"closure", "handle", 32, "internal:context>3|internal:shared>6", .line = 12},
        {"object", "system / Context", 16, "context:cache>4"},
        {"object", "Map", 16, "internal:table>5"},
        [TABLE] = {"array", "", 64 + rounds * service.table_growth},
        [CODE] = {"code", "handle", 48, "internal:script>7"},
        {"code", "server.js", 48, "internal:name>8"},
        {"string", "server.js", 24},
    };
    int made = rounds * service.batch;
    size_t count = FIXED_NODES + (size_t)made * ENTRY_NODES;
    struct tt_test_node *nodes = calloc(count, sizeof *nodes);
    ck_assert_ptr_nonnull(nodes);
    for (size_t i = 0; i < count; i++)
        nodes[i] = i < FIXED_NODES ? fixed[i] : (struct tt_test_node){"hidden", "dead"};
    for (int i = 0, at = FIXED_NODES; i < made; i++, at += ENTRY_NODES) {
        nodes[at + LITERAL] = (struct tt_test_node){"string", "literal", 8};
        add_edge(&nodes[CODE], "internal:0", at + LITERAL);
        if (!service.capacity || i >= made - service.capacity)
            add_entry(nodes, at, service.entry);
    }
    struct tt_str text = tt_test_snapshot(nodes, count);
    free(nodes);
    return text;
}

void tt_test_write_service_heaps(struct tt_test_service service, int count)
{
    for (int round = 1; round <= count; round++)
        tt_test_write(tt_test_format("%d.heapsnapshot", round), snapshot_after(service, round));
}
