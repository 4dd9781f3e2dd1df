/* The modes of the terminal on the standard input, which a program that is killed cannot restore.
 */
#ifndef TT_RECORD_TERMINAL_MODES_H
#define TT_RECORD_TERMINAL_MODES_H

#include <stdbool.h>
#include <termios.h>

struct tt_terminal_modes {
    bool is_saved;
    struct termios modes;
};

/* Both do nothing unless there is a terminal, and we are its foreground job. */
struct tt_terminal_modes tt_save_terminal_modes(void);
void tt_restore_terminal_modes(const struct tt_terminal_modes *saved);

#endif
