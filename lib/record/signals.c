#include "record/signals.h"

#include "base/vector.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t interruption; /* NOLINT(*-non-const-global-variables) */

static void note_signal(int signal, siginfo_t *info, void *context)
{
    (void)context;
    interruption =
        signal == SIGINT && !info->si_pid ? TT_INTERRUPTED_BY_TERMINAL : TT_INTERRUPTED_BY_PROCESS;
}

/* A signal that was ignored, as under nohup, stays so. But a shell ignores SIGINT for each job that
 * a script puts in the background, and that script may well want to end the recording with it. */
void tt_catch_signals(struct tt_signal_actions *before)
{
    struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < TT_COUNT(ending_signals); i++) {
        sigaction(ending_signals[i], NULL, &before->of[i]);
        if (before->of[i].sa_handler != SIG_IGN || ending_signals[i] == SIGINT)
            sigaction(ending_signals[i], &action, NULL);
    }
}

void tt_restore_signals(const struct tt_signal_actions *before)
{
    for (size_t i = 0; i < TT_COUNT(ending_signals); i++)
        sigaction(ending_signals[i], &before->of[i], NULL);
    if (before->of[0].sa_sigaction != note_signal)
        interruption = TT_NOT_INTERRUPTED;
}

enum tt_interruption tt_interruption(void)
{
    return (enum tt_interruption)interruption;
}
