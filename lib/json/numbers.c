#include "json/numbers.h"

enum { BLOCK = 64, WORD = 8 };

/* A bit for each comma in a block. */
TT_INLINE uint64_t find_commas(const char *block)
{
    uint64_t commas = 0;
#ifdef __SSE2__
    for (int i = 0; i < BLOCK; i += 16) {
        __m128i found =
            _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(block + i)), _mm_set1_epi8(','));
        commas |= (uint64_t)_mm_movemask_epi8(found) << i;
    }
#else
    for (int i = 0; i < BLOCK; i++)
        commas |= (uint64_t)(block[i] == ',') << i;
#endif
    return commas;
}

/* The value of 1 to 8 bytes, or -1 if one of them is no digit. */
TT_INLINE int64_t word_value(const char *at, size_t length)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word = (word ^ 0x3030303030303030) << 8 * (WORD - length); /* the digits go behind zeros */
    if (((word + 0x7676767676767676) | word) & 0x8080808080808080)
        return -1;
    word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return (int64_t)(word * (UINT64_C(10000) << 32 | 1) >> 32);
}

/* The value of up to 16 digits, after which older versions of V8 may break the line, or -1. */
TT_INLINE int64_t item_value(const char *at, size_t length)
{
    int64_t value = length - 1 < WORD ? word_value(at, length) : -1;
    if (__builtin_expect(value >= 0, 1))
        return value;
    length -= length && at[length - 1] == '\n';
    if (length - 1 < WORD)
        return word_value(at, length);
    if (length - 1 >= 2 * (size_t)WORD)
        return -1;
    int64_t high = word_value(at, length - WORD), low = word_value(at + length - WORD, WORD);
    return high < 0 || low < 0 ? -1 : high * 100000000 + low;
}

/* Takes the plain items between commas, from the comma at json->at on. Finding a block's commas
 * first lets the processor work on several numbers at once. */
static size_t parse_plain_items(struct tt_json *json, int64_t *values, size_t most)
{
    const char *item = json->at + 1, *end = json->end;
    size_t count = 0;
    for (const char *block = item; end - block >= BLOCK + WORD; block += BLOCK) {
        uint64_t commas = find_commas(block);
        if (!commas)
            break;
        for (; commas; commas &= commas - 1) {
            const char *comma = block + __builtin_ctzll(commas);
            int64_t value = item_value(item, (size_t)(comma - item));
            if (value < 0 || count == most)
                goto done;
            values[count++] = value;
            item = comma + 1;
        }
    }
done:
    json->at = item - 1;
    return count;
}

size_t tt_json_parse_naturals(struct tt_json *json, int64_t *values, size_t most)
{
    size_t count = 0;
    while (count < most && tt_json_next_item(json)) {
        struct tt_json_value item = tt_json_parse_value(json);
        if (item.type == TT_JSON_NOTHING)
            break;
        if (item.type != TT_JSON_WORD || !tt_parse_integer(item.text, &values[count]) ||
            values[count] < 0) {
            json->status = TT_JSON_BROKEN;
            json->problem = "expected a whole number that is not negative";
            break;
        }
        count++;
        if (tt_json_peek(json) == ',')
            count += parse_plain_items(json, values + count, most - count);
    }
    return count;
}
