/* The lines of a text format, read in place. */
#ifndef TT_READ_TEXT_LINES_H
#define TT_READ_TEXT_LINES_H

#include "io/input.h"
#include "model/builder.h"

/* Set the first two members and zero the rest. */
struct tt_lines {
    struct tt_builder *builder;
    struct tt_input *in;
    int64_t number; /* of the line read last, from 1 */
    char ending;
    bool is_unended; /* the file stops in the line read last, which may be only a part of one */
    bool is_cut;     /* for the reader to set, if it finds that the file stops too early */
};

/* Reads the next line, without the white space at its end. It holds until the next call. */
bool tt_lines_next(struct tt_lines *lines, struct tt_str *line);

/* The same for a sniffer, from text in memory. An unfinished last line counts if it is the first.
 */
bool tt_lines_peek(struct tt_str *rest, bool is_first, struct tt_str *line);

/* Counts the line read last as not understood or, if the file stops in it, as cut. */
void tt_lines_reject(struct tt_lines *lines, const char *cause);

/* What a reader returns at the end: `format`, or NULL after a failure. */
const char *tt_lines_finish(struct tt_lines *lines, const char *format);

#endif
