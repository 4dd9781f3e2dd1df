#include "runtime/cut_stacks.h"

#include "base/map.h"
#include "testing/traces.h"

enum { V8_FRAMES = 255 };

/* A profile with a sample of 1 us for each of `samples`, which spaces separate. A letter is a
 * frame: T is a script's top level, M is main, and I is (idle). A star stands for a whole cut stack
 * of the letter after it. */
static struct tt_str profile(const char *samples)
{
    struct tt_output nodes = {.descriptor = TT_TO_MEMORY}, ids = nodes, deltas = nodes;
    struct tt_map children = {0};
    for (struct tt_str rest = tt_str_of(samples), sample; tt_str_split(&rest, ' ', &sample);) {
        uint32_t node = 1;
        size_t length = sample.ptr[0] == '*' ? V8_FRAMES : sample.len;
        for (size_t i = 0; i < length; i++) {
            char letter = sample.ptr[sample.ptr[0] == '*' ? 1 : i];
            const char *name = letter == 'M' ? "main" : tt_test_format("%c", letter);
            name = letter == 'T' ? "" : letter == 'I' ? "(idle)" : name;
            struct tt_key key = {node, (uint64_t)letter};
            if (!tt_map_get(&children, key)) {
                ck_assert(tt_map_put(&children, key, (uint32_t)children.entries.count + 2));
                tt_write_format(
                    &nodes,
                    ",{'id':%u,'parent':%u,'callFrame':{'functionName':'%s','url':'a.js',"
                    "'lineNumber':0,'columnNumber':0}}",
                    tt_map_get(&children, key), node, name);
            }
            node = tt_map_get(&children, key);
        }
        tt_write_format(&ids, "%s%u", ids.buffer.count ? "," : "", node);
        tt_write_text(&deltas, deltas.buffer.count ? ",1" : "0");
    }
    tt_map_release(&children);
    return tt_test_json(tt_test_format(
        "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}}%s],'startTime':0,'samples':[%s],"
        "'timeDeltas':[%s]}",
        tt_test_keep(&nodes).ptr, tt_test_keep(&ids).ptr, tt_test_keep(&deltas).ptr));
}

/* The callers of the outermost w in the second sample, and the warnings. */
static const char *callers(const char *samples)
{
    struct tt_trace *trace = tt_test_load(profile(samples));
    const char *text = "";
    for (uint32_t stack = TT_LAST(&trace->threads).samples.items[1].stack; stack;
         stack = trace->stacks.items[stack].parent) {
        const char *name = tt_frame_name(trace, trace->stacks.items[stack].frame).ptr;
        text = strcmp(name, "w") == 0 ? "" : tt_test_format("%s;%s", name, text);
    }
    text = tt_test_format("%s %s", text, tt_test_warnings(trace));
    tt_trace_free(trace);
    return text;
}

START_TEST(a_recursion_that_is_seen_on_both_sides_gets_its_callers_back)
{
    ck_assert_str_eq(callers("abww *w *w ac abw"), "a;b; cut-stacks:2");
    ck_assert_str_eq(callers("abw *w acw"), "a;(missing frames); cut-stacks:1");
}
END_TEST

START_TEST(other_cut_stacks_get_only_callers_that_cannot_have_returned)
{
    ck_assert_str_eq(callers("Tab *w Tab"), "(anonymous);(missing frames); cut-stacks:1");
    ck_assert_str_eq(callers("TMab *w TMab"), "(anonymous);main;(missing frames); cut-stacks:1");
}
END_TEST

START_TEST(a_stack_stays_cut_if_there_is_doubt)
{
    ck_assert_str_eq(callers("ab *w ab"), " cut-stacks:1");
    ck_assert_str_eq(callers("abw *w ab"), " cut-stacks:1");
    ck_assert_str_eq(callers("abw *w I abw"), " cut-stacks:1");
    ck_assert_str_eq(callers("abw *w cw"), " cut-stacks:1");
}
END_TEST

START_TEST(a_deep_stack_with_its_true_root_is_not_cut)
{
    char deep[V8_FRAMES] = "a";
    memset(deep + 1, 'w', sizeof deep - 2);
    ck_assert_str_eq(callers(tt_test_format("ab %s ab", deep)), "a; ");
}
END_TEST

static bool load(const void *path)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load((const char *[]){path}, 1, false, &err);
    tt_trace_free(trace);
    return err.code == TT_OK;
}

START_TEST(memory_may_run_out)
{
    tt_test_each_allocation(load, tt_test_write("deep", profile("Tw *w Tw *x Ta")));
}
END_TEST

TT_RUN_TESTS(a_recursion_that_is_seen_on_both_sides_gets_its_callers_back,
             other_cut_stacks_get_only_callers_that_cannot_have_returned,
             a_stack_stays_cut_if_there_is_doubt, a_deep_stack_with_its_true_root_is_not_cut,
             memory_may_run_out)
