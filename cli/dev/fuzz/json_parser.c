/* The JSON parser alone: it must give the same tokens from memory as from a stream, and take or
 * skip whole any document that jansson accepts. */
#include <ctype.h>
#include <jansson.h>

#include "dev/fuzz/targets.h"
#include "io/output.h"
#include "testing/chunks.h"
#include "json/parser.h"

static void write_text(struct tt_output *out, struct tt_str text)
{
    tt_write_format(out, "%zu:", text.len);
    tt_write(out, text);
}

/* Skips what lies deeper than `levels`. */
static void write_tokens(struct tt_output *out, struct tt_json *json, int levels)
{
    int next = tt_json_peek(json);
    if (!levels) {
        tt_json_skip(json);
    } else if ((next == '[' || next == '{') && tt_json_enter(json, (char)next)) {
        tt_write_char(out, (char)next);
        for (struct tt_str key = {0};
             next == '[' ? tt_json_next_item(json) : tt_json_next_key(json, &key);) {
            write_text(out, key);
            write_tokens(out, json, levels - 1);
        }
        tt_write_char(out, ';');
    } else if (next == '-' || (next >= '0' && next <= '9')) {
        tt_write_format(out, "%lld,", (long long)tt_json_parse_micros(json));
    } else {
        write_text(out, tt_json_parse_value(json).text);
    }
}

static bool ends_in_word(struct tt_str text)
{
    return text.len &&
           (isalnum((unsigned char)text.ptr[text.len - 1]) || tt_str_matches(text, "*-,*+,*."));
}

static void compare(struct tt_str bytes, size_t chunk, int levels, bool is_valid)
{
    struct tt_error err = {0};
    struct tt_input in;
    if (!tt_input_open_memory(&in, "input", bytes, &err) || !tt_test_read_in_chunks(&in, chunk))
        abort();
    struct tt_json parsers[] = {tt_json_from_memory(bytes), tt_json_from_input(&in)};
    struct tt_output tokens[] = {{.descriptor = TT_TO_MEMORY}, {.descriptor = TT_TO_MEMORY}};
    for (size_t i = 0; i < TT_COUNT(parsers); i++) {
        parsers[i].careful = bytes.len % 2 && !is_valid; /* it allows less nesting than jansson */
        parsers[i].lenient = !is_valid && bytes.len % 3 == 0;
        write_tokens(&tokens[i], &parsers[i], levels);
        if (is_valid &&
            (parsers[i].status != TT_JSON_OK || tt_json_peek(&parsers[i]) != TT_JSON_END))
            abort();
    }
    /* A stream that ends in a word may have lost the rest of it, and memory cannot have. */
    bool may_differ = parsers[1].status == TT_JSON_CUT && ends_in_word(bytes);
    if (!may_differ && (parsers[0].status != parsers[1].status ||
                        !tt_str_equal(tt_output_text(&tokens[0]), tt_output_text(&tokens[1]))))
        abort();
    for (size_t i = 0; i < TT_COUNT(parsers); i++) {
        tt_json_release(&parsers[i]);
        tt_output_release(&tokens[i]);
    }
    tt_input_close(&in);
}

void fuzz_json_parser(struct tt_str bytes, size_t chunk)
{
    static const int levels[] = {0, 2, 64};
    json_t *document = json_loadb(bytes.ptr, bytes.len, JSON_ALLOW_NUL, NULL);
    /* jansson takes a NUL after a number for the end of it, and drops it. */
    bool is_valid = document && !memchr(bytes.ptr, 0, bytes.len);
    for (size_t i = 0; i < TT_COUNT(levels); i++)
        compare(bytes, chunk, levels[i], is_valid);
    json_decref(document);
}
