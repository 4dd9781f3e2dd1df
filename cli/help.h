/* --help, made from the tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "command.h"

void cli_write_overview(struct tt_output *out);
void cli_write_command_help(struct tt_output *out, const struct cli_command *command);
void cli_write_shared_help(struct tt_output *out);
void cli_write_completions_help(struct tt_output *out);

#endif
