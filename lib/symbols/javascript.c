#include "symbols/javascript.h"

#include "base/utf8.h"

enum { BEYOND_ASCII = 0x7F };

/* How far a few tokens may stretch. It bounds the work for each function, whatever the script. */
enum { REACH = 256 };

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool is_in_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || c == '#' || c == BEYOND_ASCII;
}

static struct tt_str without_end_space(struct tt_str text)
{
    while (text.len && is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

struct tt_str tt_script_comment(struct tt_str text, const char *key)
{
    enum { LINES_SEARCHED = 4 };
    for (int i = 0; i < LINES_SEARCHED && (text = without_end_space(text)).len; i++) {
        size_t end = text.len;
        while (text.len && text.ptr[text.len - 1] != '\n')
            text.len--;
        /* A value has no space in it, so only the last comment of a line can have one. */
        struct tt_str line = {text.ptr + text.len, end - text.len}, value = {0}, name;
        for (const char *found; (found = tt_str_find(line, "//# "));)
            value = line = tt_str_after(line, (size_t)(found - line.ptr) + strlen("//# "));
        /* A quote means that this is text in a string, such as a bundler's own. */
        if (tt_str_split(&value, '=', &name) && tt_str_is(name, key) &&
            !tt_str_matches(value, "*\"*,*'*,*`*,* *"))
            return value;
    }
    return tt_str_of("");
}

static bool ends_line(uint32_t character, struct tt_str rest)
{
    enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };
    return character == '\n' || (character == '\r' && !tt_str_starts_with(rest, "\n")) ||
           character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR;
}

static bool list_classes(struct tt_script *script)
{
    const char *units = script->units.items;
    struct tt_str rest = {units, script->units.count};
    for (const char *found; (found = tt_str_find(rest, "class"));) {
        rest = tt_str_after(rest, (size_t)(found - rest.ptr) + strlen("class"));
        bool is_word =
            !(found > units && is_in_word(found[-1])) && !(rest.len && is_in_word(*rest.ptr));
        if (is_word && !TT_PUSH(&script->classes, (size_t)(found - units)))
            return false;
    }
    return true;
}

bool tt_script_index(struct tt_str text, struct tt_script *script)
{
    if (tt_str_starts_with(text, "\xEF\xBB\xBF"))
        text = tt_str_after(text, 3);
    tt_chars *units = &script->units;
    bool ok = TT_RESERVE(units, text.len + 1) && TT_PUSH(&script->line_starts, 0);
    while (ok && text.len) {
        uint32_t character = tt_utf8_next(&text);
        units->items[units->count++] = (char)TT_MIN(character, BEYOND_ASCII);
        if (character > 0xFFFF)
            units->items[units->count++] = BEYOND_ASCII;
        if (ends_line(character, text))
            ok = TT_PUSH(&script->line_starts, units->count);
    }
    return ok && list_classes(script) && TT_PUSH(&script->line_starts, units->count);
}

void tt_script_release(struct tt_script *script)
{
    free(script->units.items);
    free(script->line_starts.items);
    free(script->classes.items);
    *script = (struct tt_script){0};
}

/* V8 places a function at its parameters: a parenthesis, or an arrow's only one, or its "async".
 * What a class has without writing it, it places at "class", a field, or the brace. */
bool tt_script_has_function(const struct tt_script *script, struct tt_position function)
{
    if ((size_t)function.line + 1 >= script->line_starts.count)
        return false;
    size_t at = script->line_starts.items[function.line] + function.column;
    if (at >= script->line_starts.items[function.line + 1])
        return false;
    const char *units = script->units.items;
    return units[at] == '(' || units[at] == '{' ||
           (is_in_word(units[at]) && !(at && is_in_word(units[at - 1])));
}

/* Removes a word, or else one character, from the end of `text`. */
static struct tt_str read_last_token(struct tt_str *text)
{
    *text = without_end_space(*text);
    size_t end = text->len;
    while (text->len && is_in_word(text->ptr[text->len - 1]))
        text->len--;
    if (text->len && text->len == end)
        text->len--;
    return (struct tt_str){text->ptr + text->len, end - text->len};
}

/* Removes a word, or else one character, from the start of `text`. */
static struct tt_str read_token(struct tt_str *text)
{
    while (text->len && is_space(text->ptr[0]))
        *text = tt_str_after(*text, 1);
    struct tt_str token = {text->ptr, 0};
    while (token.len < text->len && is_in_word(token.ptr[token.len]))
        token.len++;
    token.len += !token.len && text->len;
    *text = tt_str_after(*text, token.len);
    return token;
}

static struct tt_str text_before(const struct tt_script *script, size_t at, size_t most)
{
    return tt_str_after((struct tt_str){script->units.items, at}, at - TT_MIN(at, most));
}

static struct tt_str text_after(const struct tt_script *script, size_t at, size_t most)
{
    return (struct tt_str){script->units.items + at, TT_MIN(script->units.count - at, most)};
}

static size_t count_through(const tt_script_offsets *positions, size_t at)
{
    size_t low = 0;
    for (size_t high = positions->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (positions->items[middle] <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Covers "function NAME(", "NAME(", "NAME = async function* (", "NAME: (" and the like. */
static const char *name_before(const struct tt_script *script, size_t at, struct tt_str name)
{
    enum { MOST_TOKENS = 6 };
    struct tt_str before = text_before(script, at, name.len + REACH);
    for (int i = 0; i < MOST_TOKENS; i++) {
        struct tt_str token = read_last_token(&before);
        if (tt_str_equal(token, name))
            return token.ptr;
        if (!tt_str_is(token, "*") && !tt_str_matches(token, "=,:,async,function"))
            break;
    }
    return NULL;
}

/* A constructor goes by its class's name, and other members may stand between the two. */
static const char *class_name_before(const struct tt_script *script, size_t at, struct tt_str name)
{
    enum { MOST_CLASSES = 32, FURTHEST = 256 * 1024 };
    size_t count = count_through(&script->classes, at);
    for (size_t i = 1; i <= TT_MIN(count, MOST_CLASSES); i++) {
        size_t keyword = script->classes.items[count - i];
        if (at - keyword > FURTHEST)
            break;
        struct tt_str after = text_after(script, keyword + strlen("class"), name.len + REACH);
        struct tt_str next = read_token(&after);
        const char *found =
            tt_str_equal(next, name) ? next.ptr : name_before(script, keyword, name);
        if (found)
            return found;
    }
    return NULL;
}

bool tt_script_find_name(const struct tt_script *script, struct tt_position function,
                         struct tt_str name, struct tt_position *found)
{
    const size_t *line_starts = script->line_starts.items;
    size_t start = line_starts[function.line] + function.column;
    struct tt_str before = text_before(script, start, REACH);
    const char *spelled = tt_str_is(read_last_token(&before), "constructor")
                              ? class_name_before(script, start, name)
                              : name_before(script, start, name);
    if (!spelled)
        return false;
    size_t at = (size_t)(spelled - script->units.items);
    found->line = (uint32_t)count_through(&script->line_starts, at) - 1;
    found->column = (uint32_t)(at - line_starts[found->line]);
    return true;
}

bool tt_script_is_variable(const struct tt_script *script, struct tt_position name)
{
    if (!tt_script_has_function(script, name))
        return false;
    struct tt_str after =
        text_after(script, script->line_starts.items[name.line] + name.column, REACH);
    read_token(&after);
    struct tt_str next = read_token(&after);
    if (tt_str_is(next, "=")) {
        bool is_function = tt_str_matches(read_token(&after), "(,<,async,function,class");
        return !is_function &&
               !(tt_str_is(read_token(&after), "=") && tt_str_starts_with(after, ">"));
    }
    return next.len == 1 && !is_in_word(next.ptr[0]) && !tt_str_matches(next, "(,<,:,?,{");
}
