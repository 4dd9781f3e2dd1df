/* Options. Each is declared once, in a table that both parses it and documents it. */
#ifndef CLI_OPTION_H
#define CLI_OPTION_H

#include <stddef.h>

#include "select/filter_keys.h"

/* Each names the type of the member that it fills. */
enum cli_value {
    CLI_FLAG,       /* bool */
    CLI_TEXT,       /* const char * */
    CLI_TEXTS,      /* tt_texts; the option may repeat */
    CLI_STEPS,      /* tt_texts, which options may share: each use adds its name and its value */
    CLI_COUNT,      /* size_t */
    CLI_NUMBER,     /* double, not negative */
    CLI_PERCENT,    /* double, from "5" or "5%", as a fraction */
    CLI_DURATION,   /* int64_t, in nanoseconds */
    CLI_TIME_POINT, /* struct tt_time_point */
    CLI_DIVIDER,    /* size_t: a flag among the operands; one more than the number before it */
    CLI_METRIC,     /* struct tt_filters, of which it fills the metric and its name */
    CLI_LIMITS,     /* struct tt_limits, of which it fills one; the option may repeat */
    CLI_CHOICE,     /* an enum: the index of the word in `argument`, which reads "a|b|c" */
};

/* A table ends with a row that has no name. */
struct cli_option {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* what help calls the value: FILE or PATH for a file; NULL for a flag */
    enum cli_value value;
    size_t offset; /* of the member */
    const char *help;
};

static inline bool cli_option_repeats(const struct cli_option *option)
{
    return option->value == CLI_TEXTS || option->value == CLI_STEPS;
}

/* An option, and the member that it fills. */
struct cli_binding {
    const struct cli_option *option;
    void *member;
};

/* Sets the options in `argv`, and adds the other words to `operands`. A usage error if it fails. */
bool cli_parse(const struct cli_binding *bindings, size_t count, char *const *argv,
               tt_texts *operands, struct tt_error *err);

/* Finds the index of `word` in `choices`, which reads "a|b|c". If it has none, the usage error
 * starts with `label` and says what may have been meant. */
bool cli_choose(const char *label, const char *choices, const char *word, int *choice,
                struct tt_error *err);

/* Frees what parsing put in `binding`. */
void cli_binding_release(struct cli_binding binding);

#endif
