/* Records two versions of a program in rounds, for `compare`. */
#ifndef TT_RECORD_ROUNDS_H
#define TT_RECORD_ROUNDS_H

#include "base/arena.h"
#include "record/child.h"
#include "record/record.h"
#include "record/signals.h"

enum { TT_BASE_SIDE, TT_NEW_SIDE, TT_SIDES };

/* As trace-tool-compare(1) describes them. What is not given is NULL. */
struct tt_rounds_options {
    struct tt_record_options recording; /* but for its command, page and directory */
    const char *commands[TT_SIDES], *pages[TT_SIDES];
    const char *against, *prepare, *keep;
};

struct tt_round_side {
    const char *runs;     /* a directory with a recording for each round that is complete */
    const char *log;      /* absolute */
    const char *checkout; /* a git worktree of ours, or NULL */
    const char *workplace;
};

struct tt_rounds {
    const struct tt_rounds_options *options;
    struct tt_error *err;
    struct tt_round_side sides[TT_SIDES];
    size_t count;
    bool is_cut_short; /* by a signal or the deadline */

    /* If a side failed by itself, that is the error, and this is the end of its output. */
    bool side_failed;
    struct tt_str output;

    const char *home, *scratch;
    size_t first_side;
    tt_pids inherited;
    struct tt_signal_actions signals;
    struct tt_arena text;
};

/* Makes the directories and checkouts, and prepares the sides. Ending signals are caught until
 * tt_rounds_end(), which must be called even if this fails. */
bool tt_rounds_begin(struct tt_rounds *rounds, const struct tt_rounds_options *options,
                     struct tt_error *err);

/* Records each side once. A round that is cut short is dropped. `deadline` is on tt_now()'s clock,
 * or 0. */
bool tt_rounds_add(struct tt_rounds *rounds, int64_t deadline);

/* Removes the checkouts, and the recordings unless they are to be kept. */
void tt_rounds_end(struct tt_rounds *rounds);

#endif
