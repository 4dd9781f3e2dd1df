#include "render/finding_words.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "io/escape.h"
#include "load/recording_text.h"
#include "render/trace_cells.h"
#include "render/units.h"

struct writer {
    struct tt_output *out;
    const struct tt_trace *trace;
    const struct tt_finding *finding;
};

typedef void value_fn(struct writer writer, struct tt_str key);

void tt_write_separator(struct tt_output *out, size_t index, size_t count, const char *conjunction)
{
    if (index && index + 1 == count)
        tt_write_format(out, " %s ", conjunction);
    else if (index)
        tt_write_text(out, ", ");
}

/* Only its place tells such a function from others. */
static bool is_anonymous(const struct tt_trace *trace, uint32_t frame)
{
    return !trace->frames.items[frame].name && trace->frames.items[frame].url;
}

void tt_write_function(struct tt_output *out, const struct tt_trace *trace, uint32_t frame)
{
    struct tt_str file = tt_file_name_of(trace, frame);
    tt_write(out, tt_frame_name(trace, frame));
    if (is_anonymous(trace, frame))
        tt_write_format(out, " at %.*s:%" PRIu32, TT_STR_ARGS(file),
                        trace->frames.items[frame].line);
}

static void write_caller(struct writer writer, const struct tt_culprit *culprit)
{
    if (!culprit->caller)
        return;
    tt_write_text(writer.out, culprit->has_other_callers ? " (mostly under " : " under ");
    tt_write_function(writer.out, writer.trace, culprit->caller);
    tt_write_text(writer.out, culprit->has_other_callers ? ")" : "");
}

/* With the punctuation that joins them to their total. */
static void write_culprits(struct writer writer)
{
    const struct tt_finding *finding = writer.finding;
    bool is_all = finding->culprit_count == 1 && finding->culprits->cost.time == finding->time;
    for (size_t i = 0; i < finding->culprit_count; i++) {
        const struct tt_culprit *culprit = &finding->culprits[i];
        struct tt_digits digits;
        tt_write_separator(writer.out, i, finding->culprit_count, "and");
        tt_write_text(writer.out, i ? "" : is_all ? ", all" : ", with ");
        if (!is_all)
            tt_write(writer.out, tt_duration_text(culprit->cost.time, &digits));
        tt_write_text(writer.out, " in ");
        tt_write_function(writer.out, writer.trace, culprit->frame);
        write_caller(writer, culprit);
    }
}

/* Writes nothing for a time that is absent. An unknown key stays in braces, for a test to find. */
static void write_number(struct writer writer, struct tt_str key)
{
    const struct tt_finding *finding = writer.finding;
    struct tt_digits digits;
    int64_t ns = tt_str_is(key, "time")    ? finding->time
                 : tt_str_is(key, "whole") ? finding->whole
                 : tt_str_is(key, "peak")  ? finding->peak
                                           : finding->other;
    if (tt_str_matches(key, "since,until"))
        tt_write_format(writer.out, "%" PRId64,
                        tt_str_is(key, "since") ? finding->interval.start : finding->interval.end);
    else if (tt_str_matches(key, "from,to"))
        tt_write_memory_size(
            writer.out, (double)(tt_str_is(key, "from") ? finding->from_bytes : finding->to_bytes));
    else if (tt_str_is(key, "count"))
        tt_write(writer.out, tt_integer_text(finding->count, &digits));
    else if (tt_str_is(key, "share"))
        tt_write(writer.out, tt_share_text(tt_share(finding->time, finding->whole), &digits));
    else if (!tt_str_matches(key, "time,whole,peak,other"))
        tt_write_format(writer.out, "{%.*s}", TT_STR_ARGS(key));
    else if (ns != TT_NONE)
        tt_write(writer.out, tt_duration_text(ns, &digits));
}

/* `choices` is "one|many". */
static void write_counted(struct writer writer, struct tt_str choices)
{
    struct tt_str one, before;
    tt_str_split(&choices, '|', &one);
    if (writer.finding->count == 1) {
        tt_write(writer.out, one);
    } else if (tt_str_split(&choices, '#', &before)) {
        tt_write(writer.out, before);
        write_number(writer, tt_str_of("count"));
        tt_write(writer.out, choices);
    }
}

static void write_words(struct writer writer, struct tt_str key)
{
    const struct tt_finding *finding = writer.finding;
    struct tt_subject subject = tt_str_is(key, "name") ? finding->name : finding->caller;
    if (tt_str_matches(key, "name,caller") && subject.frame)
        tt_write_function(writer.out, writer.trace, subject.frame);
    else if (tt_str_matches(key, "name,caller"))
        tt_write(writer.out, subject.text);
    else if (tt_str_is(key, "culprits"))
        write_culprits(writer);
    else if (tt_str_is(key, "under"))
        write_caller(writer, finding->culprits);
    else if (tt_str_is(key, "busy"))
        tt_write_text(writer.out,
                      finding->follows_startup ? "busy time after start-up" : "busy time");
    else if (tt_str_starts_with(key, "count|"))
        write_counted(writer, tt_str_after(key, strlen("count|")));
    else
        write_number(writer, key);
}

/* A dot is left to match itself, which reads better. */
static void write_literal(struct tt_output *pattern, struct tt_str text)
{
    while (text.len) {
        const char *start = text.ptr;
        uint32_t character = tt_utf8_next(&text);
        if (tt_character_is_unsafe(character)) {
            tt_write_format(pattern, "\\x{%" PRIx32 "}", character);
        } else {
            tt_write_text(pattern, strchr("\\^$|?*+()[]{}", *start) ? "\\" : "");
            tt_write(pattern, (struct tt_str){start, (size_t)(text.ptr - start)});
        }
    }
}

/* Whether it would still be the same name when it is copied from a terminal. */
static bool prints_unescaped(struct tt_str name)
{
    for (struct tt_str rest = name; rest.len;)
        if (tt_character_is_unsafe(tt_utf8_next(&rest)))
            return false;
    return !tt_str_find(name, "##[");
}

/* A filter takes a whole name as it is, but anything else as a pattern. */
static void write_name_pattern(struct tt_output *pattern, struct tt_str name, bool is_alone)
{
    if (is_alone && prints_unescaped(name)) {
        tt_write(pattern, name);
        return;
    }
    tt_write_char(pattern, '^');
    write_literal(pattern, name);
    tt_write_char(pattern, '$');
}

static bool have_same_pattern(const struct tt_trace *trace, uint32_t a, uint32_t b)
{
    if (is_anonymous(trace, a) != is_anonymous(trace, b))
        return false;
    return is_anonymous(trace, a)
               ? tt_str_equal(tt_file_name_of(trace, a), tt_file_name_of(trace, b))
               : tt_str_equal(tt_frame_name(trace, a), tt_frame_name(trace, b));
}

static bool repeats_pattern(const struct tt_trace *trace, const struct tt_culprit *culprits,
                            size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (have_same_pattern(trace, culprits[i].frame, culprits[index].frame))
            return true;
    return false;
}

static void write_pattern(struct writer writer, const struct tt_culprit *culprits, size_t count)
{
    bool is_one_name = true;
    for (size_t i = 1; i < count; i++)
        is_one_name &= repeats_pattern(writer.trace, culprits, i);
    for (size_t i = 0; i < count; i++) {
        uint32_t frame = culprits[i].frame;
        if (repeats_pattern(writer.trace, culprits, i))
            continue;
        tt_write_text(writer.out, i ? "|" : "");
        if (is_anonymous(writer.trace, frame))
            write_literal(writer.out, tt_file_name_of(writer.trace, frame));
        else
            write_name_pattern(writer.out, tt_frame_name(writer.trace, frame), is_one_name);
    }
}

static void write_argument(struct writer writer, struct tt_str key)
{
    const struct tt_finding *finding = writer.finding;
    struct tt_subject subject = tt_str_is(key, "name") ? finding->name : finding->caller;
    struct tt_output word = {.descriptor = TT_TO_MEMORY};
    struct writer to_word = {&word, writer.trace, finding};
    if (tt_str_is(key, "culprits")) {
        write_pattern(to_word, finding->culprits, finding->culprit_count);
    } else if (tt_str_matches(key, "name,caller") && subject.frame) {
        write_pattern(to_word, &(struct tt_culprit){.frame = subject.frame}, 1);
    } else if (tt_str_matches(key, "name,caller")) {
        write_name_pattern(&word, subject.text, true);
    } else if (tt_str_is(key, "package")) {
        tt_write_text(&word, "node_modules/");
        write_literal(&word, finding->name.text);
    } else {
        write_words(to_word, key);
    }
    tt_write_shell_word(writer.out, tt_output_text(&word));
    writer.out->failure = word.failure ? word.failure : writer.out->failure;
    tt_output_release(&word);
}

static void expand(struct writer writer, const char *template, value_fn *write_value)
{
    tt_chars *text = &writer.out->buffer;
    size_t optional_start = 0;
    bool is_complete = true;
    for (const char *at = template; *at; at++) {
        if (*at == '[') {
            optional_start = text->count;
            is_complete = true;
        } else if (*at == ']') {
            text->count = is_complete ? text->count : optional_start;
        } else if (*at == '{') {
            struct tt_str key = {at + 1, strcspn(at + 1, "}")};
            size_t before = text->count;
            write_value(writer, key);
            is_complete = is_complete && text->count > before;
            at += key.len + 1;
        } else {
            tt_write_char(writer.out, *at);
        }
    }
}

void tt_write_finding_message(struct tt_output *memory, const struct tt_trace *trace,
                              const struct tt_finding *finding)
{
    expand((struct writer){memory, trace, finding}, finding->wording->message, write_words);
}

void tt_write_finding_command(struct tt_output *memory, const struct tt_trace *trace,
                              const struct tt_finding *finding)
{
    tt_write_text(memory, "trace-tool ");
    expand((struct writer){memory, trace, finding}, finding->wording->command, write_argument);
}
