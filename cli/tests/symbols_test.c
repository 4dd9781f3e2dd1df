#include "testing/reports.h"
#include "tests/shell.h"

#define MAPPED " --symbols testdata/symbols $TMP/run"

START_TEST(a_mapped_wasm_function_stays_its_modules)
{
    tt_test_write("run", tt_test_profile("scramble@http://h/hash.wasm@1@306 200"));
    tt_assert_holds(shell_output("trace-tool top --focus hash.wasm" MAPPED),
                    "testdata/symbols/hash.c:6:1");
    tt_assert_holds(shell_output("trace-tool top --by package" MAPPED), "http://h");
    ck_assert_str_eq(shell_output("trace-tool check --summarize" MAPPED),
                     shell_output("trace-tool check --summarize $TMP/run"));
}
END_TEST

TT_RUN_TESTS(a_mapped_wasm_function_stays_its_modules)
