/* Reads a file into memory. A trace may have named it, so it could be anything at all. */
#ifndef TT_IO_WHOLE_FILE_H
#define TT_IO_WHOLE_FILE_H

#include "base/str.h"
#include "base/vector.h"

enum { TT_LARGEST_WHOLE_FILE = 256 << 20 };

enum tt_file_status {
    TT_FILE_READ,
    TT_FILE_ABSENT, /* or not a regular file, or not readable */
    TT_FILE_TOO_LARGE,
    TT_FILE_NO_MEMORY,
};

/* Replaces `bytes` with all of a regular file. Never opens a device or a FIFO. */
enum tt_file_status tt_read_whole_file(const char *path, tt_chars *bytes);

static inline struct tt_str tt_chars_text(const tt_chars *chars)
{
    return (struct tt_str){chars->items ? chars->items : "", chars->count};
}

#endif
