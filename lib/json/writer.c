#include "json/writer.h"

#include <inttypes.h>

#include "base/utf8.h"

static void write_json_character(struct tt_output *out, uint32_t character, const char *quote)
{
    char bytes[TT_UTF8_MAX_BYTES];
    if (character == '"' || character == '\\') {
        tt_write_char(out, '\\');
        tt_write_text(out, character == '"' ? quote : "\\");
    } else if (character == '\n') {
        tt_write_text(out, "\\n");
    } else if (tt_character_is_unsafe(character)) {
        tt_write_format(out, "\\u%04" PRIx32, character);
    } else {
        tt_write(out, (struct tt_str){bytes, tt_utf8_encode(character, bytes)});
    }
}

static inline void write_json_string(struct tt_output *out, struct tt_str text, const char *quote)
{
    tt_write_text(out, quote);
    while (text.len) {
        size_t plain = 0;
        while (plain < text.len && text.ptr[plain] >= ' ' && text.ptr[plain] < 0x7F &&
               text.ptr[plain] != '"' && text.ptr[plain] != '\\')
            plain++;
        tt_write(out, (struct tt_str){text.ptr, plain});
        text = tt_str_after(text, plain);
        if (text.len)
            write_json_character(out, tt_utf8_next(&text), quote);
    }
    tt_write_text(out, quote);
}

void tt_write_json_string(struct tt_output *out, struct tt_str text)
{
    write_json_string(out, text, "\"");
}

void tt_write_json_string_in_csv(struct tt_output *out, struct tt_str text)
{
    write_json_string(out, text, "\"\"");
}
