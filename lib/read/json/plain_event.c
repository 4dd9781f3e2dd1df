/* The fast path for an event as Chrome and Node write most: no spaces, escapes or fractions, and
 * only the common keys. It is three times as fast as the parser. */
#include "read/json/events.h"
#include "json/compact.h"
#include "json/skip.h"

struct cursor {
    const char *at;
    struct tt_scout_block *block;
};

TT_INLINE const char *end_of(const struct cursor *cursor)
{
    return cursor->block->bytes.ptr + cursor->block->bytes.len;
}

TT_INLINE bool take(struct cursor *cursor, const char *literal)
{
    return tt_compact_take(&cursor->at, literal);
}

TT_INLINE bool take_text(struct cursor *cursor, uint32_t *phrase)
{
    struct tt_str text;
    return tt_compact_string(&cursor->at, end_of(cursor), &text) &&
           tt_block_phrase(cursor->block, text, phrase);
}

TT_INLINE bool take_letter(struct cursor *cursor, char *letter)
{
    if (cursor->at[0] != '"' || cursor->at[1] < 'A' || cursor->at[1] == '\\' ||
        cursor->at[2] != '"')
        return false;
    *letter = cursor->at[1];
    cursor->at += strlen("\"X\"");
    return true;
}

TT_INLINE bool take_micros(struct cursor *cursor, int64_t *ns)
{
    bool found = tt_compact_digits(&cursor->at, ns);
    *ns *= 1000;
    return found;
}

TT_INLINE bool take_args(struct cursor *cursor, struct tt_json_event *event)
{
    const char *start = cursor->at;
    struct tt_json_skipper skipper = {.depth = !take(cursor, "{}")};
    event->sample_id = 0;
    if (skipper.depth && take(cursor, "{")) {
        cursor->at = tt_json_skip_on(&skipper, cursor->at, end_of(cursor));
        event->sample_id =
            tt_v8_sample_id_in_json((struct tt_str){start, (size_t)(cursor->at - start)});
    }
    event->args_from = start - cursor->block->bytes.ptr;
    event->args_to = cursor->at - cursor->block->bytes.ptr;
    return !skipper.depth;
}

TT_INLINE bool take_member(struct cursor *cursor, struct tt_json_event *event)
{
    switch (cursor->at[1]) {
    case 'a':
        return take(cursor, "\"args\":") && take_args(cursor, event);
    case 'c':
        return take(cursor, "\"cat\":") && take_text(cursor, &event->category);
    case 'd':
        return take(cursor, "\"dur\":") && take_micros(cursor, &event->dur);
    case 'n':
        return take(cursor, "\"name\":") && take_text(cursor, &event->name);
    case 'p':
        if (take(cursor, "\"ph\":"))
            return take_letter(cursor, &event->phase);
        return take(cursor, "\"pid\":") && tt_compact_digits(&cursor->at, &event->pid.number);
    case 's':
        return take(cursor, "\"s\":") && take_letter(cursor, &event->scope);
    case 't':
        if (take(cursor, "\"tid\":"))
            return tt_compact_digits(&cursor->at, &event->tid.number);
        if (take(cursor, "\"ts\":"))
            return take_micros(cursor, &event->ts);
        if (take(cursor, "\"tts\":"))
            return take_micros(cursor, &event->tts);
        return take(cursor, "\"tdur\":") && take_micros(cursor, &event->tdur);
    case 'i':
        event->id.present = true;
        return take(cursor, "\"id\":") &&
               tt_compact_digits(&cursor->at, (int64_t *)&event->id.value);
    case 'b':
        return take(cursor, "\"bp\":\"e\"");
    default:
        return false;
    }
}

const char *tt_json_scout_plain_event(struct tt_scout_block *block, const char *at,
                                      struct tt_json_event *event)
{
    struct cursor cursor = {at + 1, block};
    *event = tt_json_blank_event;
    event->offset = event->args_from = event->args_to = at - block->bytes.ptr;
    event->has_members = true;
    do
        if (!take_member(&cursor, event))
            return NULL;
    while (take(&cursor, ","));
    return take(&cursor, "}") ? cursor.at : NULL;
}
