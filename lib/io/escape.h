/* Text from a trace, escaped for each output format. */
#ifndef TT_IO_ESCAPE_H
#define TT_IO_ESCAPE_H

#include "io/output.h"

/* For a terminal: a character that could move the cursor, start an escape sequence or reverse the
 * line is escaped, as \n, \x1b or \u202e. The result is valid UTF-8. */
void tt_write_plain(struct tt_output *out, struct tt_str text);

/* As tt_write_plain(), for the log of a build. GitHub's runner obeys "##[command]" anywhere in a
 * line, so the bracket gets a backslash. */
void tt_write_log_text(struct tt_output *out, struct tt_str text);

/* Whether a line that starts with `text` is a command to that runner too, as "::error::" is. */
bool tt_starts_log_command(struct tt_str text);

/* The number of columns that tt_write_plain() and tt_write_log_text() use. */
size_t tt_plain_width(struct tt_str text);
size_t tt_log_text_width(struct tt_str text);

/* The longest start, or end, of `text` that takes at most `width` columns. */
struct tt_str tt_plain_head(struct tt_str text, size_t width);
struct tt_str tt_plain_tail(struct tt_str text, size_t width);

/* As tt_write_plain(), and safe in the text or in a quoted attribute of XML. */
void tt_write_xml(struct tt_output *out, struct tt_str text);

/* As tt_write_plain(), and with no meaning as Markdown or HTML, even in a table's cell. */
void tt_write_markdown(struct tt_output *out, struct tt_str text);

/* As tt_write_plain(), as one CSV field. An apostrophe goes before text that a spreadsheet would
 * run as a formula. */
void tt_write_csv(struct tt_output *out, struct tt_str text);

/* Writes `text` so that a shell reads it as one word. */
void tt_write_shell_word(struct tt_output *out, struct tt_str text);

/* The fast path of the functions above, for its test: the length of the printable ASCII at the
 * start of `text`, rounded down to whole 8-byte words. */
size_t tt_printable_words(struct tt_str text);

#endif
