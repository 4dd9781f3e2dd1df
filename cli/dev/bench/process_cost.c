#define _DEFAULT_SOURCE /* NOLINT: for wait4(), which alone tells the memory of one child */
#include "dev/bench/process_cost.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/sort.h"

#ifdef __APPLE__
enum { RSS_UNIT = 1 };
#else
enum { RSS_UNIT = 1024 };
#endif

enum { TIMEOUT_S = 60, NOWHERE = -1 };

/* Starts a program that reads `in` and writes `out`, and closes both. */
static pid_t start(const char *const *words, int in, int out, unsigned timeout_s)
{
    union {
        const char *const *given;
        char *const *taken;
    } argv = {words};
    pid_t child = fork();
    if (child < 0)
        err(1, "fork");
    if (child == 0) {
        int null = open("/dev/null", O_RDWR);
        dup2(in == NOWHERE ? null : in, STDIN_FILENO);
        dup2(out == NOWHERE ? null : out, STDOUT_FILENO);
        dup2(null, STDERR_FILENO);
        alarm(timeout_s);
        execvp(words[0], argv.taken);
        _exit(127);
    }
    if (in != NOWHERE)
        close(in);
    if (out != NOWHERE)
        close(out);
    return child;
}

static bool exits_with(int wanted, pid_t child, struct rusage *usage)
{
    int status;
    return wait4(child, &status, 0, usage) == child && WIFEXITED(status) &&
           WEXITSTATUS(status) == wanted;
}

static bool succeeds(pid_t child)
{
    return exits_with(0, child, NULL);
}

/* Starts a program, and gives the pipe that it writes to. */
static int start_piped(const char *const *words, pid_t *child)
{
    int ends[2];
    if (pipe(ends) != 0)
        err(1, "pipe");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    *child = start(words, NOWHERE, ends[1], TIMEOUT_S);
    return ends[0];
}

static void count_output(struct job *job)
{
    pid_t child;
    int output = start_piped(job->words, &child);
    char block[1 << 16];
    for (ssize_t count; (count = read(output, block, sizeof block)) > 0;)
        job->output_mb += (double)count / 1e6;
    close(output);
    job->failed = !succeeds(child);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void run_once(struct job *job, size_t run)
{
    struct rusage usage = {0};
    pid_t cat = 0;
    int64_t began = tt_now();
    int in = job->piped ? start_piped((const char *[]){"cat", job->piped, NULL}, &cat) : NOWHERE;
    job->failed = !exits_with(job->status, start(job->words, in, NOWHERE, TIMEOUT_S), &usage);
    job->each_run[run] = (double)(tt_now() - began) / 1e9;
    job->cpu_of_each_run[run] = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    job->peak_mb = TT_MAX(job->peak_mb, (double)usage.ru_maxrss * RSS_UNIT / 1e6);
    if (cat)
        job->failed |= !succeeds(cat);
}

static int compare_seconds(const void *a, const void *b)
{
    return TT_COMPARE(*(const double *)a, *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_seconds);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void measure(struct job *jobs, size_t count, size_t runs)
{
    for (struct job *job = jobs; job < jobs + count; job++)
        if (job->counts_output && !job->failed)
            count_output(job);
    for (size_t run = 0; run < runs; run++)
        for (struct job *job = jobs; job < jobs + count; job++)
            if (!job->failed)
                run_once(job, run);
    for (struct job *job = jobs; job < jobs + count; job++) {
        job->seconds = median(job->each_run, runs);
        job->cpu_seconds = median(job->cpu_of_each_run, runs);
    }
}

struct path make_file(const struct bench *bench, const char *name, const char *const *words)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/bench-%s", bench->directory, name);
    int file = open(path.text, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0)
        err(1, "%s", path.text);
    /* Synced, or the kernel would write it out while something is being timed. */
    bool made = succeeds(start(words, NOWHERE, dup(file), 0)) && fsync(file) == 0;
    close(file);
    if (!made) {
        unlink(path.text);
        errx(1, "%s could not make %s", words[0], path.text);
    }
    return path;
}

struct path make_trace(const struct bench *bench, const char *kind, const char *scale)
{
    return make_file(bench, kind, (const char *[]){bench->self, "generate", kind, scale, NULL});
}

double file_mb(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        err(1, "%s", path);
    return (double)status.st_size / 1e6;
}
