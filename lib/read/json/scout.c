/* Parsing is most of the work on JSON, and needs no state, so other threads do it ahead of the
 * reader. Any brace may be where an event or a profile's node starts. */
#include "read/v8/scout.h"
#include "read/json/document.h"
#include "read/json/events.h"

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
    const char *end = preparse_plain_event(block, at, &record->event);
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
