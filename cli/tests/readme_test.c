/* Runs the README's commands, on recordings that stand in for the reader's own. */
#include "tests/shell.h"

#define FENCE "\n```"

/* The text of the next block of this language in `rest`, which moves past it. NULL at the end. */
static const char *next_block(const char **rest, const char *language)
{
    const char *opening = tt_test_format(FENCE "%s\n", language), *start = strstr(*rest, opening);
    if (!start)
        return NULL;
    start += strlen(opening);
    *rest = strstr(start, FENCE);
    ck_assert_ptr_nonnull(*rest);
    return tt_test_string((struct tt_str){start, (size_t)(*rest - start) + 1});
}

START_TEST(each_command_succeeds)
{
    shell_output(
        "cp testdata/workerd.perfetto $TMP/trace.perfetto && "
        "cp -R testdata/gate/base $TMP/main-runs && cp -R testdata/gate/base $TMP/branch-runs && "
        "cp -R testdata/corpus/hapi-heap-grows $TMP/recording && "
        "cp testdata/chrome.json.gz $TMP/trace.json.gz");
    size_t count = 0;
    for (const char *rest = tt_test_read("README.md").ptr, *block;
         (block = next_block(&rest, "sh"));) {
        for (struct tt_str lines = tt_str_of(block), line; tt_str_split(&lines, '\n', &line);) {
            /* `make check-record` has the programs that these two need. */
            if (!tt_str_starts_with(line, "trace-tool ") ||
                tt_str_starts_with(line, "trace-tool record ") ||
                tt_str_starts_with(line, "trace-tool compare "))
                continue;
            struct shell_result result = shell("cd $TMP && %.*s", TT_STR_ARGS(line));
            ck_assert_msg(result.status == 0, "%.*s: %s", TT_STR_ARGS(line), result.err);
            ck_assert_msg(*result.out || tt_str_find(line, " -o ") || tt_str_find(line, " > "),
                          "%.*s prints nothing", TT_STR_ARGS(line));
            count++;
        }
    }
    ck_assert_uint_gt(count, 0);
}
END_TEST

START_TEST(each_console_shows_what_the_tool_prints)
{
    size_t count = 0;
    for (const char *rest = tt_test_read("README.md").ptr, *block;
         (block = next_block(&rest, "console")); count++) {
        const char *output = strchr(block, '\n') + 1;
        ck_assert(tt_str_starts_with(tt_str_of(block), "$ "));
        ck_assert_str_eq(shell_output("%.*s", (int)(output - block) - 2, block + 2), output);
    }
    ck_assert_uint_gt(count, 0);
}
END_TEST

START_TEST(each_make_target_and_link_exists)
{
    ck_assert_str_eq(
        shell_output(
            "for target in $(grep -oE '(^|`|sudo )make( [a-z][a-z-]*)+' README.md | sed "
            "'s/.*make //'); do "
            "cat Makefile cli/dev/*/rules.mk | grep -q \"^$target:\" || echo $target; done"),
        "");
    ck_assert_str_eq(shell_output("for path in $(grep -o ']([^)#]*)' README.md | tr -d ']()'); do "
                                  "test -e $path || echo $path; done"),
                     "");
}
END_TEST

TT_RUN_TESTS(each_command_succeeds, each_console_shows_what_the_tool_prints,
             each_make_target_and_link_exists)
