#include "read/v8/preparse_profile.h"

#include "json/compact.h"

/* In one record. */
enum { MOST_NUMBERS = (TT_LARGEST_PREPARSED - sizeof(struct tt_v8_plain_node)) / sizeof(uint32_t) };

TT_INLINE bool parse_number(const char **at, uint32_t *number)
{
    int64_t value;
    bool found = tt_compact_digits(at, &value);
    *number = (uint32_t)value;
    return found && value < UINT32_MAX;
}

/* The reader checks the text. One with a brace inside it fails at what follows. */
TT_INLINE bool parse_call_frame(struct tt_preparse_block *block, const char **at, uint32_t *entry)
{
    const char *start = *at, *end = block->bytes.ptr + block->bytes.len;
    const char *brace = memchr(start, '}', (size_t)(end - start));
    *at = brace ? brace + 1 : end;
    return *start == '{' && brace &&
           tt_block_intern(block, (struct tt_str){start, (size_t)(*at - start)}, entry);
}

TT_INLINE bool parse_children(const char **at, struct tt_v8_plain_node *node)
{
    do
        if (node->child_count == MOST_NUMBERS ||
            !parse_number(at, &node->child_ids[node->child_count++]))
            return false;
    while (tt_compact_match(at, ","));
    return tt_compact_match(at, "]");
}

TT_INLINE bool pass_position_ticks(const char **at)
{
    uint32_t number;
    do
        if (!tt_compact_match(at, "{\"line\":") || !parse_number(at, &number) ||
            !tt_compact_match(at, ",\"ticks\":") || !parse_number(at, &number) ||
            !tt_compact_match(at, "}"))
            return false;
    while (tt_compact_match(at, ","));
    return tt_compact_match(at, "]");
}

const char *tt_v8_preparse_node(struct tt_preparse_block *block, const char *at)
{
    struct tt_v8_plain_node *node = (void *)block->record;
    const char *start = at;
    if (!tt_compact_match(&at, "{\"id\":") || !parse_number(&at, &node->id) ||
        !tt_compact_match(&at, ",\"callFrame\":"))
        return start;
    node->hit_count = node->child_count = 0;
    if (parse_call_frame(block, &at, &node->call_frame) &&
        (!tt_compact_match(&at, ",\"hitCount\":") || parse_number(&at, &node->hit_count)) &&
        (!tt_compact_match(&at, ",\"children\":[") || parse_children(&at, node)) &&
        (!tt_compact_match(&at, ",\"positionTicks\":[") || pass_position_ticks(&at)) &&
        tt_compact_match(&at, "},"))
        tt_block_keep(block, (struct tt_str){start, (size_t)(at - start)}, TT_V8_PREPARSED_NODE,
                      sizeof *node + node->child_count * sizeof *node->child_ids);
    return at;
}

void tt_v8_preparse_numbers(struct tt_preparse_block *block, const char *at)
{
    const char *end = block->bytes.ptr + block->bytes.len;
    while (tt_block_has_room(block) && (at = memchr(at, ',', (size_t)(end - at)))) {
        struct tt_v8_numbers *numbers = (void *)block->record;
        const char *start = ++at, *next = at;
        uint32_t count = 0;
        for (; count < MOST_NUMBERS && parse_number(&next, &numbers->values[count]) && *next == ',';
             count++)
            at = ++next;
        if (!count)
            continue;
        numbers->count = count;
        tt_block_keep(block, (struct tt_str){start, (size_t)(at - start)}, TT_V8_PREPARSED_NUMBERS,
                      sizeof *numbers + count * sizeof *numbers->values);
        at--;
    }
}
