/* A writer for each shell, and what they share. */
#ifndef CLI_COMPLETIONS_SHELLS_H
#define CLI_COMPLETIONS_SHELLS_H

#include "command.h"

#define CLI_SHELLS "bash|zsh|fish"

void cli_complete_bash(struct tt_output *out);
void cli_complete_zsh(struct tt_output *out);
void cli_complete_fish(struct tt_output *out);

/* The words that an option's value may be, as "a|b|c", or NULL if they are not known. */
const char *cli_option_choices(const struct cli_option *option);

bool cli_option_takes_path(const struct cli_option *option);

/* Writes "a|b|c" as "a b c". */
void cli_write_choices(struct tt_output *out, const char *choices);

/* Writes the command's name and any alias, with `separator` between them. */
void cli_write_names(struct tt_output *out, const struct cli_command *command, char separator);

/* Writes `text` for the inside of double quotes, with a backslash before each of `special`. */
void cli_write_escaped(struct tt_output *out, const char *text, const char *special);

#endif
