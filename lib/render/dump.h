/* The output of `txt`: one event to a line, as text, JSON Lines or CSV. */
#ifndef TT_RENDER_DUMP_H
#define TT_RENDER_DUMP_H

#include "analyze/event_list.h"
#include "render/style.h"

enum tt_dump_format { TT_DUMP_TEXT, TT_DUMP_JSONL, TT_DUMP_CSV };

/* Uses up to `jobs` threads. Stops early if `out` fails. False when memory runs out. */
bool tt_dump_entries(struct tt_output *out, const struct tt_selection *selection,
                     const tt_entries *entries, enum tt_dump_format format, struct tt_style style,
                     size_t jobs);

#endif
