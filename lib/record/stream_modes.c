#include "record/stream_modes.h"

#include <fcntl.h>
#include <unistd.h>

/* A background job would read another job's settings, and be stopped for changing them. */
static bool is_in_foreground(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

struct tt_stream_modes tt_save_stream_modes(bool with_terminal)
{
    struct tt_stream_modes saved = {0};
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++)
        saved.flags[i] = fcntl(i, F_GETFL);
    saved.has_terminal =
        with_terminal && is_in_foreground() && tcgetattr(STDIN_FILENO, &saved.terminal) == 0;
    return saved;
}

void tt_restore_stream_modes(const struct tt_stream_modes *saved)
{
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++)
        if (saved->flags[i] >= 0)
            fcntl(i, F_SETFL, saved->flags[i]);
    if (saved->has_terminal && is_in_foreground())
        tcsetattr(STDIN_FILENO, TCSANOW, &saved->terminal);
}
