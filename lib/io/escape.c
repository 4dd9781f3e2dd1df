#include "io/escape.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"

struct escaped {
    char text[16];
};

/* How a character is shown. The result may be stored in `buffer`. */
static struct tt_str escape_character(uint32_t character, struct escaped *buffer)
{
    if (!tt_character_is_unsafe(character))
        return (struct tt_str){buffer->text, tt_utf8_encode(character, buffer->text)};
    if (character == '\n' || character == '\t' || character == '\r')
        return tt_str_of(character == '\n' ? "\\n" : character == '\t' ? "\\t" : "\\r");
    snprintf(buffer->text, sizeof buffer->text,
             character <= 0xFF ? "\\x%02" PRIx32 : "\\u%04" PRIx32, character);
    return tt_str_of(buffer->text);
}

static size_t width_of(uint32_t character)
{
    struct escaped buffer;
    return tt_character_is_unsafe(character) ? escape_character(character, &buffer).len
                                             : tt_character_width(character);
}

/* Folded stacks repeat names by the hundred megabytes, and a byte at a time takes a sixth longer.
 * The top bit of a byte is set by adding 1 to DEL, or by subtracting a space from a control. */
size_t tt_printable_words(struct tt_str text)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    size_t length = 0;
    for (uint64_t word; text.len - length >= sizeof word; length += sizeof word) {
        memcpy(&word, text.ptr + length, sizeof word);
        if ((word | (word + ones) | (word - ones * ' ')) & ones * 0x80)
            break;
    }
    return length;
}

/* Removes and returns the printable ASCII at the start of `text`, which is nearly always all. */
static struct tt_str split_ascii(struct tt_str *text)
{
    struct tt_str ascii = {text->ptr, tt_printable_words(*text)};
    while (ascii.len < text->len && text->ptr[ascii.len] >= ' ' && text->ptr[ascii.len] < 0x7F)
        ascii.len++;
    *text = tt_str_after(*text, ascii.len);
    return ascii;
}

typedef void write_fn(struct tt_output *out, struct tt_str safe);

static inline void write_safely(struct tt_output *out, struct tt_str text, write_fn *write)
{
    struct escaped buffer;
    for (write(out, split_ascii(&text)); text.len; write(out, split_ascii(&text)))
        write(out, escape_character(tt_utf8_next(&text), &buffer));
}

void tt_write_plain(struct tt_output *out, struct tt_str text)
{
    write_safely(out, text, tt_write);
}

void tt_write_log_text(struct tt_output *out, struct tt_str text)
{
    for (const char *command; (command = tt_str_find(text, "##["));) {
        size_t before_bracket = (size_t)(command - text.ptr) + strlen("##");
        tt_write_plain(out, (struct tt_str){text.ptr, before_bracket});
        tt_write_char(out, '\\');
        text = tt_str_after(text, before_bracket);
    }
    tt_write_plain(out, text);
}

/* Those of Unicode that are not escaped. The runner skips them all. */
static bool is_space(uint32_t character)
{
    return character == ' ' || character == 0xA0 || character == 0x1680 ||
           (character >= 0x2000 && character <= 0x200A) || character == 0x202F ||
           character == 0x205F || character == 0x3000;
}

bool tt_starts_log_command(struct tt_str text)
{
    while (!tt_str_starts_with(text, "::"))
        if (!text.len || !is_space(tt_utf8_next(&text)))
            return false;
    return true;
}

size_t tt_plain_width(struct tt_str text)
{
    size_t width = split_ascii(&text).len;
    while (text.len)
        width += width_of(tt_utf8_next(&text));
    return width;
}

size_t tt_log_text_width(struct tt_str text)
{
    size_t width = tt_plain_width(text);
    for (const char *command; (command = tt_str_find(text, "##[")); width++)
        text = tt_str_after(text, (size_t)(command - text.ptr) + strlen("##["));
    return width;
}

struct tt_str tt_plain_head(struct tt_str text, size_t width)
{
    struct tt_str head = {text.ptr, 0};
    for (size_t used = 0; text.len && (used += width_of(tt_utf8_next(&text))) <= width;)
        head.len = (size_t)(text.ptr - head.ptr);
    return head;
}

struct tt_str tt_plain_tail(struct tt_str text, size_t width)
{
    for (size_t left = tt_plain_width(text); left > width;)
        left -= width_of(tt_utf8_next(&text));
    return text;
}

static const char *const entities[UINT8_MAX + 1] = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};

static void write_entities(struct tt_output *out, struct tt_str safe)
{
    size_t clean = 0;
    while (clean < safe.len && !entities[(uint8_t)safe.ptr[clean]])
        clean++;
    tt_write(out, (struct tt_str){safe.ptr, clean});
    for (size_t i = clean; i < safe.len; i++) {
        const char *entity = entities[(uint8_t)safe.ptr[i]];
        tt_write(out, entity ? tt_str_of(entity) : (struct tt_str){safe.ptr + i, 1});
    }
}

void tt_write_xml(struct tt_output *out, struct tt_str text)
{
    write_safely(out, text, write_entities);
}

static void write_backslashed(struct tt_output *out, struct tt_str safe)
{
    for (size_t i = 0; i < safe.len; i++) {
        char c = safe.ptr[i];
        if (strchr("\\`*_[]|~$#!", c))
            tt_write_char(out, '\\');
        const char *entity = entities[(uint8_t)c];
        if (entity && strchr("&<>", c))
            tt_write_text(out, entity);
        else if (c == '@') /* which would notify a user from a pull request */
            tt_write_text(out, "@&#8203;");
        else
            tt_write_char(out, c);
    }
}

void tt_write_markdown(struct tt_output *out, struct tt_str text)
{
    write_safely(out, text, write_backslashed);
}

static void write_doubling_quotes(struct tt_output *out, struct tt_str safe)
{
    for (const char *quote; safe.len && (quote = memchr(safe.ptr, '"', safe.len));) {
        size_t through = (size_t)(quote - safe.ptr) + 1;
        tt_write(out, (struct tt_str){safe.ptr, through});
        tt_write_char(out, '"');
        safe = tt_str_after(safe, through);
    }
    tt_write(out, safe);
}

void tt_write_csv(struct tt_output *out, struct tt_str text)
{
    if (!text.len)
        return;
    struct tt_str visible = tt_str_trim(text);
    bool quoted = memchr(text.ptr, ',', text.len) || memchr(text.ptr, '"', text.len) ||
                  memchr(text.ptr, ';', text.len) || tt_starts_log_command(visible);
    if (quoted)
        tt_write_char(out, '"');
    if (visible.len && visible.ptr[0] && strchr("=+-@", visible.ptr[0]))
        tt_write_char(out, '\'');
    write_safely(out, text, write_doubling_quotes);
    if (quoted)
        tt_write_char(out, '"');
}

void tt_write_shell_word(struct tt_output *out, struct tt_str text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@+,";
    bool is_plain = text.len > 0;
    for (size_t i = 0; i < text.len; i++)
        is_plain = is_plain && memchr(plain, text.ptr[i], sizeof plain - 1);
    tt_write_text(out, is_plain ? "" : "'");
    while (text.len) { /* a path need not be UTF-8, but a cell must */
        char bytes[TT_UTF8_MAX_BYTES];
        uint32_t character = tt_utf8_next(&text);
        tt_write(out, character == '\'' ? tt_str_of("'\\''")
                                        : (struct tt_str){bytes, tt_utf8_encode(character, bytes)});
    }
    tt_write_text(out, is_plain ? "" : "'");
}
