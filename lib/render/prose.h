/* Sentences for people, wrapped to the width of a terminal. */
#ifndef TT_RENDER_PROSE_H
#define TT_RENDER_PROSE_H

#include "render/style.h"

/* The width to wrap to, which is limited even on a wide terminal. */
size_t tt_prose_width(struct tt_style style);

/* Continues a line that has reached `column`, and moves that on. Later lines are indented. */
void tt_write_wrapped(struct tt_output *out, struct tt_str text, size_t width, size_t *column);

#endif
