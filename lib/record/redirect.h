/* Moves this process to another directory, with its output in a log and no input. Every child
 * inherits that, whoever starts it. */
#ifndef TT_RECORD_REDIRECT_H
#define TT_RECORD_REDIRECT_H

#include "base/error.h"

/* What the process had before: its working directory, and descriptors 0 to 2. */
struct tt_redirection {
    int directory, standard[3];
};

/* The log is appended to. Undo the redirection even if this fails. */
bool tt_redirect(struct tt_redirection *before, const char *directory, const char *log,
                 struct tt_error *err);
bool tt_undo_redirection(const struct tt_redirection *before, struct tt_error *err);

#endif
