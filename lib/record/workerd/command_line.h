/* Telling from a command line that it starts workerd, and where. */
#ifndef TT_RECORD_WORKERD_COMMAND_LINE_H
#define TT_RECORD_WORKERD_COMMAND_LINE_H

#include "record/recorder.h"

/* Whether the command runs `workerd serve`, `wrangler dev` or Miniflare: itself, in a script of the
 * current directory's package.json, or in a script file that it names. */
bool tt_command_serves_workers(const tt_texts *command);

/* Appends the command and a NULL to `argv`, with the stand-in before each workerd that would not be
 * looked for on the program's PATH. False when memory runs out. */
bool tt_insert_stand_in(struct tt_recorder *recorder, tt_texts *argv);

#endif
