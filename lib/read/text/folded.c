/* Folded stacks: "main;parse;read 12", one to a line. */
#include "model/profile_builder.h"
#include "read/reader.h"
#include "read/text/lines.h"

struct entry {
    struct tt_str stack;
    int64_t count;
    bool in_millionths;
};

struct step {
    struct tt_str name; /* in the trace's strings */
    uint32_t stack;
};

struct folder {
    struct tt_profile_builder profile_builder;
    TT_VECTOR(struct step) path; /* of the line before, most of which a sorted file repeats */
};

static bool is_comment(struct tt_str line)
{
    return !line.len || tt_str_starts_with(line, "# ") || tt_str_is(line, "#") ||
           tt_str_starts_with(line, "// ");
}

static bool parse_entry(struct tt_str line, struct entry *entry)
{
    size_t start = line.len;
    while (start && line.ptr[start - 1] != ' ' && line.ptr[start - 1] != '\t')
        start--;
    struct tt_str number = tt_str_after(line, start);
    *entry = (struct entry){tt_str_trim((struct tt_str){line.ptr, start ? start - 1 : 0})};
    if (!start || tt_str_starts_with(number, "-") || !tt_parse_scaled(number, 0, &entry->count))
        return false;
    int64_t millionths;
    entry->in_millionths = tt_parse_scaled(number, 6, &millionths) && millionths % TT_MILLION;
    if (entry->in_millionths)
        entry->count = millionths;
    return true;
}

/* PHP's stacks start with "{main}", and perf's may start with "[unknown]". */
static bool starts_like_json(struct tt_str text)
{
    text = tt_str_trim(text);
    if (tt_str_starts_with(text, "[{"))
        text = tt_str_after(text, 1);
    return tt_str_matches(text, "{*,[*") && (text.len == 1 || strchr("\"} \t\r\n", text.ptr[1]));
}

/* Prose has lines that end in a number too, and so has JSON. */
bool tt_folded_sniff(struct tt_str head)
{
    enum { DEEP_STACK = 100 };
    if (starts_like_json(head))
        return false;
    size_t entries = 0, others = 0, nested = 0;
    struct tt_str rest = head, line;
    struct entry entry;
    while (tt_lines_peek(&rest, !entries, &line)) {
        if (is_comment(line))
            continue;
        bool is_entry = parse_entry(line, &entry);
        entries += is_entry;
        others += !is_entry;
        nested += is_entry && tt_str_find(line, ";");
    }
    if (entries || tt_str_find(head, "\n") || tt_str_find(head, "={"))
        return entries > others && (nested || !others);
    size_t depth = 0; /* of a first line that is longer than `head` */
    for (rest = head; tt_str_split(&rest, ';', &line);)
        depth++;
    return depth > DEEP_STACK && head.len >= TT_SNIFF_BYTES;
}

/* Takes the first of two counts off the end of the stack. */
static bool remove_first_count(struct entry *entry)
{
    struct entry first;
    if (!parse_entry(entry->stack, &first))
        return false;
    entry->stack = first.stack;
    return true;
}

static bool has_numbered_frame(struct tt_str stack)
{
    struct entry entry;
    for (struct tt_str name; tt_str_split(&stack, ';', &name);)
        if (parse_entry(name, &entry))
            return true;
    return false;
}

/* difffolded.pl writes each stack once, with a count for before and one for after. The first is
 * part of a name instead if callers end in numbers too, or if it alone tells two stacks apart. */
static bool has_two_counts(struct tt_input *in)
{
    tt_input_need(in, TT_SNIFF_BYTES);
    struct tt_str rest = {in->at, TT_MIN(tt_input_unread(in).len, TT_SNIFF_BYTES)};
    struct tt_str line, previous = {0};
    while (tt_lines_peek(&rest, !previous.len, &line)) {
        struct entry entry;
        if (is_comment(line) || !parse_entry(line, &entry))
            continue;
        if (!remove_first_count(&entry) || has_numbered_frame(entry.stack) ||
            tt_str_equal(entry.stack, previous))
            return false;
        previous = entry.stack;
    }
    return previous.len != 0;
}

static uint32_t stack_of(struct folder *folder, struct tt_str text)
{
    struct tt_trace *trace = folder->profile_builder.builder->trace;
    uint32_t stack = 0;
    size_t depth = 0;
    for (struct tt_str name; tt_str_split(&text, ';', &name); depth++) {
        if (depth < folder->path.count && tt_str_equal(folder->path.items[depth].name, name)) {
            stack = folder->path.items[depth].stack;
            continue;
        }
        struct tt_frame frame = {tt_trace_intern(trace, name), .type = TT_FRAME_FUNCTION};
        stack =
            tt_profile_builder_stack(&folder->profile_builder, stack, tt_trace_frame(trace, frame));
        folder->path.count = TT_MIN(folder->path.count, depth);
        struct step step = {tt_trace_text(trace, frame.name), stack};
        tt_trace_allocated(trace, TT_PUSH(&folder->path, step));
    }
    return stack;
}

const char *tt_folded_read(struct tt_builder *builder, struct tt_input *in)
{
    struct tt_lines lines = {builder, in};
    struct folder folder = {{builder}};
    uint32_t thread = tt_profile_builder_thread(&folder.profile_builder, 0);
    tt_profile_builder_set_unit(&folder.profile_builder, tt_str_of(TT_UNIT_SAMPLES));
    bool is_difference = builder->salvage && has_two_counts(in);
    if (is_difference)
        tt_warn(&builder->trace->warnings, TT_WARN_TWO_COUNTS, 1, "%s", in->name);
    for (struct tt_str line; tt_lines_next(&lines, &line);) {
        struct entry entry;
        if (is_comment(line))
            continue;
        if (!parse_entry(line, &entry) || (is_difference && !remove_first_count(&entry))) {
            tt_lines_reject(&lines, "expected a stack, a space, and a count from 0 to 2^63");
            continue;
        }
        uint32_t stack =
            entry.stack.len
                ? stack_of(&folder, entry.stack)
                : tt_profile_builder_stack_from_leaf(&folder.profile_builder, &(tt_ids){0});
        int64_t whole = entry.in_millionths ? entry.count / TT_MILLION : entry.count;
        struct tt_sample sample = {TT_NONE, entry.count, stack,
                                   (uint32_t)TT_MIN(whole, UINT32_MAX)};
        if (entry.in_millionths)
            tt_profile_builder_add_millionths(&folder.profile_builder, thread, sample);
        else
            tt_profile_builder_add(&folder.profile_builder, thread, sample);
    }
    free(folder.path.items);
    tt_profile_builder_end(&folder.profile_builder);
    return tt_lines_finish(&lines, "folded");
}
