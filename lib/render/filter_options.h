/* Filters as the options of a command that a user can paste into a shell. */
#ifndef TT_RENDER_FILTER_OPTIONS_H
#define TT_RENDER_FILTER_OPTIONS_H

#include "io/output.h"
#include "select/selection.h"

/* Writes each filter that is set, after a space. One that cannot be repeated is left out if
 * `command` has that option already. */
void tt_write_filter_options(struct tt_output *out, const struct tt_filters *filters,
                             const char *command);

#endif
