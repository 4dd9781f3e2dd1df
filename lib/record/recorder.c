#include "record/recorder.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

TT_VPRINTF(2)
static const char *format_list(struct tt_recorder *recorder, const char *format, va_list args)
{
    const char *text = tt_arena_format(&recorder->text, format, args).ptr;
    if (!text)
        tt_fail_memory(recorder->err);
    return text ? text : "";
}

const char *tt_recorder_format(struct tt_recorder *recorder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = format_list(recorder, format, args);
    va_end(args);
    return text;
}

void tt_recorder_say(struct tt_recorder *recorder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    recorder->options->say(recorder->options->context, false, format_list(recorder, format, args));
    va_end(args);
}

void tt_recorder_warn(struct tt_recorder *recorder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *sentence = format_list(recorder, format, args);
    va_end(args);
    tt_manifest_add_warning(&recorder->manifest, sentence);
    recorder->options->say(recorder->options->context, true, sentence);
}

static bool write_file(struct tt_recorder *recorder, const char *path, struct tt_str bytes)
{
    FILE *file = fopen(path, "wb");
    bool ok = file && (!bytes.len || fwrite(bytes.ptr, bytes.len, 1, file) == 1);
    if (file && fclose(file) != 0)
        ok = false;
    return ok || tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, path, errno);
}

bool tt_recorder_save(struct tt_recorder *recorder, const char *name, struct tt_str bytes)
{
    return write_file(recorder, tt_recorder_format(recorder, "%s/%s", recorder->directory, name),
                      bytes);
}

bool tt_recorder_save_scratch(struct tt_recorder *recorder, const char *name, struct tt_str bytes)
{
    return write_file(recorder, tt_recorder_format(recorder, "%s/%s", recorder->scratch, name),
                      bytes);
}
