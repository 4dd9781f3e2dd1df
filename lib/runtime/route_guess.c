#include "runtime/route_guess.h"

enum char_class { OTHER, DIGIT, LOWER, UPPER };

static enum char_class class_of(char c)
{
    if (c >= '0' && c <= '9')
        return DIGIT;
    return c >= 'a' && c <= 'z' ? LOWER : c >= 'A' && c <= 'Z' ? UPPER : OTHER;
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

struct shape {
    size_t of[UPPER + 1]; /* characters, by class */
    size_t hex_digits, dots;
    size_t numbers, longest_number; /* runs of digits */
    size_t words;                   /* runs of one class; "User" is one, and "getUser2" is three */
};

static struct shape shape_of(struct tt_str text)
{
    struct shape shape = {0};
    enum char_class previous = OTHER;
    for (size_t i = 0, run = 0; i < text.len; i++) {
        char c = text.ptr[i];
        enum char_class class = class_of(c);
        bool ends_capital = previous == UPPER && class == LOWER && run == 1;
        run = class == previous ? run + 1 : 1;
        shape.of[class]++;
        shape.hex_digits += class == DIGIT || ((c | ' ') >= 'a' && (c | ' ') <= 'f');
        shape.dots += c == '.';
        shape.words += class != OTHER && run == 1 && !ends_capital;
        shape.numbers += class == DIGIT && run == 1;
        if (class == DIGIT && run > shape.longest_number)
            shape.longest_number = run;
        previous = class;
    }
    return shape;
}

/* A number, or several, as in a date, a list or an address. 1.1 and 1.2.3 are versions. */
static bool is_numeric(struct tt_str text, const struct shape *shape)
{
    bool is_version = shape->dots && shape->dots < 3 && shape->dots == shape->of[OTHER];
    return shape->of[DIGIT] && shape->of[DIGIT] + shape->of[OTHER] == text.len && !is_version;
}

/* Letters and digits with nothing between them. Names change between the two less often than
 * random text does. */
static bool is_token(struct tt_str text)
{
    struct shape shape = shape_of(text);
    if (shape.hex_digits == text.len && text.len >= (shape.numbers ? 7U : 8U))
        return true;
    bool has_one_case = !shape.of[LOWER] || !shape.of[UPPER];
    return shape.longest_number >= 4 || (text.len >= 8 && shape.numbers >= 3) ||
           (has_one_case && text.len >= 12 && shape.numbers >= 2) ||
           (has_one_case && text.len >= 20 && shape.numbers);
}

static bool holds_token(struct tt_str text)
{
    for (size_t start = 0, end = 0; end <= text.len; end++) {
        if (end < text.len && class_of(text.ptr[end]) != OTHER)
            continue;
        if (is_token((struct tt_str){text.ptr + start, end - start}))
            return true;
        if (end + 2 < text.len && text.ptr[end] == '%') /* the digits of an escape are no number */
            end += 2;
        start = end + 1;
    }
    return false;
}

/* Base 62 and base 64 fall apart into much shorter words than a name in camel case does. */
static bool is_random(struct tt_str text, const struct shape *shape)
{
    size_t length = text.len - shape->of[OTHER];
    if (shape->of[UPPER] < 2 || !shape->of[LOWER] || shape->dots || tt_str_find(text, "%"))
        return false;
    return length >= 16 ? shape->words * 3 > length : length >= 10 && shape->words * 2 >= length;
}

static bool is_identifier(struct tt_str text)
{
    struct shape shape = shape_of(text);
    return is_numeric(text, &shape) || holds_token(text) || is_random(text, &shape);
}

/* Not logo@2x.png or react@18.2.0. */
static bool is_email_address(struct tt_str text)
{
    const char *at = tt_str_find(text, "@"), *escaped = tt_str_find(text, "%40");
    const char *sign = at ? at : escaped;
    if (!sign || sign == text.ptr)
        return false;
    struct tt_str domain = tt_str_after(text, (size_t)(sign - text.ptr) + (at ? 1 : 3));
    return tt_str_find(domain, ".") && class_of(domain.ptr[0]) >= LOWER;
}

/* The text before an extension such as .json or .woff2, or all of it. */
static struct tt_str stem_of(struct tt_str name)
{
    enum { MAX_EXTENSION = 5 };
    size_t start = name.len;
    while (start && class_of(name.ptr[start - 1]) != OTHER)
        start--;
    bool has_extension = start > 1 && start < name.len && name.len - start <= MAX_EXTENSION &&
                         name.ptr[start - 1] == '.' && class_of(name.ptr[start]) != DIGIT;
    return (struct tt_str){name.ptr, has_extension ? start - 1 : name.len};
}

/* Vite, Rollup and esbuild end a name with eight characters of base 64 or base 32. */
static bool is_short_hash(struct tt_str text)
{
    struct shape shape = shape_of(text);
    return !shape.dots && (shape.of[UPPER] >= 3 || (shape.of[UPPER] && shape.words >= 3));
}

/* A bundle keeps its name, so that app.HASH.js and vendor.HASH.js are two routes in every build. */
static struct tt_str find_bundle_hash(struct tt_str stem)
{
    enum { SHORT_HASH = 8 };
    for (size_t end = stem.len, start = end; end; end = start = start ? start - 1 : 0) {
        while (start && !is_one_of(stem.ptr[start - 1], ".-_"))
            start--;
        struct tt_str word = {stem.ptr + start, end - start};
        if (word.len >= 7 && is_token(word))
            return word;
    }
    if (stem.len > SHORT_HASH && is_one_of(stem.ptr[stem.len - SHORT_HASH - 1], ".-") &&
        is_short_hash(tt_str_after(stem, stem.len - SHORT_HASH)))
        return tt_str_after(stem, stem.len - SHORT_HASH);
    return (struct tt_str){0};
}

static bool is_error_page(struct tt_str name)
{
    return stem_of(name).len == 3 && tt_str_matches(name, "4*.htm*,5*.htm*");
}

/* The part of a segment that varies, which may be empty. */
static struct tt_str find_identifier(struct tt_str segment)
{
    static const struct tt_str none = {0};
    struct tt_str stem = stem_of(segment);
    if (is_email_address(segment))
        return segment;
    if (stem.len == segment.len)
        return is_identifier(segment) ? segment : none;
    bool has_uuid = tt_str_matches(stem, "*-*-*-*-*") && shape_of(stem).hex_digits >= 32;
    if (!has_uuid && tt_str_matches(segment, "*.js,*.mjs,*.css,*.wasm,*.js.map,*.css.map"))
        return find_bundle_hash(tt_str_ends_with(segment, ".map") ? stem_of(stem) : stem);
    return !is_error_page(segment) && is_identifier(stem) ? stem : none;
}

void tt_write_guessed_route(struct tt_output *out, struct tt_str path)
{
    struct tt_str rest = tt_str_starts_with(path, "/") ? path : (struct tt_str){0}, segment;
    while (rest.len && tt_str_split(&rest, '/', &segment)) {
        struct tt_str id = segment.len ? find_identifier(segment) : segment;
        if (!id.len)
            continue;
        size_t before = (size_t)(id.ptr - path.ptr);
        tt_write(out, (struct tt_str){path.ptr, before});
        tt_write_text(out, ":id");
        path = tt_str_after(path, before + id.len);
    }
    tt_write(out, path);
}
