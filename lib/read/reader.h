/* The table of readers. A new format is a file or a folder here, and a row in reader.c. */
#ifndef TT_READ_READER_H
#define TT_READ_READER_H

#include "io/read_ahead.h"
#include "model/builder.h"

/* How much of a file a sniffer sees, if the file is that long. */
enum { TT_SNIFF_BYTES = 64 * 1024 };

struct tt_reader {
    /* Whether a file that starts with `head` is in this format. */
    bool (*sniff)(struct tt_str head);

    /* Hands what `in` holds to `builder`, counting in the trace's warnings any damage it survives.
     * Returns the name of the format, or NULL after filling in->err. */
    const char *(*read)(struct tt_builder *builder, struct tt_input *in);

    /* May be NULL. Runs on other threads, and leaves preparsed records for `read`. */
    tt_preparse_fn *preparse;
};

/* Stacks the decoders that `in` needs, and finds its reader. If there is none, fills in->err with
 * what the file is instead. */
const struct tt_reader *tt_reader_detect(struct tt_input *in);

#endif
