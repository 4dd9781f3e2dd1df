/* Writes JSON as a stream, since a dump or an export is too large to build as a tree first.
 *
 * `key` names a member of the innermost object, and must need no escaping. It is NULL for an item
 * of an array, for the outermost value, and after tt_json_end_key(). The functions are inline so
 * that a constant key costs one copy. */
#ifndef TT_JSON_WRITER_H
#define TT_JSON_WRITER_H

#include <math.h>

#include "io/output.h"

/* Set `out` and, if wanted, `is_spaced`, and zero the rest. A failure to write is left in `out`. */
struct tt_json_writer {
    struct tt_output *out;
    bool is_spaced; /* indent new lines, and put a space after a colon and between members */
    bool needs_comma, needs_newline;
    size_t depth;
};

/* A string on its own, quotes included, with U+FFFD for what is not UTF-8. */
void tt_write_json_string(struct tt_output *out, struct tt_str text);

/* The same as part of a quoted CSV field, in which every quote is doubled. */
void tt_write_json_string_in_csv(struct tt_output *out, struct tt_str text);

/* Puts the next member, item or closing bracket on a new line. */
TT_INLINE void tt_json_newline(struct tt_json_writer *json)
{
    json->needs_newline = true;
}

/* Writes all that goes before a value. The caller writes the value to the returned output. */
TT_INLINE struct tt_output *tt_json_put(struct tt_json_writer *json, const char *key)
{
    struct tt_output *out = json->out;
    bool is_spaced = json->is_spaced, needs_comma = json->needs_comma;
    json->needs_comma = true;
    if (json->needs_newline) {
        tt_write_text(out, needs_comma ? ",\n" : "\n");
        if (is_spaced)
            tt_write_spaces(out, 2 * json->depth);
        json->needs_newline = needs_comma = false;
    }
    struct tt_str name = tt_str_of(key ? key : "");
    char *start = tt_output_room(out, name.len + strlen(", \"\": ")), *at = start;
    if (!start)
        return out;
    if (needs_comma)
        *at++ = ',';
    if (key) {
        if (needs_comma && is_spaced)
            *at++ = ' ';
        *at++ = '"';
        memcpy(at, name.ptr, name.len);
        at += name.len;
        *at++ = '"';
        *at++ = ':';
        if (is_spaced)
            *at++ = ' ';
    }
    out->buffer.count += (size_t)(at - start);
    return out;
}

/* Makes the string that was just put the key of the next value. Use it for keys from a file. */
TT_INLINE void tt_json_end_key(struct tt_json_writer *json)
{
    tt_write_text(json->out, json->is_spaced ? ": " : ":");
    json->needs_comma = false;
}

/* `bracket` is '{' or '['. */
TT_INLINE void tt_json_open(struct tt_json_writer *json, const char *key, char bracket)
{
    tt_write_char(tt_json_put(json, key), bracket);
    json->needs_comma = false;
    json->depth++;
}

/* `bracket` is '}' or ']'. */
TT_INLINE void tt_json_close(struct tt_json_writer *json, char bracket)
{
    json->depth--;
    json->needs_comma = false;
    tt_write_char(tt_json_put(json, NULL), bracket);
}

TT_INLINE void tt_json_put_string(struct tt_json_writer *json, const char *key, struct tt_str text)
{
    tt_write_json_string(tt_json_put(json, key), text);
}

TT_INLINE void tt_json_put_integer(struct tt_json_writer *json, const char *key, int64_t value)
{
    tt_write_integer(tt_json_put(json, key), value);
}

TT_INLINE void tt_json_put_bool(struct tt_json_writer *json, const char *key, bool value)
{
    tt_write_text(tt_json_put(json, key), value ? "true" : "false");
}

TT_INLINE void tt_json_put_null(struct tt_json_writer *json, const char *key)
{
    tt_write_text(tt_json_put(json, key), "null");
}

/* Writes null if the value is not finite. */
TT_INLINE void tt_json_put_double(struct tt_json_writer *json, const char *key, double value)
{
    if (isfinite(value))
        tt_write_double(tt_json_put(json, key), value);
    else
        tt_json_put_null(json, key);
}

#endif
