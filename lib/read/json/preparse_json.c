/* Parsing is most of the work on JSON, and needs no state, so other threads do it ahead of the
 * reader. Any brace may be where an event or a profile's node starts. */
#include "read/json/json_events.h"
#include "read/reader.h"
#include "read/v8/preparse_profile.h"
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

const char *tt_json_preparse_plain_event(struct tt_preparse_block *block, const char *at,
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

static const char *pass_separators(const char *at)
{
    while (*at == ',' || *at == '\n' || *at == ' ' || *at == '\r')
        at++;
    return at;
}

/* Returns how far it got. */
static const char *preparse_event(struct tt_preparse_block *block, struct tt_json *json,
                                  const char *at)
{
    struct tt_json_preparsed_event *record = (void *)block->record;
    const char *end = tt_json_preparse_plain_event(block, at, &record->event);
    if (!end) {
        tt_json_seek(json, at - json->start);
        json->repaired = false;
        tt_json_event_parse(json, block->texts, &record->event);
        if (!tt_block_check_texts(block) || json->status != TT_JSON_OK || json->repaired)
            return json->at;
        end = json->at;
    }
    end = pass_separators(end);
    if (record->event.phase)
        tt_block_keep(block, (struct tt_str){at, (size_t)(end - at)}, TT_JSON_PREPARSED_EVENT,
                      sizeof *record);
    return end;
}

void tt_json_preparse(struct tt_preparse_block *block)
{
    struct tt_json json = tt_json_from_memory(block->bytes);
    const char *at = json.start + 1; /* the first brace of a file holds all the others */
    while (at < json.end && tt_block_has_room(block) && json.status != TT_JSON_NO_MEMORY) {
        const char *brace = *at == '{' ? at : memchr(at, '{', (size_t)(json.end - at));
        if (!brace) {
            tt_v8_preparse_numbers(block, at);
            break;
        }
        at = tt_v8_preparse_node(block, brace);
        if (at == brace)
            at = preparse_event(block, &json, brace);
    }
    tt_json_release(&json);
}
