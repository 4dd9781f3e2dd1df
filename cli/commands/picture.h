/* What `flamegraph` and `chart` share: the options for a picture's look. */
#ifndef CLI_COMMANDS_PICTURE_H
#define CLI_COMMANDS_PICTURE_H

#include "render/svg/page.h"
#include "session.h"

#define CLI_DEFAULT_LOOK               \
    {                                  \
        .width_px = 1200, .row_px = 16 \
    }

/* Rows for a table of options, given the offset of a struct tt_look. */
/* clang-format off */
#define CLI_LOOK_OPTIONS(look)                                                                     \
    {"title", 0, "TEXT", CLI_TEXT, (look) + offsetof(struct tt_look, title),                       \
     "set the heading (default: the file's name)"},                                                  \
    {"subtitle", 0, "TEXT", CLI_TEXT, (look) + offsetof(struct tt_look, subtitle),                 \
     "set the line under the heading (default: a summary)"},                                                  \
    {"width", 0, "PIXELS", CLI_COUNT, (look) + offsetof(struct tt_look, width_px),                 \
     "set the width of the picture (default: 1200)"},                                                           \
    {"height", 0, "PIXELS", CLI_COUNT, (look) + offsetof(struct tt_look, row_px),                  \
     "set the height of one frame (default: 16)"},                                                                \
    {"palette", 0, TT_PALETTE_NAMES, CLI_CHOICE, (look) + offsetof(struct tt_look, palette),       \
     "choose how frames are coloured (default: kind)"}
/* clang-format on */

/* Fails with a usage error if a size is out of range. */
bool cli_check_look(struct cli_session *session, const struct tt_look *look);

/* `look`, with the input's name and `summary` for the titles that the user did not give. */
struct tt_look cli_titled_look(struct cli_session *session, struct tt_look look,
                               const char *summary);

#endif
