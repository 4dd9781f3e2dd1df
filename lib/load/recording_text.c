#include "load/recording_text.h"

#include <inttypes.h>
#include <math.h>

#include "io/escape.h"

static void separate(struct tt_output *text, const char *separator)
{
    tt_write_text(text, text->buffer.count ? separator : "");
}

static void write_part(struct tt_output *text, const char *separator, const char *part)
{
    if (!part)
        return;
    separate(text, separator);
    tt_write_text(text, part);
}

void tt_write_recorded_command(struct tt_output *text, const struct tt_recording *recording)
{
    for (size_t i = 0; i < recording->command.count; i++) {
        separate(text, " ");
        tt_write_shell_word(text, tt_str_of(recording->command.items[i]));
    }
}

static void write_labelled(struct tt_output *text, const char *label, const char *part)
{
    if (!part)
        return;
    separate(text, ", with ");
    tt_write_format(text, "%s %s", label, part);
}

void tt_write_recorded_workload(struct tt_output *text, const struct tt_recording *recording)
{
    const tt_texts *words = &recording->command;
    if (words->count == 3 && tt_str_matches(tt_str_of(words->items[0]), "sh,*/sh") &&
        strcmp(words->items[1], "-c") == 0)
        tt_write_text(text, words->items[2]);
    else
        tt_write_recorded_command(text, recording);
    write_labelled(text, "the program at", recording->attach);
    write_labelled(text, "the page", recording->page);
    write_labelled(text, "the load", recording->load);
    if (recording->throttle > 1) {
        separate(text, ", with ");
        tt_write_format(text, "the CPU slowed down %g times", recording->throttle);
    }
}

void tt_write_recorded_versions(struct tt_output *text, const struct tt_recording *recording)
{
    for (size_t i = 0; i < recording->versions.count; i++) {
        write_part(text, ", ", recording->versions.items[i].name);
        write_part(text, " ", recording->versions.items[i].version);
    }
}

void tt_write_memory_size(struct tt_output *text, double bytes)
{
    double mebibytes = bytes / (1 << 20);
    if (fabs(mebibytes) < 1024)
        tt_write_format(text, "%.1f MiB", mebibytes);
    else
        tt_write_format(text, "%.1f GiB", mebibytes / 1024);
}

void tt_write_recorded_machine(struct tt_output *text, const struct tt_recording *recording)
{
    int64_t processors = recording->machine.processors;
    write_part(text, " ", recording->machine.os);
    write_part(text, " ", recording->machine.release);
    write_part(text, " ", recording->machine.arch);
    write_part(text, ", ", recording->machine.cpu);
    if (processors > 0) {
        separate(text, ", ");
        tt_write_format(text, "%" PRId64 " processor%s", processors, TT_PLURAL(processors));
    }
    if (recording->machine.memory_bytes != TT_NONE) {
        separate(text, ", ");
        tt_write_memory_size(text, (double)recording->machine.memory_bytes);
    }
}

void tt_write_recorded_commit(struct tt_output *text, const struct tt_recording *recording)
{
    if (recording->commit)
        tt_write_format(text, "%s%s", recording->commit,
                        recording->is_modified ? " (modified)" : "");
}
