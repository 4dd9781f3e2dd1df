#include "record/redirect.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_as(int descriptor, const char *path, int flags, struct tt_error *err)
{
    int opened = open(path, flags, S_IRUSR | S_IWUSR);
    bool ok = (opened >= 0 && dup2(opened, descriptor) >= 0) ||
              tt_fail_errno(err, TT_ERROR_OUTPUT, path, errno);
    if (opened >= 0 && opened != descriptor)
        close(opened);
    return ok;
}

bool tt_redirect(struct tt_redirection *before, const char *directory, const char *log,
                 struct tt_error *err)
{
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++)
        before->standard[i] = fcntl(i, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    before->directory = open(".", O_RDONLY | O_CLOEXEC);
    if (before->directory < 0)
        return tt_fail_errno(err, TT_ERROR_INPUT, ".", errno);
    return open_as(STDIN_FILENO, "/dev/null", O_RDONLY, err) &&
           open_as(STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_APPEND, err) &&
           open_as(STDERR_FILENO, log, O_WRONLY | O_APPEND, err) &&
           (chdir(directory) == 0 || tt_fail_errno(err, TT_ERROR_INPUT, directory, errno));
}

bool tt_undo_redirection(const struct tt_redirection *before, struct tt_error *err)
{
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++) {
        dup2(before->standard[i], i);
        close(before->standard[i]);
    }
    bool ok = fchdir(before->directory) == 0 || tt_fail_errno(err, TT_ERROR_INPUT, ".", errno);
    close(before->directory);
    return ok;
}
