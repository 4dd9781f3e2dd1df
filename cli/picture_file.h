/* A picture is of no use on a terminal, so it goes to a file, which --open shows in a browser. */
#ifndef CLI_PICTURE_FILE_H
#define CLI_PICTURE_FILE_H

#include "session.h"

/* Zero has no file. */
struct cli_picture_file {
    char name[160]; /* empty unless we chose it */
};

/* Call this before the output is opened. If the picture needs a file and -o names none, points
 * `shared.output` to a name in `file` that is not yet in use. */
bool cli_picture_file_choose(struct cli_picture_file *file, struct cli_session *session,
                             const char *command);

/* Call this once the picture is in place. Says where it is if we chose that, and heeds --open. */
void cli_picture_file_present(const struct cli_picture_file *file, const struct cli_shared *shared);

#endif
