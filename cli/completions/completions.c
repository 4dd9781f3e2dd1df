#include "completions/completions.h"

#include "completions/shells.h"

bool cli_write_completions(struct tt_output *out, const char *shell, struct tt_error *err)
{
    static void (*const writers[])(struct tt_output *) = {cli_complete_bash, cli_complete_zsh,
                                                          cli_complete_fish};
    int choice;
    if (!shell)
        return tt_fail(err, TT_ERROR_USAGE, "completions needs a shell: " CLI_SHELLS);
    if (!cli_choose("completions", CLI_SHELLS, shell, &choice, err))
        return false;
    writers[choice](out);
    return true;
}
