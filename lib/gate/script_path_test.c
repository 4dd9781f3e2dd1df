#include "gate/script_path.h"

#include "testing/testing.h"

START_TEST(paths_lose_origins_queries_and_hashes)
{
    static const char *const cases[][2] = {
        {"http://localhost:5173/js/main.3f9a1c2e.js?v=2", "/js/main.*.js"},
        {"https://a.example/index-Bx-_3a9Z.js", "/index-*.js"},
        {"wasm://wasm/00c1a2f6", "/*"},
        {"file:///ci/7/node_modules/a/node_modules/b/index.js", "node_modules/b/index.js"},
        {"C:\\app\\date-facade.js", "C:/app/date-facade.js"},
        {"blob:http://localhost:1/0b1c", "blob:"}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_output out = {.descriptor = TT_TO_MEMORY};
        tt_write_script_path(&out, tt_str_of(cases[i][0]));
        tt_assert_text(tt_test_keep(&out), cases[i][1]);
    }
}
END_TEST

TT_RUN_TESTS(paths_lose_origins_queries_and_hashes)
