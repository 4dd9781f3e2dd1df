#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

/* Whether the message is still to be written. */
static bool claim(struct tt_error *err, enum tt_error_code code, const char *file, int64_t offset)
{
    if (err->code != TT_OK)
        return false;
    err->code = code;
    err->offset = offset;
    snprintf(err->file, sizeof err->file, "%s", file);
    return true;
}

bool tt_fail(struct tt_error *err, enum tt_error_code code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (claim(err, code, "", TT_NO_OFFSET))
        vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    return false;
}

bool tt_fail_input(struct tt_error *err, const char *file, int64_t offset, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (claim(err, TT_ERROR_INPUT, file, offset))
        vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    return false;
}

bool tt_fail_unsupported(struct tt_error *err, const char *file, const char *cause)
{
    if (claim(err, TT_ERROR_UNSUPPORTED, file, 0))
        snprintf(err->message, sizeof err->message, "%s", cause);
    return false;
}

bool tt_fail_errno(struct tt_error *err, enum tt_error_code code, const char *file, int number)
{
    if (number == ENOMEM)
        return tt_fail_memory(err);
    if (claim(err, code, file, TT_NO_OFFSET))
        snprintf(err->message, sizeof err->message, "%s", strerror(number));
    return false;
}

bool tt_fail_pointing(struct tt_error *err, const char *option, const char *problem,
                      const char *text, size_t at)
{
    size_t column = 0;
    for (struct tt_str before = {text, at}; before.len;)
        column += tt_character_width(tt_utf8_next(&before));
    err->has_lines |= err->code == TT_OK;
    return tt_fail(err, TT_ERROR_USAGE, "%s: %s\n    %s\n    %*s^", option, problem, text,
                   (int)column, "");
}
