#include "analyze/flame.h"

#include <inttypes.h>

#include "testing/traces.h"

static struct tt_trace *trace;
static struct tt_tree tree;

static uint32_t add(uint32_t parent, const char *name, int64_t self)
{
    struct tt_frame frame = {tt_trace_intern(trace, tt_str_of(name))};
    uint32_t node = tt_tree_child(&tree, parent, tt_trace_frame(trace, frame));
    tt_node_add(&tree.nodes.items[node], self, self, 1);
    return node;
}

static void begin(void)
{
    trace = tt_trace_new();
    ck_assert(trace && tt_tree_init(&tree));
}

static void end(void)
{
    tt_tree_release(&tree);
    tt_trace_free(trace);
}

/* main 10 { write 30 { copy 20 }, parse 5, read 10 { copy 25 } } */
static void begin_with_calls(void)
{
    begin();
    uint32_t top = add(0, "main", 10);
    add(add(top, "write", 30), "copy", 20);
    add(top, "parse", 5);
    add(add(top, "read", 10), "copy", 25);
    ck_assert(tt_tree_finish(&tree));
}

/* Each frame but the root as "DEPTH:NAME START+TOTAL". */
static const char *layout(const struct tt_tree *of, int64_t min_total)
{
    struct tt_flame flame = {0};
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    ck_assert(tt_flame_lay_out(trace, of, min_total, &flame));
    tt_write_format(&out, "%zu levels", flame.levels);
    for (size_t i = 1; i < flame.frames.count; i++) {
        struct tt_flame_frame frame = flame.frames.items[i];
        const struct tt_node *node = &of->nodes.items[frame.node];
        tt_write_format(&out, ", %" PRIu32 ":%s %" PRId64 "+%" PRId64, frame.depth,
                        tt_frame_name(trace, node->frame).ptr, frame.start, node->total);
    }
    free(flame.frames.items);
    return tt_test_keep(&out).ptr;
}

START_TEST(children_go_by_name_from_their_parents_start)
{
    begin_with_calls();
    ck_assert_str_eq(layout(&tree, 0), "4 levels, 1:main 0+100, 2:parse 0+5, 2:read 5+35, "
                                       "3:copy 5+25, 2:write 40+50, 3:copy 40+20");
    end();
}
END_TEST

START_TEST(narrow_frames_leave_gaps_and_no_empty_levels)
{
    begin_with_calls();
    ck_assert_str_eq(layout(&tree, 35), "3 levels, 1:main 0+100, 2:read 5+35, 2:write 40+50");
    ck_assert_str_eq(layout(&tree, 101), "1 levels");
    end();
}
END_TEST

START_TEST(tree_with_no_weight_has_no_frames)
{
    begin();
    add(0, "instantaneous", 0);
    ck_assert(tt_tree_finish(&tree));
    ck_assert_str_eq(layout(&tree, 0), "0 levels");
    end();
}
END_TEST

START_TEST(reversed_stacks_merge_from_their_leaves)
{
    struct tt_tree reversed;
    begin_with_calls();
    ck_assert(tt_flame_reverse(trace, &tree, 20, &reversed));
    ck_assert_str_eq(layout(&reversed, 20),
                     "4 levels, 1:copy 0+45, 2:read 0+25, 3:main 0+25, 2:write 25+20, "
                     "3:main 25+20, 1:write 70+30, 2:main 70+30");
    tt_tree_release(&reversed);
    end();
}
END_TEST

static size_t reversed_size_of_chain(size_t depth, int64_t self_of_callers)
{
    struct tt_tree reversed;
    uint32_t node = 0;
    begin();
    for (size_t i = 1; i <= depth; i++)
        node = add(node, "recurse", i < depth ? self_of_callers : 1);
    ck_assert(tt_tree_finish(&tree) && tt_flame_reverse(trace, &tree, 0, &reversed));
    size_t size = reversed.nodes.count - 1;
    tt_tree_release(&reversed);
    end();
    return size;
}

START_TEST(reversal_is_cut_only_where_it_would_be_quadratic)
{
    ck_assert_uint_eq(reversed_size_of_chain(30000, 0), 30000);
    ck_assert_uint_eq(reversed_size_of_chain(2000, 1), 1000);
}
END_TEST

static bool reverse_and_lay_out(const void *calls)
{
    struct tt_tree reversed;
    struct tt_flame flame = {0};
    bool ok = tt_flame_reverse(trace, calls, 0, &reversed) &&
              tt_flame_lay_out(trace, &reversed, 0, &flame);
    if (ok && flame.frames.count != 13)
        ck_abort_msg("frames were lost without a word");
    free(flame.frames.items);
    tt_tree_release(&reversed);
    return ok;
}

START_TEST(survives_each_allocation_failing)
{
    begin_with_calls();
    tt_test_each_allocation(reverse_and_lay_out, &tree);
    end();
}
END_TEST

TT_RUN_TESTS(children_go_by_name_from_their_parents_start,
             narrow_frames_leave_gaps_and_no_empty_levels, tree_with_no_weight_has_no_frames,
             reversed_stacks_merge_from_their_leaves,
             reversal_is_cut_only_where_it_would_be_quadratic, survives_each_allocation_failing)
