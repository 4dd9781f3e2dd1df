/* The modes of the standard streams, which a program shares with us and cannot restore when a
 * signal ends it: whether each blocks, and the settings of the terminal on the input. */
#ifndef TT_RECORD_STREAM_MODES_H
#define TT_RECORD_STREAM_MODES_H

#include <stdbool.h>
#include <termios.h>

struct tt_stream_modes {
    int flags[3]; /* by descriptor, or -1 */
    bool has_terminal;
    struct termios terminal;
};

/* Without `with_terminal` its settings are left alone, since a pager may be changing them. */
struct tt_stream_modes tt_save_stream_modes(bool with_terminal);
void tt_restore_stream_modes(const struct tt_stream_modes *saved);

#endif
