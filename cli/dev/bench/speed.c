/* `make bench`: each command on each file, beside other programs that read the same bytes. */
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "dev/bench/generator.h"
#include "dev/bench/process_cost.h"

enum {
    MD5SUM,
    TOP,
    ONE_JOB,
    NODE,
    PROCESSOR,
    FLAMEGRAPH,
    TREE,
    STATS,
    TEXT,
    JSONL,
    CSV,
    GZIPPED,
    INFLATE,
    JOBS
};

struct result {
    const char *name;
    double mb;
    struct job jobs[JOBS];
};

enum figure { MS, PEAK, TIME_AND_PEAK, OF_MD5SUM, OF_TOP, OF_SLOWER_HALF, OUTPUT_RATE };

struct column {
    const char *title;
    unsigned job;
    enum figure figure;
};

static const struct table {
    const char *title;
    struct column columns[8];
} tables[] = {
    {"`top`, from the file to the table",
     {{"md5sum", MD5SUM, MS},
      {"top", TOP, MS},
      {"x md5sum", TOP, OF_MD5SUM},
      {"Memory", TOP, PEAK},
      {"--jobs 1", ONE_JOB, TIME_AND_PEAK},
      {"JSON.parse", NODE, TIME_AND_PEAK},
      {"trace_processor", PROCESSOR, TIME_AND_PEAK}}},
    {"Other commands, as multiples of `top`, and the rate at which `txt` writes",
     {{"flamegraph", FLAMEGRAPH, OF_TOP},
      {"tree", TREE, OF_TOP},
      {"stats", STATS, OF_TOP},
      {"txt", TEXT, OUTPUT_RATE},
      {"jsonl", JSONL, OUTPUT_RATE},
      {"csv", CSV, OUTPUT_RATE}}},
    {"`top` on the file gzipped",
     {{"Inflating alone", INFLATE, MS},
      {"top, plain", TOP, MS},
      {"top, gzipped", GZIPPED, TIME_AND_PEAK},
      {"x the slower", GZIPPED, OF_SLOWER_HALF}}},
};

static void print_cell(const struct job *jobs, const struct column *column)
{
    const struct job *job = &jobs[column->job];
    if (job->failed) {
        printf(" - |");
        return;
    }
    switch (column->figure) {
    case MS:
        printf(" %.0f ms |", job->seconds * 1e3);
        break;
    case PEAK:
        printf(" %.0f MB |", job->peak_mb);
        break;
    case TIME_AND_PEAK:
        printf(" %.0f ms, %.0f MB |", job->seconds * 1e3, job->peak_mb);
        break;
    case OF_MD5SUM:
        printf(" %.2f |", job->seconds / jobs[MD5SUM].seconds);
        break;
    case OF_TOP:
        printf(" %.2f |", job->seconds / jobs[TOP].seconds);
        break;
    case OF_SLOWER_HALF:
        printf(" %.2f |", job->seconds / TT_MAX(jobs[TOP].seconds, jobs[INFLATE].seconds));
        break;
    case OUTPUT_RATE:
        printf(" %.0f MB/s |", job->output_mb / job->seconds);
        break;
    }
}

static void print_table(const struct table *table, const struct result *results, size_t count)
{
    printf("%s:\n\n| File | Size |", table->title);
    for (const struct column *column = table->columns; column->title; column++)
        printf(" %s |", column->title);
    printf("\n|---|--:|");
    for (const struct column *column = table->columns; column->title; column++)
        printf("--:|");
    for (const struct result *result = results; result < results + count; result++) {
        printf("\n| %s | %.0f MB |", result->name, result->mb);
        for (const struct column *column = table->columns; column->title; column++)
            print_cell(result->jobs, column);
    }
    printf("\n\n");
}

static void measure_file(const struct bench *bench, const char *file, struct result *result)
{
    static const char parse[] = "JSON.parse(fs.readFileSync(process.argv[1], 'utf8'))";
    const char *tool = bench->tool;
    double mb = file_mb(file);
    FILE *head = fopen(file, "rb");
    int first = head ? getc(head) : EOF;
    if (head)
        fclose(head);
    struct path gzipped = make_file(bench, "gzipped", (const char *[]){"gzip", "-c", file, NULL});
    *result = (struct result){
        result->name,
        mb,
        {
            [MD5SUM] = {{"md5sum", file}},
            [TOP] = {{tool, "top", file}},
            [ONE_JOB] = {{tool, "top", "--jobs", "1", file}},
            [NODE] = {{"node", "-e", parse, file}, .failed = first != '{' && first != '['},
            [PROCESSOR] = {{"trace_processor_shell", "-Q", "select count(*) from slice", file}},
            [FLAMEGRAPH] = {{tool, "flamegraph", file}},
            [TREE] = {{tool, "tree", file}},
            [STATS] = {{tool, "stats", file}},
            [TEXT] = {{tool, "txt", file}, .counts_output = true},
            [JSONL] = {{tool, "txt", "--format", "jsonl", file}, .counts_output = true},
            [CSV] = {{tool, "txt", "--format", "csv", file}, .counts_output = true},
            [GZIPPED] = {{tool, "top", gzipped.text}},
            [INFLATE] = {{bench->self, "inflate", gzipped.text}},
        }};
    measure(result->jobs, JOBS, bench->runs);
    unlink(gzipped.text);
}

static void report_latency(const struct bench *bench)
{
    struct path small = make_trace(bench, "workerd", "0.003");
    struct job jobs[] = {{{bench->tool, "top", small.text}}, {{"md5sum", small.text}}};
    measure(jobs, TT_COUNT(jobs), MAX_RUNS);
    if (!jobs[0].failed && !jobs[1].failed)
        printf("On a workerd trace of %.0f kB, `top` takes %.1f ms and `md5sum` %.1f ms.\n",
               file_mb(small.text) * 1e3, jobs[0].seconds * 1e3, jobs[1].seconds * 1e3);
    unlink(small.text);
}

static void report_merging(const struct bench *bench)
{
    struct path trace = make_trace(bench, "workerd", "1"),
                profile = make_trace(bench, "workerd-profile", "1");
    struct job jobs[] = {{{bench->tool, "top", trace.text}},
                         {{bench->tool, "top", profile.text}},
                         {{bench->tool, "top", trace.text, profile.text}},
                         {{bench->tool, "top", "--by", "route", trace.text, profile.text}}};
    measure(jobs, TT_COUNT(jobs), TT_MIN(bench->runs * 5, MAX_RUNS));
    double apart = jobs[0].seconds + jobs[1].seconds;
    if (!jobs[0].failed && !jobs[1].failed && !jobs[2].failed && !jobs[3].failed)
        printf("\n`top` on the workerd trace with its profile of %.1f MB takes %.2f times as long "
               "as on the two\n"
               "apart, and %.2f times with `--by route`.\n",
               file_mb(profile.text), jobs[2].seconds / apart, jobs[3].seconds / apart);
    unlink(trace.text);
    unlink(profile.text);
}

void report_speed(const struct bench *bench, char **names, size_t count)
{
    size_t rows = count ? count : RECORDED_KINDS;
    struct result *results = tt_allocate(rows, sizeof *results);
    need_memory(results);
    for (size_t i = 0; i < rows; i++) {
        const char *name = count ? names[i] : kinds[i].name;
        results[i].name = tt_base_name(name);
        fprintf(stderr, "Measuring %s\n", name);
        if (count) {
            measure_file(bench, name, &results[i]);
        } else {
            struct path trace = make_trace(bench, name, "1");
            measure_file(bench, trace.text, &results[i]);
            unlink(trace.text);
        }
    }
    for (size_t i = 0; i < TT_COUNT(tables); i++)
        print_table(&tables[i], results, rows);
    report_latency(bench);
    if (!count) {
        report_merging(bench);
        printf("\n");
        report_overhead(bench);
    }
    free(results);
}
