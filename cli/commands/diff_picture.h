/* The flamegraph of what `diff` finds, for `flamegraph --diff` and `compare --keep`. */
#ifndef CLI_COMMANDS_DIFF_PICTURE_H
#define CLI_COMMANDS_DIFF_PICTURE_H

#include "commands/verdicts.h"
#include "render/svg/page.h"

/* Thin spires, which are too small to test, would make an image mostly empty. */
enum { CLI_DIFF_MIN_WIDTH_PX = 3 };

struct cli_diff_picture {
    struct tt_look look;
    struct cli_diff_options diff; /* a measure of slices gives way to self time */
    double min_share;             /* of the width, for a frame to be drawn */
    const char *count_name;
    bool inverted, fold_recursion;
};

/* Reads the runs, and draws to `out`, or with NULL to the session's output. */
bool cli_draw_diff(struct cli_session *session, const struct cli_diff_picture *picture,
                   struct cli_sides sides, struct tt_output *out);

/* Draws the default picture to a new file, and prints nothing. No destination may be open. */
bool cli_save_diff(const struct cli_shared *shared, const struct cli_diff_options *diff,
                   struct cli_sides sides, const char *path, struct tt_error *err);

#endif
