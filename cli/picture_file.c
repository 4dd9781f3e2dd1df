#include "picture_file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "browser.h"
#include "terminal.h"

/* Such as "app" for runs/app.json.gz. Empty if the path has no name that would suit a file. */
static struct tt_str stem_of(const char *path)
{
    enum { LONGEST_STEM = 100 };
    struct tt_str name = tt_last_component(path), stem = {0};
    tt_str_split(&name, '.', &stem);
    bool suits = stem.len && stem.len <= LONGEST_STEM && stem.ptr[0] != '-';
    return suits ? stem : tt_str_of("");
}

/* Nobody asked for this name, so it replaces nothing: neither an input nor an earlier picture. */
static void choose_name(struct cli_picture_file *file, struct tt_str stem, const char *command)
{
    struct stat status;
    size_t length = (size_t)snprintf(file->name, sizeof file->name, "%.*s%s%s.svg",
                                     TT_STR_ARGS(stem), stem.len ? "-" : "", command) -
                    strlen(".svg");
    for (unsigned number = 2; lstat(file->name, &status) == 0; number++)
        snprintf(file->name + length, sizeof file->name - length, "-%u.svg", number);
}

/* Whether a browser would have no name to find the picture by. */
static bool goes_to_unnamed_file(const char *output)
{
    struct stat status;
    if (!output)
        return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    return strcmp(output, "-") == 0 || (stat(output, &status) == 0 && !S_ISREG(status.st_mode));
}

bool cli_picture_file_choose(struct cli_picture_file *file, struct cli_session *session,
                             const char *command)
{
    struct cli_shared *shared = &session->shared;
    if (shared->open && goes_to_unnamed_file(shared->output))
        return tt_fail(&session->err, TT_ERROR_USAGE,
                       "--open needs to know the picture's file; name a regular file with -o");
    if (shared->output || !session->operands.count || !(shared->open || isatty(STDOUT_FILENO)))
        return true;
    if (access(".", W_OK) != 0)
        return tt_fail(&session->err, TT_ERROR_OUTPUT,
                       "the picture cannot be written to this directory; name a file with -o");
    choose_name(file, stem_of(session->operands.items[0]), command);
    shared->output = file->name;
    return true;
}

void cli_picture_file_present(const struct cli_picture_file *file, const struct cli_shared *shared)
{
    struct tt_error err = {0};
    char sentence[sizeof err.message + 64];
    /* The name is the result, so --quiet does not hide it. */
    if (file->name[0]) {
        snprintf(sentence, sizeof sentence, "wrote %s%s", file->name,
                 shared->open ? "" : "; open it in a browser, or add --open");
        cli_print_message(false, sentence, shared->color);
    }
    if (shared->open && !cli_open_in_browser(shared->output, &err) && !shared->quiet) {
        snprintf(sentence, sizeof sentence, "%s; set BROWSER to the command that starts a browser",
                 err.message);
        cli_print_message(true, sentence, shared->color);
    }
}
