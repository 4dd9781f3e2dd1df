/* The part of `make bench-scale` that is about many files, and about work that is large for its
 * input. */
#include <err.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "dev/bench/process_cost.h"

enum { FEW_FILES = 200, MANY_FILES = 2000, RUNS_A_SIDE = 6 };

/* A directory of generated files, each with a seed of its own. */
struct folder {
    const char *name, *kind, *scale;
    size_t first_seed, count;
    struct path path;
};

static void fill(const struct bench *bench, struct folder *folder, size_t count)
{
    snprintf(folder->path.text, sizeof folder->path.text, "%s/bench-%s", bench->directory,
             folder->name);
    mkdir(folder->path.text, 0777); /* if this fails, so does make_file() */
    for (; folder->count < count; folder->count++) {
        char name[64], seed[24];
        snprintf(name, sizeof name, "%s/%zu", folder->name, folder->count);
        snprintf(seed, sizeof seed, "%zu", folder->first_seed + folder->count);
        make_file(
            bench, name,
            (const char *[]){bench->self, "generate", folder->kind, folder->scale, seed, NULL});
    }
}

static void remove_folder(struct folder *folder)
{
    while (folder->count) {
        char path[sizeof folder->path.text + 24];
        snprintf(path, sizeof path, "%s/%zu", folder->path.text, --folder->count);
        unlink(path);
    }
    if (rmdir(folder->path.text) != 0)
        warn("%s", folder->path.text);
}

static void print_cost(const struct job *job)
{
    if (job->failed)
        printf(" - |");
    else
        printf(" %.0f ms, %.0f MB |", job->cpu_seconds * 1e3, job->peak_mb);
}

static void report_growth(const struct bench *bench, const char *command, const char *kind,
                          const char *scale)
{
    struct folder few = {"few", kind, scale}, many = {"many", kind, scale};
    fill(bench, &few, FEW_FILES);
    fill(bench, &many, MANY_FILES);
    struct job jobs[] = {{{bench->tool, command, few.path.text}},
                         {{bench->tool, command, many.path.text}},
                         {{bench->tool, "check", "--summarize", many.path.text}, .status = 3}};
    measure(jobs, TT_COUNT(jobs), bench->runs);
    printf("| `%s` | %s at scale %s |", command, kind, scale);
    print_cost(&jobs[0]);
    print_cost(&jobs[1]);
    if (jobs[0].failed || jobs[1].failed)
        printf(" - |");
    else
        printf(" x%.1f |", jobs[1].cpu_seconds / jobs[0].cpu_seconds);
    print_cost(&jobs[2]);
    printf("\n");
    fflush(stdout);
    remove_folder(&few);
    remove_folder(&many);
}

void report_many_files(const struct bench *bench)
{
    printf("\nCPU time and memory on a directory of files:\n\n"
           "| Command | Each file | %d files | %d files | Factor | `check` refusing those |\n"
           "|---|---|--:|--:|--:|--:|\n",
           FEW_FILES, MANY_FILES);
    report_growth(bench, "top", "workerd", "0.001");
    report_growth(bench, "report", "server-profile", "0.01");
}

void report_large_diff(const struct bench *bench)
{
    struct folder base = {"base", "names", "3"}, new = {"new", "names", "3", RUNS_A_SIDE};
    fill(bench, &base, RUNS_A_SIDE);
    fill(bench, &new, RUNS_A_SIDE);
    struct path one = make_trace(bench, "names", "3");
    const char *tool = bench->tool, *from = base.path.text, *to = new.path.text;
    struct job jobs[] = {{{tool, "top", one.text}},
                         {{tool, "diff", "--jobs=1", from, to}},
                         {{tool, "diff", "--jobs=2", from, to}},
                         {{tool, "diff", "--jobs=1", "--measure=p99", from, to}}};
    measure(jobs, TT_COUNT(jobs), bench->runs);
    printf("\nCPU time and memory on %d and %d runs of 300,000 names:\n\n"
           "| `top` on one | `diff --jobs 1` | `diff --jobs 2` | `diff --jobs 1 --measure p99` |\n"
           "|--:|--:|--:|--:|\n|",
           RUNS_A_SIDE, RUNS_A_SIDE);
    for (size_t i = 0; i < TT_COUNT(jobs); i++)
        print_cost(&jobs[i]);
    printf("\n");
    unlink(one.text);
    remove_folder(&base);
    remove_folder(&new);
}

void report_exports(const struct bench *bench)
{
    static const char *const formats[] = {"perfetto", "json", "pprof"};
    struct path profile = make_trace(bench, "many-samples", "0.1");
    printf("\n`convert` of many-samples at scale 0.1, which is %.1f MB:\n\n"
           "| Format | CPU time and memory | Output |\n|---|--:|--:|\n",
           file_mb(profile.text));
    for (size_t i = 0; i < TT_COUNT(formats); i++) {
        struct job job = {{bench->tool, "convert", "--to", formats[i], profile.text},
                          .counts_output = true};
        measure(&job, 1, bench->runs);
        printf("| %s |", formats[i]);
        print_cost(&job);
        printf(" %.1f MB |\n", job.output_mb);
    }
    unlink(profile.text);
}
