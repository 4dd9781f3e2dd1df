#include "dev/fuzz/targets.h"

#include "read/reader.h"

/* Commands differ in what they need of a reader, so they take it down different paths. */
static const struct fuzz_command on_traces[] = {
    {"info FILE", TT_SYNTAX_TEXT},
    {"info --format json --as-recorded FILE", TT_SYNTAX_JSON},
    {"txt FILE", TT_SYNTAX_TEXT},
    {"txt --format jsonl FILE", TT_SYNTAX_JSON_LINES},
    {"txt --format csv --sort dur --as-recorded FILE", TT_SYNTAX_CSV},
    {"txt --arg url=. --min-dur 1ns FILE", TT_SYNTAX_TEXT},
    {"top FILE", TT_SYNTAX_TEXT},
    {"top --format csv --by line --async --idle FILE", TT_SYNTAX_CSV},
    {"top --format yaml --by package --all-events FILE", TT_SYNTAX_YAML},
    {"top --format json --metric cpu FILE", TT_SYNTAX_JSON},
    {"top --format markdown --by thread --metric samples FILE COPY", TT_SYNTAX_TEXT},
    {"tree --since 1us --until 2s --hide b FILE", TT_SYNTAX_TEXT},
    {"tree --format json --reverse --fold-recursion --focus a FILE", TT_SYNTAX_JSON},
    {"list -n 0 --hide b . FILE", TT_SYNTAX_TEXT},
    {"flamegraph FILE", TT_SYNTAX_XML},
    {"flamegraph --reverse --during a --palette js FILE", TT_SYNTAX_XML},
    {"flamegraph --diff FILE FILE", TT_SYNTAX_XML},
    {"flamegraph --by route --paired --diff FILE COPY --vs FILE COPY", TT_SYNTAX_XML},
    {"chart FILE", TT_SYNTAX_XML},
    {"chart --all-tracks --max-frames 8 --async-rows 2 --request-rows 1 FILE", TT_SYNTAX_XML},
    {"stats --format csv --split url FILE", TT_SYNTAX_CSV},
    {"stats --format json --counters FILE", TT_SYNTAX_JSON},
    {"requests FILE", TT_SYNTAX_TEXT},
    {"requests --format json FILE", TT_SYNTAX_JSON},
    {"report FILE", TT_SYNTAX_TEXT},
    {"report --format json --long-task 1us FILE", TT_SYNTAX_JSON},
    {"convert --to json FILE", TT_SYNTAX_JSON},
    {"convert --to perfetto FILE", TT_SYNTAX_ANY},
    {"convert --to pprof FILE", TT_SYNTAX_ANY},
    {"convert --to folded FILE", TT_SYNTAX_TEXT},
    {"convert --to speedscope FILE", TT_SYNTAX_JSON},
    {"diff FILE COPY --vs FILE COPY", TT_SYNTAX_TEXT},
    {"diff --format json --by route FILE FILE", TT_SYNTAX_JSON},
    {"check --allow-damage --init FILE", TT_SYNTAX_YAML},
    {"check --allow-damage --summarize FILE", TT_SYNTAX_JSON},
    {"check --allow-damage --format junit --budget testdata/fuzz/any.yaml --baseline FILE FILE",
     TT_SYNTAX_XML},
    {0},
};

static const struct fuzz_command on_packets[] = {
    {"txt --raw FILE", TT_SYNTAX_TEXT},
    {0},
};

static const struct fuzz_command on_snapshots[] = {
    {"info FILE", TT_SYNTAX_TEXT},
    {"top --format json -n 0 FILE", TT_SYNTAX_JSON},
    {"tree --format csv --reverse FILE", TT_SYNTAX_CSV},
    {"flamegraph FILE", TT_SYNTAX_XML},
    {"report FILE", TT_SYNTAX_TEXT},
    {"convert --to folded FILE", TT_SYNTAX_TEXT},
    {"diff --format json FILE COPY", TT_SYNTAX_JSON},
    {0},
};

#define STRIPPED " testdata/fuzz/stripped.cpuprofile"

static const struct fuzz_command on_symbols[] = {
    {"top --symbols FILE" STRIPPED, TT_SYNTAX_TEXT},
    {"top --format json --by line --symbols FOLDER" STRIPPED, TT_SYNTAX_JSON},
    {"tree --format csv --by package --symbols FOLDER" STRIPPED, TT_SYNTAX_CSV},
    {"flamegraph --symbols FILE" STRIPPED, TT_SYNTAX_XML},
    {"report --symbols FOLDER" STRIPPED, TT_SYNTAX_TEXT},
    {0},
};

#define RUN " testdata/small.json"
#define SPANS " testdata/fuzz/otlp/shop.json"

static const struct fuzz_command on_budgets[] = {
    {"check --budget FILE --baseline" RUN RUN, TT_SYNTAX_TEXT},
    {"check --budget FILE --format junit --baseline" SPANS STRIPPED, TT_SYNTAX_XML},
    {"check --budget FILE --format json --baseline" SPANS " --baseline" STRIPPED SPANS STRIPPED,
     TT_SYNTAX_JSON},
    {"check --budget FILE --format github --baseline" STRIPPED STRIPPED, TT_SYNTAX_TEXT},
    {"check --budget FILE --format csv --baseline" SPANS SPANS, TT_SYNTAX_CSV},
    {"check --budget FILE --summarize" RUN, TT_SYNTAX_JSON},
    {0},
};

#define CHECK "check --allow-damage --budget testdata/fuzz/any.yaml "

static const struct fuzz_command on_baselines[] = {
    {"diff FILE" RUN, TT_SYNTAX_TEXT},
    {"diff --format json --shares FILE FILE", TT_SYNTAX_JSON},
    {"diff --format csv --measure p99" RUN STRIPPED " --vs FILE COPY", TT_SYNTAX_CSV},
    {CHECK "--format junit --baseline FILE" RUN, TT_SYNTAX_XML},
    {CHECK "--format markdown --baseline FILE FILE", TT_SYNTAX_TEXT},
    {"check --allow-damage --summarize FILE" RUN, TT_SYNTAX_JSON},
    {"check --allow-damage --init FILE", TT_SYNTAX_YAML},
    {0},
};

static const struct fuzz_command on_manifests[] = {
    {"info FOLDER", TT_SYNTAX_TEXT},
    {"info --format json FILE FOLDER", TT_SYNTAX_JSON},
    {"top --format csv --by thread --process . FOLDER", TT_SYNTAX_CSV},
    {"report --format json FOLDER", TT_SYNTAX_JSON},
    {"chart FOLDER", TT_SYNTAX_XML},
    {"convert --to json FOLDER", TT_SYNTAX_JSON},
    {"diff --format json FOLDER" STRIPPED, TT_SYNTAX_JSON},
    {0},
};

static const struct fuzz_target targets[] = {
    {"perfetto", on_traces, tt_perfetto_read},
    {"perfetto-raw", on_packets, tt_perfetto_read},
    {"trace-events", on_traces, tt_json_read},
    {"cpuprofile", on_traces, tt_json_read},
    {"heapprofile", on_traces, tt_json_read},
    {"heapsnapshot", on_snapshots, tt_heap_snapshot_read},
    {"tick-log", on_traces, tt_tick_log_read},
    {"perf", on_traces, tt_perf_read},
    {"folded", on_traces, tt_folded_read},
    {"pprof", on_traces, tt_pprof_read},
    {"otlp", on_traces, tt_otlp_json_read},
    {"otlp-protobuf", on_traces, tt_otlp_protobuf_read},
    {"encodings", on_traces},
    {"json-parser", .check = fuzz_json_parser},
    {"inspector", .check = fuzz_inspector},
    {"source-map", on_symbols, .file = "app.min.js.map", .companion = "app.min.js"},
    {"wasm", on_symbols, .file = "filter.wasm"},
    {"budget", on_budgets},
    {"baseline", on_baselines},
    {"manifest", on_manifests, .file = "recording.json", .companion = "a"},
};

const struct fuzz_target *fuzz_find_target(const char *name)
{
    for (size_t i = 0; i < TT_COUNT(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}
