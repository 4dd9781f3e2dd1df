/* Completion scripts for bash, zsh and fish, made from the tables of commands and options. */
#ifndef CLI_COMPLETIONS_H
#define CLI_COMPLETIONS_H

#include "io/output.h"

/* Fails with a usage error if `shell` is NULL or unknown. */
bool cli_write_completions(struct tt_output *out, const char *shell, struct tt_error *err);

#endif
