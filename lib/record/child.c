#define _DEFAULT_SOURCE /* NOLINT(*-reserved-identifier,cert-dcl*): for wait4() */
#include "record/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/str.h"

enum { WAIT_STEP_NS = 2000000 };

extern char **environ; /* NOLINT(*-redundant-declaration): only some systems declare it */

static bool is_overridden(const char *variable, const char *const *overrides)
{
    for (; overrides && *overrides; overrides++)
        if (strncmp(variable, *overrides, strcspn(*overrides, "=") + 1) == 0)
            return true;
    return false;
}

static bool list_environment(const char *const *overrides, tt_texts *all)
{
    bool ok = true;
    for (char **variable = environ; ok && *variable; variable++)
        ok = is_overridden(*variable, overrides) || TT_PUSH(all, *variable);
    for (; ok && overrides && *overrides; overrides++)
        ok = TT_PUSH(all, *overrides);
    return ok && TT_PUSH(all, NULL);
}

/* Each of these returns 0 or the number of an error. */
static int arrange_descriptors(posix_spawn_file_actions_t *actions,
                               const struct tt_child_options *options)
{
    enum { FIRST_EXTRA = 3, SPARE = 100 };
    int failure = options->is_apart ? posix_spawn_file_actions_addopen(actions, STDIN_FILENO,
                                                                       "/dev/null", O_RDONLY, 0)
                                    : 0;
    const char *log = options->is_quiet ? "/dev/null" : options->log;
    for (int out = STDOUT_FILENO; !failure && log && out <= STDERR_FILENO; out++)
        failure = posix_spawn_file_actions_addopen(actions, out, log, O_WRONLY | O_CREAT | O_APPEND,
                                                   0600);
    /* By way of spare numbers, since one of ours may be what the other is to become. */
    for (int i = 0; !failure && i < 2 && options->extra[i]; i++)
        failure = posix_spawn_file_actions_adddup2(actions, options->extra[i], SPARE + i);
    for (int i = 0; !failure && i < 2 && options->extra[i]; i++) {
        failure = posix_spawn_file_actions_adddup2(actions, SPARE + i, FIRST_EXTRA + i);
        failure = failure ? failure : posix_spawn_file_actions_addclose(actions, SPARE + i);
    }
    return failure;
}

static int spawn(pid_t *pid, const struct tt_child_options *options, const char *const *environment)
{
    union {
        const char *const *given;
        char *const *taken; /* posix_spawnp() changes nothing, but cannot say so */
    } argv = {options->argv}, envp = {environment};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored_by_us;
    sigemptyset(&ignored_by_us);
    sigaddset(&ignored_by_us, SIGPIPE);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
    posix_spawnattr_setflags(&attributes, (short)(POSIX_SPAWN_SETSIGDEF |
                                                  (options->is_apart ? POSIX_SPAWN_SETPGROUP : 0)));
    int failure = arrange_descriptors(&actions, options);
    if (!failure)
        failure =
            posix_spawnp(pid, options->argv[0], &actions, &attributes, argv.taken, envp.taken);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool tt_child_start(struct tt_child *child, const struct tt_child_options *options,
                    struct tt_error *err)
{
    tt_texts environment = {0};
    pid_t pid = 0;
    int failure = list_environment(options->environment, &environment)
                      ? spawn(&pid, options, environment.items)
                      : ENOMEM;
    free(environment.items);
    *child = (struct tt_child){failure ? 0 : pid};
    if (failure == ENOENT)
        return tt_fail(err, TT_ERROR_INPUT, "the command '%s' was not found", options->argv[0]);
    return !failure || tt_fail(err, TT_ERROR_INPUT, "the command '%s' cannot be run: %s",
                               options->argv[0], strerror(failure));
}

/* Whether `pid`, or with -1 any child, had ended. Its use of the machine is added to `child`. */
static bool reap(pid_t pid, struct tt_child *child)
{
#ifdef __APPLE__
    const int64_t bytes_per_unit = 1;
#else
    const int64_t bytes_per_unit = 1024;
#endif
    struct rusage usage;
    int status;
    pid_t ended = wait4(pid, &status, WNOHANG, &usage);
    if (ended <= 0)
        return false;
    child->cpu_ns += TT_SECONDS(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     ((int64_t)usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
    child->peak_bytes = TT_MAX(child->peak_bytes, usage.ru_maxrss * bytes_per_unit);
    if (ended == child->pid) {
        child->has_ended = true;
        child->status = status;
    }
    return true;
}

bool tt_child_wait(struct tt_child *child, int64_t timeout_ns)
{
    for (int64_t deadline = tt_now() + timeout_ns;
         child->pid && !child->has_ended && !reap(child->pid, child) && tt_now() < deadline;)
        tt_sleep(WAIT_STEP_NS);
    return child->has_ended;
}

/* 0 if the process has ended. Its name stands in parentheses, and may hold any character. */
static pid_t parent_of(const char *pid)
{
    char path[300], line[512];
    snprintf(path, sizeof path, "/proc/%s/stat", pid);
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(line, 1, sizeof line - 1, file) : 0;
    if (file)
        fclose(file);
    line[length] = '\0';
    const char *rest = strrchr(line, ')');
    return rest && strlen(rest) > strlen(") S ") && rest[2] != 'Z'
               ? (pid_t)strtol(rest + strlen(") S "), NULL, 10)
               : 0;
}

bool tt_pids_contain(const tt_pids *pids, pid_t pid)
{
    for (size_t i = 0; i < pids->count; i++)
        if (pids->items[i] == pid)
            return true;
    return false;
}

static bool list_descendants(pid_t ancestor, const tt_pids *except, tt_pids *pids)
{
    struct family {
        pid_t pid, parent;
    };
    TT_VECTOR(struct family) all = {0};
    DIR *proc = opendir("/proc");
    bool ok = true;
    for (const struct dirent *entry; ok && proc && (entry = readdir(proc));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        ok = !pid || tt_pids_contain(except, pid) ||
             TT_PUSH(&all, (struct family){pid, parent_of(entry->d_name)});
    }
    if (proc)
        closedir(proc);
    for (size_t next = pids->count; ok && ancestor;
         ancestor = next < pids->count ? pids->items[next++] : 0)
        for (size_t i = 0; ok && i < all.count; i++)
            ok = all.items[i].parent != ancestor || TT_PUSH(pids, all.items[i].pid);
    free(all.items);
    return ok;
}

bool tt_list_descendants(pid_t ancestor, tt_pids *pids)
{
    return list_descendants(ancestor, &(tt_pids){0}, pids);
}

bool tt_list_started(const tt_pids *inherited, tt_pids *pids)
{
    return list_descendants(getpid(), inherited, pids);
}

/* Returns whether there were any. */
static bool signal_descendants(pid_t ancestor, const tt_pids *except, int signal)
{
    tt_pids pids = {0};
    list_descendants(ancestor, except, &pids);
    for (size_t i = 0; i < pids.count; i++)
        kill(pids.items[i], signal);
    free(pids.items);
    return pids.count;
}

void tt_child_signal_except(struct tt_child *child, const tt_pids *except, int signal)
{
    if (!child->pid || tt_child_wait(child, 0))
        return;
    child->was_signalled = true;
    signal_descendants(child->pid, except, signal);
    kill(child->pid, signal);
}

void tt_child_signal(struct tt_child *child, int signal)
{
    tt_child_signal_except(child, &(tt_pids){0}, signal);
}

bool tt_adopt_orphans(tt_pids *inherited)
{
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    return tt_list_descendants(getpid(), inherited);
}

void tt_end_started(const tt_pids *inherited, struct tt_child *program, int64_t timeout_ns)
{
    int64_t deadline = tt_now() + timeout_ns;
    if (program->pid && !tt_child_wait(program, 0))
        program->was_signalled = true;
    /* A process that cannot be killed, such as one of another user's, must not hold us forever. */
    for (int signal = SIGTERM;
         signal_descendants(getpid(), inherited, signal) && tt_now() < deadline + timeout_ns;
         signal = tt_now() < deadline ? 0 : SIGKILL)
        tt_sleep(WAIT_STEP_NS);
    tt_child_signal(program, SIGKILL);
    tt_child_wait(program, timeout_ns);
    for (size_t i = 0; i < inherited->count; i++)
        waitpid(inherited->items[i], NULL, WNOHANG); /* so that its CPU time does not count */
    while (reap(-1, program))
        continue;
}
