/* The distinct selections that the command line and a budget's rules ask for. */
#ifndef CLI_VIEWS_H
#define CLI_VIEWS_H

#include "gate/summary.h"
#include "shared_options.h"

/* The groups of options that make a selection. */
extern const enum cli_group cli_view_groups[3];

/* A zeroed list is empty. */
struct cli_views {
    tt_views list;
    struct tt_arena memory;
};

/* Finds or adds the view that `shared` selects. Its texts and `origin` are borrowed. False when
 * memory runs out. */
bool cli_views_add(struct cli_views *views, const struct cli_shared *shared, const char *origin,
                   uint32_t *index);

/* Text that lasts as long as the views. NULL when memory runs out. */
TT_PRINTF(2) char *cli_views_format(struct cli_views *views, const char *format, ...);

void cli_views_release(struct cli_views *views);

#endif
