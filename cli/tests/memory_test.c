/* Every command, with each allocation failing in turn. A run either says that memory ran out and
 * leaves its output file alone, or gives exactly what it gives when nothing fails. */
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "testing/reports.h"
#include "testing/service_heap.h"
#include "tool.h"

#define SMALL " testdata/small.json"
#define SPANS " testdata/fuzz/otlp/shop.json"
#define STRIPPED " testdata/fuzz/stripped.cpuprofile"
#define OLD_RESULT "old\n"

enum { MOST_WORDS = 32 };

struct outcome {
    int status;
    struct tt_str out, err, file;
};

struct trial {
    const char *line;
    char *argv[MOST_WORDS + 1];
    int argc;
    const char *folder, *file; /* the file is alone in the folder */
    struct outcome expected;
};

/* Check logs each assertion that passes, which would take longer than the runs do. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))

/* Closes `from`. */
static void move_descriptor(int from, int to)
{
    REQUIRE(from >= 0 && dup2(from, to) == to && close(from) == 0, "cannot redirect %d", to);
}

/* After a crash, a sanitizer's report is in the file "err" of the test's directory. */
static struct outcome run(struct trial trial)
{
    const char *out = tt_test_write("out", tt_str_of("")),
               *err = tt_test_write("err", tt_str_of(""));
    tt_test_write("folder/result", tt_str_of(OLD_RESULT));
    int saved_out = dup(STDOUT_FILENO), saved_err = dup(STDERR_FILENO);
    move_descriptor(open(out, O_WRONLY), STDOUT_FILENO);
    move_descriptor(open(err, O_WRONLY), STDERR_FILENO);
    int status = cli_main(trial.argc, trial.argv);
    move_descriptor(saved_out, STDOUT_FILENO);
    move_descriptor(saved_err, STDERR_FILENO);
    return (struct outcome){status, tt_test_read(out), tt_test_read(err), tt_test_read(trial.file)};
}

static size_t count_files(const char *folder)
{
    DIR *stream = opendir(folder);
    size_t count = 0;
    for (const struct dirent *entry; stream && (entry = readdir(stream));)
        count += !tt_str_matches(tt_str_of(entry->d_name), ".,..");
    if (stream)
        closedir(stream);
    return count;
}

static bool attempt(const void *context)
{
    const struct trial *trial = context;
    struct outcome got = run(*trial), expected = trial->expected;
    bool gave_up = got.status == 3;
    if (gave_up)
        expected = (struct outcome){3, got.out, tt_str_of("trace-tool: out of memory\n"),
                                    tt_str_of(OLD_RESULT)};
    REQUIRE(got.status == expected.status && tt_str_equal(got.err, expected.err),
            "%s: exit %d, and on standard error:\n%s", trial->line, got.status, got.err.ptr);
    REQUIRE(tt_str_equal(got.out, expected.out), "%s: it prints:\n%s\nand not:\n%s", trial->line,
            got.out.ptr, expected.out.ptr);
    REQUIRE(tt_str_equal(got.file, expected.file), "%s: it writes:\n%s\nand not:\n%s", trial->line,
            got.file.ptr, expected.file.ptr);
    REQUIRE(count_files(trial->folder) == 1, "%s: a temporary file remains", trial->line);
    return !gave_up;
}

/* In `line`, ~ stands for the test's directory. */
static void fail_allocations(const char *line)
{
    const char *home = tt_test_directory();
    struct trial trial = {line, .folder = tt_test_format("%s/folder", home),
                          .file = tt_test_format("%s/folder/result", home)};
    struct tt_str rest = tt_str_of(tt_test_format("trace-tool %s", line));
    for (struct tt_str word; trial.argc < MOST_WORDS && tt_str_split(&rest, ' ', &word);)
        trial.argv[trial.argc++] =
            *word.ptr == '~' ? tt_test_format("%s%.*s", home, TT_STR_ARGS(tt_str_after(word, 1)))
                             : tt_test_string(word);
    mkdir(trial.folder, 0700);
    trial.expected = run(trial);
    ck_assert_msg(trial.expected.status <= 1, "%s: %s", line, trial.expected.err.ptr);
    tt_test_each_allocation(attempt, &trial);
}

/* With -o, and on one thread, so that the turns are the same in every run. */
static void fail_each_allocation(const char *const *lines, size_t count, const char *operands)
{
    for (size_t i = 0; i < count; i++)
        fail_allocations(tt_test_format("%s -j 1 -o ~/folder/result%s", lines[i], operands));
}

static const char *const views[] = {
    "info",
    "txt",
    "top",
    "tree",
    "list --mine .",
    "flamegraph",
    "chart",
    "stats",
    "requests",
    "report",
    "convert --to json",
    "convert --to perfetto",
    "convert --to pprof",
    "convert --to folded",
    "convert --to speedscope",
    "check --allow-damage --init",
    "check --allow-damage --summarize",
};

START_TEST(every_view_of_events)
{
    fail_each_allocation(views, TT_COUNT(views), SMALL);
}
END_TEST

START_TEST(every_view_of_a_profile)
{
    fail_each_allocation(views, TT_COUNT(views), STRIPPED);
}
END_TEST

/* Those that do more for a producer that they know. */
static const char *const runtime_views[] = {"chart", "requests", "report", "convert --to json"};

START_TEST(views_of_spans)
{
    fail_each_allocation(runtime_views, TT_COUNT(runtime_views), SPANS);
}
END_TEST

START_TEST(views_of_workerd)
{
    struct tt_str recording = tt_test_read("testdata/workerd.perfetto");
    tt_test_write("cut", (struct tt_str){recording.ptr, 6000});
    fail_each_allocation(runtime_views, TT_COUNT(runtime_views), " ~/cut");
}
END_TEST

#define CHROME(name, ms, dur, more) TT_TEST_SLICE("devtools.timeline", name, ms, dur, more)

START_TEST(views_of_a_page)
{
    tt_test_write(
        "page",
        TT_TEST_EVENTS(TT_TEST_THREAD(1, "CrRendererMain") CHROME("RunTask", 0, 100, "")
                           CHROME("EventDispatch", 10, 60, ",'args':{'data':{'type':'click'}}")
                               CHROME("MinorGC", 20, 5, "") CHROME("Layout", 60, 30, "")));
    fail_each_allocation(runtime_views, TT_COUNT(runtime_views), " ~/page");
}
END_TEST

START_TEST(txt_with_runs_and_long_track_names)
{
#define ASYNC(digit)                                                                               \
    "{'ph':'b','name':'00000000000000000000000000000000000000000000000000" #digit "','id':" #digit \
    ",'ts':0},"
#define INTERRUPT(ts) "{'ph':'X','name':'V8.BytecodeBudgetInterrupt','ts':" #ts ",'dur':1},"
    tt_test_write("long", tt_test_json("[" ASYNC(1) ASYNC(2) INTERRUPT(1) INTERRUPT(3) "]"));
    fail_each_allocation((const char *[]){"txt"}, 1, " ~/long");
}
END_TEST

START_TEST(every_format_and_option)
{
    static const char *const lines[] = {
        "info --format json --as-recorded",
        "txt --format jsonl --arg url=cart",
        "txt --format csv --sort dur -n 2 --min-dur 1us --category app,db",
        "top --format csv --by thread --async --idle",
        "top --format yaml --by category --all-events --metric cpu",
        "top --format markdown --by kind --process shop --thread main --name r",
        "tree --format json --reverse --fold-recursion --focus r --ignore shut",
        "tree --since 1us --until 9ms --during request --hide parse --show r",
        "flamegraph --reverse --palette js --title T",
        "flamegraph --diff testdata/fuzz/stripped.cpuprofile",
        "chart --all-tracks --max-frames 2 --async-rows 1",
        "stats --split url",
        "stats --counters --format json",
        "report --format json --long-task 1us",
        "report --format markdown --long-task 1us",
    };
    fail_each_allocation(lines, TT_COUNT(lines), SMALL);
}
END_TEST

START_TEST(every_reader_and_encoding)
{
    static const char *const lines[] = {
        "tree testdata/fuzz/encodings/folded.gz",
        "tree testdata/fuzz/encodings/perf.zst",
        "tree testdata/fuzz/encodings/utf-16.json",
        "tree testdata/fuzz/heapprofile/two-functions.heapprofile",
        "tree testdata/fuzz/pprof/converted.pb",
        "tree testdata/fuzz/tick-log/moves.log",
        "tree testdata/workerd-sleep.cpuprofile",
        "tree testdata/workerd-unknown-categories.perfetto",
        "tree testdata/fuzz/folded",
        "info testdata/recording-v1",
        "tree testdata/small.json testdata/small.json",
        "txt testdata/fuzz/perfetto/converted.perfetto",
        "txt --raw testdata/fuzz/perfetto/converted.perfetto",
    };
    fail_each_allocation(lines, TT_COUNT(lines), "");
}
END_TEST

START_TEST(symbols)
{
    static const char *const lines[] = {
        "top --by line --symbols testdata/symbols",
        "top --by package --symbols testdata/symbols/filter.wasm",
        "top --by file --symbols testdata/symbols/app.min.js.map",
    };
    fail_each_allocation(lines, TT_COUNT(lines), STRIPPED);
}
END_TEST

#define CHECK "check --allow-damage --budget testdata/fuzz/"

START_TEST(comparisons_and_budgets)
{
    static const char *const lines[] = {
        "diff ~/runs --vs" STRIPPED SMALL,
        "diff --paired ~/runs ~/runs",
        "flamegraph --paired --diff ~/runs ~/runs",
        "flamegraph --by route --diff" SPANS " --vs" SPANS,
        "diff --format json --by route --measure p99" SPANS SPANS,
        "check --init --route-pattern /posts/:slug testdata/gate/routes/1.json",
        "diff --shares testdata/fuzz/baseline/three-runs.json" SMALL,
        CHECK "budget/every-key.yaml --baseline" SMALL SMALL,
        CHECK "any.yaml --format junit --baseline testdata/fuzz/baseline/one-run.json" STRIPPED,
        CHECK "any.yaml --format github --baseline ~/runs" STRIPPED,
        CHECK "any.yaml --format json --baseline" STRIPPED STRIPPED,
        CHECK "any.yaml --summarize ~/runs",
    };
    ck_assert_int_eq(mkdir(tt_test_format("%s/runs", tt_test_directory()), 0700), 0);
    struct tt_str profile = tt_test_read("testdata/fuzz/stripped.cpuprofile");
    tt_test_write("runs/1.gz", tt_test_gzip(profile));
    tt_test_write("runs/2.zst", tt_test_zstd(profile));
    tt_test_write("runs/notes", tt_str_of("Not a trace.\n"));
    fail_each_allocation(lines, TT_COUNT(lines), "");
}
END_TEST

START_TEST(heap_snapshots)
{
    static const char *const lines[] = {
        "heap ~/1.heapsnapshot",
        "heap --name Session --format json ~/1.heapsnapshot",
        "heap --ignore Item ~/1.heapsnapshot ~/2.heapsnapshot ~/3.heapsnapshot",
    };
    tt_test_write_service_heaps((struct tt_test_service){TT_TEST_LISTENERS, 1}, 3);
    fail_each_allocation(lines, TT_COUNT(lines), "");
}
END_TEST

START_TEST(standard_output_and_help)
{
    static const char *const lines[] = {
        "top" SMALL,        "txt" SMALL,       "help",
        "help options",     "top --help",      "--version",
        "completions bash", "completions zsh", "completions fish",
    };
    for (size_t i = 0; i < TT_COUNT(lines); i++)
        fail_allocations(lines[i]);
}
END_TEST

START_TEST(several_threads)
{
    struct tt_str blocks = tt_test_json(
        tt_test_format("{'ph':'X','name':'a','pid':1,'tid':1,'ts':1,'dur':2}%2000s\n", ""));
    while (blocks.len < 500000)
        blocks = tt_test_join(blocks, blocks);
    tt_test_write("blocks", blocks);
    fail_allocations("stats -j 3 ~/blocks");
    fail_allocations("diff -j 2" SMALL STRIPPED);
}
END_TEST

TT_RUN_TESTS(every_view_of_events, every_view_of_a_profile, views_of_spans, views_of_workerd,
             views_of_a_page, txt_with_runs_and_long_track_names, every_format_and_option,
             every_reader_and_encoding, symbols, comparisons_and_budgets, heap_snapshots,
             standard_output_and_help, several_threads)
