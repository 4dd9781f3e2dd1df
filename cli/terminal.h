/* Standard error and the terminal: messages, the progress bar, width and colour. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "io/input.h"
#include "shared_options.h"

/* Lets the C library tell the width of any character, whatever the user's locale. */
void cli_terminal_init(void);

struct tt_style cli_style_of(int descriptor, enum cli_color color);

void cli_print_error(const struct tt_error *err, enum cli_color color);

void cli_print_message(bool is_warning, const char *sentence, enum cli_color color);

/* Another program's output. Each line gets a prefix, so that none is a command to a CI service. */
void cli_print_quoted(struct tt_str text);

/* For struct tt_record_options, with a struct cli_shared as the context. It heeds --quiet. */
void cli_say(void *shared, bool is_warning, const char *sentence);

/* One line for each kind that is at least this severe. */
void cli_print_warnings(const struct tt_warnings *warnings, enum tt_severity least,
                        enum cli_color color);

struct cli_progress {
    int64_t next_ns; /* when to draw it next */
    bool drawn;
};

/* Draws a bar once reading has taken half a second, if standard error is a terminal. */
struct tt_progress cli_progress_start(struct cli_progress *progress);

/* Shows a sentence in place of the last one, or in a log adds one every few seconds. */
void cli_progress_say(struct cli_progress *progress, const char *sentence);

void cli_progress_end(struct cli_progress *progress);

#endif
