#include "record/workerd/binary.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/str.h"
#include "record/child.h"

#define MISSING_CONFIG "/dev/null/config"

struct tt_program_path tt_own_program(void)
{
    char link[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(link, &(uint32_t){sizeof link});
#endif
    struct tt_program_path path;
    return realpath(link, path.text) ? path : (struct tt_program_path){""};
}

static bool is_other_program(const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0 &&
           realpath(path, real) && strcmp(real, tt_own_program().text) != 0;
}

struct tt_program_path tt_find_other_program(const char *name)
{
    const char *search = strchr(name, '/') ? "" : getenv("PATH");
    struct tt_program_path path;
    snprintf(path.text, sizeof path.text, "%s", name);
    if (strchr(name, '/') && is_other_program(name))
        return path;
    struct tt_str rest = tt_str_of(search ? search : ""), directory;
    while (rest.len && tt_str_split(&rest, ':', &directory)) {
        directory = directory.len ? directory : tt_str_of(".");
        snprintf(path.text, sizeof path.text, "%.*s/%s", TT_STR_ARGS(directory), name);
        if (is_other_program(path.text))
            return path;
    }
    return (struct tt_program_path){""};
}

struct head {
    char text[4096];
};

/* Closes the descriptor, which may be -1. */
static struct head read_head(int descriptor)
{
    struct head head = {""};
    ssize_t got = 1;
    for (size_t length = 0; got > 0; length += (size_t)TT_MAX(got, 0))
        got = read(descriptor, head.text + length, sizeof head.text - 1 - length);
    if (descriptor >= 0)
        close(descriptor);
    return head;
}

/* The first is npm's, and the second pnpm's. */
bool tt_is_node_script(const char *path)
{
    struct head head = read_head(open(path, O_RDONLY));
    return tt_str_matches(tt_str_of(head.text), "#!/usr/bin/env node*,#!*exec node *");
}

/* What it writes to either stream. The arguments end at the first NULL. */
static struct head output_of(const char *path, const char *first, const char *second,
                             const char *third)
{
    const char *argv[] = {"/bin/sh", "-c", "exec \"$0\" \"$@\" >&3 2>&3", path, first, second,
                          third,     NULL};
    struct tt_child child = {0};
    int ends[2];
    if (pipe(ends) != 0)
        return (struct head){""};
    tt_child_start(&child, &(struct tt_child_options){argv, .extra = {ends[1]}, .is_apart = true},
                   &(struct tt_error){0});
    close(ends[1]);
    struct head head = read_head(ends[0]);
    if (child.pid)
        waitpid(child.pid, NULL, 0);
    return head;
}

/* The help of some builds lists options that they lack. One that takes the option goes on to
 * complain of the configuration. */
static bool takes(const char *path, const char *option)
{
    return strstr(output_of(path, "serve", option, MISSING_CONFIG).text, MISSING_CONFIG ": ");
}

struct tt_workerd_features tt_workerd_features(const char *path)
{
    struct tt_workerd_features features = {
        .has_perfetto = takes(path, "--perfetto-trace=/dev/null=workerd"),
        .has_wait_stacks = takes(path, "--async-trace-stacks=1")};
    if (sscanf(output_of(path, "--version", NULL, NULL).text, "workerd %31s", features.version) !=
        1)
        *features.version = '\0';
    return features;
}
