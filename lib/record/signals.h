/* The signals that end a recording: SIGINT, SIGTERM and SIGHUP. */
#ifndef TT_RECORD_SIGNALS_H
#define TT_RECORD_SIGNALS_H

#include <signal.h>

enum tt_interruption {
    TT_NOT_INTERRUPTED,
    TT_INTERRUPTED_BY_PROCESS,
    TT_INTERRUPTED_BY_TERMINAL, /* so our whole process group has had a SIGINT */
};

struct tt_signal_actions {
    struct sigaction of[3];
};

/* Calls may nest. A signal is remembered until the outermost has been undone. */
void tt_catch_signals(struct tt_signal_actions *before);
void tt_restore_signals(const struct tt_signal_actions *before);

enum tt_interruption tt_interruption(void);

#endif
