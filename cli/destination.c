#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* For the signal handler. */
static char temporary_path[PATH_MAX];
static volatile sig_atomic_t temporary_exists;

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU};

static void remove_temporary_and_die(int number)
{
    if (temporary_exists)
        unlink(temporary_path);
    signal(number, SIG_DFL);
    raise(number);
}

/* Not signal(), which in strict C forgets the handler as it calls it: a second signal would end
 * the process before the file is gone. A signal that nohup ignores stays so, and one that `compare`
 * has caught stays caught, since it has worktrees to remove. */
static void clean_up_on_signals(void)
{
    const struct sigaction clean_up = {.sa_handler = remove_temporary_and_die};
    for (size_t i = 0; i < TT_COUNT(fatal_signals); i++) {
        struct sigaction before;
        if (sigaction(fatal_signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &clean_up, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that write() reports it */
}

/* Signals are blocked until their handler knows of the file. No other thread runs yet. */
static int create_temporary(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    clean_up_on_signals();
    int descriptor = mkstemp(temporary_path);
    temporary_exists = descriptor >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

static size_t directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Follows symbolic links, like realpath(), but also if the target does not exist yet. Returns
 * an errno value. */
static int follow_links(char path[PATH_MAX])
{
    enum { MAX_LINKS = 40 };
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            return 0;
        size_t kept = link[0] == '/' ? 0 : directory_length(path);
        if (kept + (size_t)length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(path + kept, link, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

static mode_t mode_of_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Returns an errno value. */
static int open_temporary(struct cli_destination *destination, mode_t mode)
{
    char *target = destination->target = tt_allocate(PATH_MAX, 1);
    if (!target)
        return ENOMEM;
    int failure = snprintf(target, PATH_MAX, "%s", destination->name) < PATH_MAX
                      ? follow_links(target)
                      : ENAMETOOLONG;
    if (failure)
        return failure;
    if (snprintf(temporary_path, PATH_MAX, "%.*s.trace-tool-XXXXXX", (int)directory_length(target),
                 target) >= PATH_MAX)
        return ENAMETOOLONG;
    destination->out.descriptor = create_temporary();
    return temporary_exists && fchmod(destination->out.descriptor, mode) == 0 ? 0 : errno;
}

/* /dev/stdout may lead to a regular file, which the shell has opened and must not be replaced. */
static bool is_standard_output(const struct stat *status)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == status->st_dev &&
           standard.st_ino == status->st_ino;
}

bool cli_destination_open(struct cli_destination *destination, const char *path,
                          struct tt_error *err)
{
    *destination =
        (struct cli_destination){.out.descriptor = STDOUT_FILENO, .name = "standard output"};
    if (!path || strcmp(path, "-") == 0)
        return true;
    destination->name = path;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && is_standard_output(&status))
        return true;
    int failure;
    if (!exists) {
        failure = open_temporary(destination, mode_of_new_file());
    } else if (S_ISREG(status.st_mode)) {
        failure =
            access(path, W_OK) == 0 ? open_temporary(destination, status.st_mode & 07777) : errno;
    } else {
        destination->out.descriptor = open(path, O_WRONLY | O_CLOEXEC);
        failure = destination->out.descriptor < 0 ? errno : 0;
    }
    return !failure || tt_fail_errno(err, TT_ERROR_OUTPUT, path, failure);
}

bool cli_destination_check(const char *path, struct tt_error *err)
{
    struct cli_destination destination;
    bool ok = cli_destination_open(&destination, path, err);
    cli_destination_close(&destination, &(struct tt_error){.code = TT_ERROR_OUTPUT});
    return ok;
}

void cli_destination_close(struct cli_destination *destination, struct tt_error *err)
{
    struct tt_output *out = &destination->out;
    if (err->code == TT_OK)
        tt_output_flush(out);
    if (out->descriptor > STDERR_FILENO && close(out->descriptor) != 0 && !out->failure)
        out->failure = errno;
    if (temporary_exists && err->code == TT_OK && !out->failure &&
        rename(temporary_path, destination->target) != 0)
        out->failure = errno;
    /* A reader that closes the pipe early, as head(1) does, is not an error. */
    if (out->failure && out->failure != EPIPE)
        tt_fail_errno(err, TT_ERROR_OUTPUT, destination->name, out->failure);
    if (temporary_exists && err->code != TT_OK)
        unlink(temporary_path);
    temporary_exists = false;
    tt_output_release(out);
    free(destination->target);
}
