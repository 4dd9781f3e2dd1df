/* Holds whole outputs to testdata/golden, which `make golden` rewrites. */
#include "tests/shell.h"

#define CHECK \
    "check --budget testdata/gate/growth.yaml --baseline testdata/gate/base testdata/gate/slower"

static const struct {
    const char *file, *arguments;
} outputs[] = {
    {"info.txt", "info testdata/workerd.perfetto"},
    {"info.json", "info --format json -q testdata/small.json"},
    {"txt.txt", "txt -q testdata/small.json"},
    {"txt.jsonl", "txt --format jsonl --until 9ms -q testdata/small.json"},
    {"txt.csv", "txt --format csv -q testdata/small.json"},
    {"raw.txt",
     "txt --raw testdata/workerd.perfetto | sed -n '/^# byte 6[0-9][0-9]$/,$p' | head -n 100"},
    {"top.txt", "top testdata/node-server.cpuprofile"},
    {"top.json", "top -n 2 --format json testdata/node-server.cpuprofile"},
    {"top.yaml", "top -n 2 --format yaml testdata/node-server.cpuprofile"},
    {"top.csv", "top -n 8 --format csv testdata/node-names.cpuprofile"},
    {"top.md", "top -n 8 --format markdown testdata/node-names.cpuprofile"},
    {"tree.txt", "tree --during filter testdata/chrome.json.gz"},
    {"tree-reverse.txt", "tree --reverse --depth 3 testdata/node-server.cpuprofile"},
    {"stats.txt",
     "stats --name http.server.request --split url testdata/node-trace-events.json.gz"},
    {"diff.txt", "diff testdata/gate/base testdata/gate/slower"},
    {"diff.md", "diff --format markdown testdata/gate/base testdata/gate/slower"},
    {"check.txt", CHECK " | cat"},
    {"check.xml", CHECK " --format junit | cat"},
};

START_TEST(outputs_are_as_last_reviewed)
{
    const char *action = getenv("WRITE_GOLDEN") ? "cp" : "diff -u";
    for (size_t i = 0; i < TT_COUNT(outputs); i++) {
        struct shell_result result =
            shell("trace-tool %s >$TMP/new && %s $TMP/new testdata/golden/%s", outputs[i].arguments,
                  action, outputs[i].file);
        ck_assert_msg(result.status == 0 && !*result.err, "%s: %.2000s%.4000s", outputs[i].file,
                      result.err, result.out);
    }
}
END_TEST

TT_RUN_TESTS(outputs_are_as_last_reviewed)
