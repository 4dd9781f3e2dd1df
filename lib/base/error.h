/* An error is filled in where the fault is found, and printed once, by the command line. */
#ifndef TT_BASE_ERROR_H
#define TT_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TT_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define TT_VPRINTF(format_at) __attribute__((format(printf, format_at, 0)))

enum tt_error_code {
    TT_OK,
    TT_ERROR_USAGE, /* the request makes no sense */
    TT_ERROR_INPUT,
    TT_ERROR_UNSUPPORTED, /* an input that is no trace at all, as against a damaged one */
    TT_ERROR_DAMAGE,      /* that could have been survived, had the user allowed it */
    TT_ERROR_OUTPUT,
    TT_ERROR_MEMORY,
};

enum { TT_NO_OFFSET = -1 };

struct tt_error {
    enum tt_error_code code;
    char file[1024]; /* empty if no file is at fault */
    int64_t offset;  /* in bytes, or TT_NO_OFFSET */
    char message[1024];
    bool has_lines; /* otherwise a line break in the message is from the input, and is escaped */
};

/* Each keeps an error that is already there, since the first is the cause, and returns false. */
TT_PRINTF(3) bool tt_fail(struct tt_error *err, enum tt_error_code code, const char *format, ...);
TT_PRINTF(4)
bool tt_fail_input(struct tt_error *err, const char *file, int64_t offset, const char *format, ...);
bool tt_fail_unsupported(struct tt_error *err, const char *file, const char *cause);
bool tt_fail_errno(struct tt_error *err, enum tt_error_code code, const char *file, int number);

static inline bool tt_fail_memory(struct tt_error *err)
{
    tt_fail(err, TT_ERROR_MEMORY, "out of memory");
    return false;
}

/* Fills a usage error that shows `text`, with a caret under its byte `at`. */
bool tt_fail_pointing(struct tt_error *err, const char *option, const char *problem,
                      const char *text, size_t at);

#endif
