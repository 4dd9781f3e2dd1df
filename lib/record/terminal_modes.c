#include "record/terminal_modes.h"

#include <unistd.h>

/* A background job would read another job's modes, and be stopped for setting them. */
static bool is_in_foreground(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

struct tt_terminal_modes tt_save_terminal_modes(void)
{
    struct tt_terminal_modes saved = {0};
    saved.is_saved = is_in_foreground() && tcgetattr(STDIN_FILENO, &saved.modes) == 0;
    return saved;
}

void tt_restore_terminal_modes(const struct tt_terminal_modes *saved)
{
    if (saved->is_saved && is_in_foreground())
        tcsetattr(STDIN_FILENO, TCSANOW, &saved->modes);
}
