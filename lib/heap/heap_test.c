/* Each of DevTools' rules, on a graph small enough to work out by hand. */
#include "heap/heap.h"

#include <inttypes.h>

#include "testing/snapshots.h"

#define ROOT(edges)               \
    {                             \
        "synthetic", "", 0, edges \
    }

static struct tt_heap *load_like(struct tt_str bytes, const struct tt_heap *shapes_from)
{
    struct tt_error err = {0};
    struct tt_heap_options options = {.needs_distances = true, .shapes_from = shapes_from};
    struct tt_heap *heap = tt_heap_load(tt_test_write("heap", bytes), &options, &err);
    ck_assert_msg(heap, "%s", err.message);
    return heap;
}

#define LOAD(...) load_like(TT_TEST_SNAPSHOT(__VA_ARGS__), NULL)

/* Each class that has a size as "NAME COUNT SELF/RETAINED", joined by "; ". Frees the heap. */
static const char *summary(struct tt_heap *heap)
{
    const char *text = "";
    for (uint32_t id = 0; id < heap->classes.count; id++) {
        const struct tt_heap_class *row = &heap->classes.items[id];
        if (row->count)
            text = tt_test_format("%s%s%s %" PRId64 " %" PRId64 "/%" PRId64, text,
                                  *text ? "; " : "", tt_heap_class_name(heap, id).ptr, row->count,
                                  row->self_size, row->retained_size);
    }
    tt_heap_free(heap);
    return text;
}

START_TEST(a_class_retains_what_its_topmost_members_do)
{
    struct tt_heap *heap = LOAD(ROOT("shortcut:g>1"), {"object", "List", 10, "property:next>2"},
                                {"object", "List", 20, "property:a>3|property:b>4"},
                                {"string", "text", 5}, {"object", "List", 0, "property:a>3"});
    ck_assert_int_eq(heap->total_size, 35);
    ck_assert_uint_eq(heap->nodes.dominator[3], 2);
    ck_assert_str_eq(summary(heap), "List 2 30/35; (string) 1 5/5");
}
END_TEST

START_TEST(types_tags_and_locations_make_classes)
{
    ck_assert_str_eq(
        summary(LOAD(ROOT(NULL), {"hidden", "a", 1}, {"code", "b", 2},
                     {"closure", "c", 3, .line = 4}, {"closure", "d", 3, .line = 5},
                     {"regexp", "e", 4}, {"wasm object", "f", 5}, {"native", "<div id=a>", 6},
                     {"native", "<div>", 6}, {"object", "Detached <p x>", 7},
                     {"object", "Row", 8, .line = 1}, {"object", "Row", 9, .line = 2},
                     {"object", "Row", 8, .line = 1})),
        "(system) 1 1/1; (compiled code) 1 2/2; Function 2 6/6; RegExp 1 4/4; (wasm object) 1 5/5; "
        "<div> 2 12/12; Detached <p> 1 7/7; Row 2 16/16; Row 1 9/9");
}
END_TEST

#define ARRAYS                                                                          \
    {"object", "A", 1, "internal:elements>3|internal:map>5"},                           \
        {"object", "B", 2, "internal:map>5|weak:w>3"}, {"array", "", 10, "hidden:0>4"}, \
        {"native", "system / ExternalStringData", 20},                                  \
    {                                                                                   \
        "hidden", "shared", 40                                                          \
    }

START_TEST(an_array_with_one_owner_is_part_of_it_if_there_are_user_roots)
{
    ck_assert_str_eq(summary(LOAD(ROOT("shortcut:a>1|shortcut:b>2"), ARRAYS)),
                     "A 1 31/31; B 1 2/2; (system) 1 40/40");
    ck_assert_str_eq(summary(LOAD(ROOT("element:1>6"), ARRAYS,
                                  {"synthetic", "(GC roots)", 0, "element:1>1|element:2>2"})),
                     "A 1 1/31; B 1 2/2; (array) 1 10/30; system / ExternalStringData 1 20/20; "
                     "(system) 1 40/40");
}
END_TEST

START_TEST(the_engine_takes_nothing_from_the_program)
{
    struct tt_heap *heap =
        LOAD(ROOT("shortcut:g>1|element:1>2"), {"object", "global", 1, "property:x>3|shortcut:y>4"},
             {"synthetic", "(GC roots)", 0, "element:1>3|element:2>5"},
             {"object", "Held", 2, "property:y>4|weak:z>5"}, {"object", "Bound", 4},
             {"object", "Cache", 8});
    ck_assert_int_eq(heap->nodes.distance[4], 2);
    ck_assert_int_eq(heap->nodes.distance[5], TT_DISTANCE_SYSTEM + 2);
    ck_assert_str_eq(summary(heap), "global 1 1/7; Held 1 2/6; Bound 1 4/4; Cache 1 8/8");
}
END_TEST

#define ENTRY " / part of key (Key @9) -> value (Value @11) pair in WeakMap (table @5)>5"

START_TEST(the_key_of_a_weak_map_holds_the_value)
{
    struct tt_heap *heap =
        LOAD(ROOT("shortcut:g>1"), {"object", "global", 1, "property:map>2|property:a>3"},
             {"object", "Table", 2, "internal:4" ENTRY}, {"object", "Way", 4, "property:key>4"},
             {"object", "Key", 8, "internal:1" ENTRY}, {"object", "Value", 16});
    ck_assert_int_eq(heap->nodes.distance[5], 4);
    ck_assert_str_eq(summary(heap),
                     "global 1 1/31; Table 1 2/2; Way 1 4/28; Key 1 8/24; Value 1 16/16");
}
END_TEST

START_TEST(paths_avoid_the_shortcuts_of_the_engine)
{
    struct tt_heap *heap =
        LOAD(ROOT("shortcut:g>1"),
             {"hidden", "system / NativeContext", 1, "internal:sloppy_function_map>3|internal:d>2"},
             {"array", "(map descriptors)", 1, "internal:4>4|hidden:7>4|internal:5>3"},
             {"object", "A", 1}, {"object", "B", 1, .line = 3});
    ck_assert_int_eq(heap->nodes.distance[3], 3);
    ck_assert_int_eq(heap->classes.items[heap->nodes.class_id[4]].distance, TT_DISTANCE_UNREACHED);
    ck_assert_uint_eq(tt_heap_location_of(heap, 4)->line, 2);
    ck_assert_ptr_null(tt_heap_location_of(heap, 3));
    tt_heap_free(heap);
}
END_TEST

START_TEST(what_is_not_reached_hangs_from_the_root)
{
    ck_assert_str_eq(summary(LOAD(ROOT("shortcut:g>1"), {"object", "global", 1, "weak:w>2"},
                                  {"object", "Orphan", 2, "property:a>3"}, {"object", "Child", 4},
                                  {"object", "Ring", 8, "property:a>5"},
                                  {"object", "Link", 16, "property:a>4"})),
                     "global 1 1/1; Orphan 1 2/6; Child 1 4/4; Ring 1 8/8; Link 1 16/16");
}
END_TEST

START_TEST(detachedness_spreads_through_native_nodes_and_attached_wins)
{
    ck_assert_str_eq(
        summary(LOAD(ROOT("element:1>1|element:2>2"),
                     {"native", "<body>", 1, "element:1>3", TT_DOM_ATTACHED},
                     {"native", "<ul class=a>", 1, "element:1>3|element:2>4|hidden:3>5|element:4>6",
                      TT_DOM_DETACHED},
                     {"native", "<both>", 1}, {"native", "<li>", 1}, {"native", "<hidden>", 1},
                     {"object", "Script", 1, "property:a>7"}, {"native", "<beyond>", 1})),
        "<body> 1 1/1; Detached <ul> 1 1/5; <both> 1 1/1; Detached <li> 1 1/1; <hidden> 1 1/1; "
        "Script 1 1/2; <beyond> 1 1/1");
}
END_TEST

#define PLAIN(edges)                 \
    {                                \
        "object", "Object", 1, edges \
    }
#define TWICE(edges) PLAIN(edges), PLAIN(edges)
#define FIFTY "\\u00e9123456789_123456789_123456789_123456789_123456789"
#define FIFTY_TEXT \
    "\xC3\xA9"     \
    "123456789_123456789_123456789_123456789_123456789"

START_TEST(plain_objects_take_the_fullest_common_shape)
{
    ck_assert_str_eq(
        summary(LOAD(ROOT(NULL), TWICE("property:a>0|property:__proto__>0|internal:map>0"),
                     TWICE("property:a>0|property:b>0"),
                     PLAIN("property:c>0|property:b>0|property:a>0"), PLAIN("property:c>0"),
                     TWICE("property:x,\\\"\\n\\u0001>0"))),
        "{a} 2 2/2; {a, b} 3 3/3; Object 1 1/1; {\"x,\\\"\\n\\u0001\"} 2 2/2");
    ck_assert_str_eq(
        summary(LOAD(ROOT(NULL), TWICE("property:" FIFTY ">0|property:a" FIFTY
                                       ">0|property:0123456789abcdef>0|property:z>0"))),
        "{" FIFTY_TEXT ", a" FIFTY_TEXT ", 0123456789abcdef} 2 2/2");
}
END_TEST

START_TEST(a_shape_needs_a_thousandth_of_the_plain_objects)
{
    static struct tt_test_node nodes[2002] = {ROOT(NULL), TWICE("property:a>0")};
    for (size_t i = 3; i < TT_COUNT(nodes); i++)
        nodes[i] = (struct tt_test_node)PLAIN(NULL);
    ck_assert_str_eq(summary(load_like(tt_test_snapshot(nodes, 2001), NULL)),
                     "{a} 2 2/2; Object 1998 1998/1998");
    ck_assert_str_eq(summary(load_like(tt_test_snapshot(nodes, 2002), NULL)),
                     "Object 2001 2001/2001");
}
END_TEST

START_TEST(an_older_snapshot_can_take_the_shapes_of_a_newer)
{
    struct tt_heap *newer = LOAD(ROOT(NULL), TWICE("property:b>0"));
    struct tt_str older = TT_TEST_SNAPSHOT(ROOT(NULL), TWICE("property:a>0|property:b>0"));
    ck_assert_str_eq(summary(load_like(older, newer)), "{b} 2 2/2");
    tt_heap_free(newer);
}
END_TEST

static bool load_unless_memory_fails(const void *path)
{
    struct tt_error err = {0};
    struct tt_heap *heap =
        tt_heap_load(path, &(struct tt_heap_options){.needs_distances = true}, &err);
    bool loaded = heap;
    ck_assert_int_eq(err.code, loaded ? TT_OK : TT_ERROR_MEMORY);
    tt_heap_free(heap);
    return loaded;
}

START_TEST(any_allocation_may_fail)
{
    tt_test_each_allocation(load_unless_memory_fails,
                            "testdata/fuzz/heapsnapshot/shop.heapsnapshot");
}
END_TEST

TT_RUN_TESTS(a_class_retains_what_its_topmost_members_do, types_tags_and_locations_make_classes,
             an_array_with_one_owner_is_part_of_it_if_there_are_user_roots,
             the_engine_takes_nothing_from_the_program, the_key_of_a_weak_map_holds_the_value,
             paths_avoid_the_shortcuts_of_the_engine, what_is_not_reached_hangs_from_the_root,
             detachedness_spreads_through_native_nodes_and_attached_wins,
             plain_objects_take_the_fullest_common_shape,
             a_shape_needs_a_thousandth_of_the_plain_objects,
             an_older_snapshot_can_take_the_shapes_of_a_newer, any_allocation_may_fail)
