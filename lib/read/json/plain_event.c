/* The fast path for an event as Chrome and Node write most: no spaces, escapes or fractions, and
 * only the common keys. It is three times as fast as the parser. */
#include "read/json/events.h"
#include "json/compact.h"
#include "json/skip.h"

struct cursor {
    const char *at;
    struct tt_preparse_block *block;
};

TT_INLINE const char *end_of(const struct cursor *cursor)
{
    return cursor->block->bytes.ptr + cursor->block->bytes.len;
}

TT_INLINE bool match(struct cursor *cursor, const char *literal)
{
    return tt_compact_match(&cursor->at, literal);
}

TT_INLINE bool parse_text(struct cursor *cursor, uint32_t *entry)
{
    struct tt_str text;
    return tt_compact_string(&cursor->at, end_of(cursor), &text) &&
           tt_block_intern(cursor->block, text, entry);
}

TT_INLINE bool parse_letter(struct cursor *cursor, char *letter)
{
    if (cursor->at[0] != '"' || cursor->at[1] < 'A' || cursor->at[1] == '\\' ||
        cursor->at[2] != '"')
        return false;
    *letter = cursor->at[1];
    cursor->at += strlen("\"X\"");
    return true;
}

TT_INLINE bool parse_micros(struct cursor *cursor, int64_t *ns)
{
    bool found = tt_compact_digits(&cursor->at, ns);
    *ns *= 1000;
    return found;
}

TT_INLINE bool parse_args(struct cursor *cursor, struct tt_json_event *event)
{
    const char *start = cursor->at;
    struct tt_json_skipper skipper = {.depth = !match(cursor, "{}")};
    event->sample_id = 0;
    if (skipper.depth && match(cursor, "{")) {
        cursor->at = tt_json_skip_on(&skipper, cursor->at, end_of(cursor));
        event->sample_id =
            tt_v8_sample_id_in_json((struct tt_str){start, (size_t)(cursor->at - start)});
    }
    event->args_from = start - cursor->block->bytes.ptr;
    event->args_to = cursor->at - cursor->block->bytes.ptr;
    return !skipper.depth;
}

TT_INLINE bool parse_member(struct cursor *cursor, struct tt_json_event *event)
{
    switch (cursor->at[1]) {
    case 'a':
        return match(cursor, "\"args\":") && parse_args(cursor, event);
    case 'c':
        return match(cursor, "\"cat\":") && parse_text(cursor, &event->category);
    case 'd':
        return match(cursor, "\"dur\":") && parse_micros(cursor, &event->dur);
    case 'n':
        return match(cursor, "\"name\":") && parse_text(cursor, &event->name);
    case 'p':
        if (match(cursor, "\"ph\":"))
            return parse_letter(cursor, &event->phase);
        return match(cursor, "\"pid\":") && tt_compact_digits(&cursor->at, &event->pid.number);
    case 's':
        return match(cursor, "\"s\":") && parse_letter(cursor, &event->scope);
    case 't':
        if (match(cursor, "\"tid\":"))
            return tt_compact_digits(&cursor->at, &event->tid.number);
        if (match(cursor, "\"ts\":"))
            return parse_micros(cursor, &event->ts);
        if (match(cursor, "\"tts\":"))
            return parse_micros(cursor, &event->tts);
        return match(cursor, "\"tdur\":") && parse_micros(cursor, &event->tdur);
    case 'i':
        event->id.present = true;
        return match(cursor, "\"id\":") &&
               tt_compact_digits(&cursor->at, (int64_t *)&event->id.value);
    case 'b':
        return match(cursor, "\"bp\":\"e\"");
    default:
        return false;
    }
}

const char *preparse_plain_event(struct tt_preparse_block *block, const char *at,
                                 struct tt_json_event *event)
{
    struct cursor cursor = {at + 1, block};
    *event = tt_json_blank_event;
    event->offset = event->args_from = event->args_to = at - block->bytes.ptr;
    event->has_members = true;
    do
        if (!parse_member(&cursor, event))
            return NULL;
    while (match(&cursor, ","));
    return match(&cursor, "}") ? cursor.at : NULL;
}
