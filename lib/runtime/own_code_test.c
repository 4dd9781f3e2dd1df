#include "runtime/own_code.h"

#include "testing/traces.h"

#define NODE(id, parent, name, url) \
    ",{'id':" #id ",'parent':" #parent ",'callFrame':{'functionName':'" name "','url':'" url "'}}"

/* A sample of 1 us in each of the nodes 2 to 7. */
#define PROFILE(nodes)                                                    \
    "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}}" nodes "]," \
    "'startTime':0,'endTime':6,'samples':[2,3,4,5,6,7],'timeDeltas':[0,1,1,1,1,1]}"

static const char *mine(const char *json)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(json));
    const char *tree = tt_test_call_tree(trace, (struct tt_filters){.mine = true});
    tt_trace_free(trace);
    return tree;
}

START_TEST(time_goes_to_the_nearest_frame_of_the_user)
{
    ck_assert_str_eq(
        mine(PROFILE(NODE(2, 1, "route", "/a/node_modules/koa/i.js") NODE(
            3, 2, "handle", "/a/app.js") NODE(4, 3, "sortBy", "/a/node_modules/lodash/i.js")
                         NODE(5, 4, "priceOf", "/a/app.js") NODE(6, 5, "readFileSync", "node:fs")
                             NODE(7, 1, "(garbage collector)", ""))),
        "handle 2/5, .priceOf 3/3");
}
END_TEST

START_TEST(a_wasm_module_belongs_to_the_script_that_calls_it)
{
    ck_assert_str_eq(
        mine(PROFILE(NODE(2, 1, "main", "/a/app.js") NODE(3, 2, "blur", "wasm://wasm/1") NODE(
            4, 2, "strip", "node:internal/deps/amaro") NODE(5, 4, "transform", "wasm://wasm/2")
                         NODE(6, 2, "step", "/a/node_modules/sql.js/sql.wasm")
                             NODE(7, 3, "convolve", "wasm://wasm/1"))),
        "main 4/6, .blur 1/2, ..convolve 1/1");
}
END_TEST

TT_RUN_TESTS(time_goes_to_the_nearest_frame_of_the_user,
             a_wasm_module_belongs_to_the_script_that_calls_it)
