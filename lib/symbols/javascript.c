#include "symbols/javascript.h"

#include "base/utf8.h"

enum { BEYOND_ASCII = 0x7F };

/* How far a few tokens may stretch, and an expression. They bound the work for each function,
 * whatever the script. */
enum { REACH = 256, EXPRESSION_REACH = 4096 };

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

/* What follows the last opening of a comment with # or @ in `line`, up to the comment's end. */
static struct tt_str last_directive(struct tt_str line)
{
    for (size_t at = line.len; at >= strlen("//#"); at--) {
        const char *opening = line.ptr + at - strlen("//#");
        if (opening[0] != '/' || (opening[2] != '#' && opening[2] != '@'))
            continue;
        struct tt_str content = tt_str_after(line, at);
        if (opening[1] == '*' && tt_str_ends_with(content, "*/"))
            content.len -= strlen("*/");
        else if (opening[1] != '/')
            continue;
        /* A URL can have such an opening in it, as in "webpack:///@scope/a.map". */
        if (opening == line.ptr || (opening[-1] != '/' && opening[-1] != ':'))
            return tt_str_trim(content);
    }
    return tt_str_of("");
}

struct tt_str tt_script_comment(struct tt_str text, const char *key)
{
    enum { LINES_SEARCHED = 4 };
    for (int i = 0; i < LINES_SEARCHED && (text = without_end_space(text)).len; i++) {
        size_t end = text.len;
        while (text.len && text.ptr[text.len - 1] != '\n')
            text.len--;
        /* A value has no space in it, so only the last comment of a line can have one. */
        struct tt_str line = {text.ptr + text.len, end - text.len};
        struct tt_str value = last_directive(line), name;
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

static size_t offset_of(const struct tt_script *script, struct tt_position position)
{
    return script->line_starts.items[position.line] + position.column;
}

static bool has_position(const struct tt_script *script, struct tt_position position)
{
    return (size_t)position.line + 1 < script->line_starts.count &&
           offset_of(script, position) < script->line_starts.items[position.line + 1];
}

/* V8 places a function at its parameters: a parenthesis, or an arrow's only one, or its "async".
 * What a class has without writing it, it places at "class", a field, or the brace. */
bool tt_script_has_function(const struct tt_script *script, struct tt_position function)
{
    if (!has_position(script, function))
        return false;
    size_t at = offset_of(script, function);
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

static struct tt_position position_of(const struct tt_script *script, const char *unit)
{
    size_t at = (size_t)(unit - script->units.items);
    uint32_t line = (uint32_t)count_through(&script->line_starts, at) - 1;
    return (struct tt_position){line, (uint32_t)(at - script->line_starts.items[line])};
}

bool tt_script_find_name(const struct tt_script *script, struct tt_position function,
                         struct tt_str name, struct tt_position *found)
{
    size_t start = offset_of(script, function);
    struct tt_str before = text_before(script, start, REACH);
    const char *spelled = tt_str_is(read_last_token(&before), "constructor")
                              ? class_name_before(script, start, name)
                              : name_before(script, start, name);
    if (spelled)
        *found = position_of(script, spelled);
    return spelled != NULL;
}

static bool is_one_of(struct tt_str token, const char *characters)
{
    return token.len == 1 && token.ptr[0] && strchr(characters, token.ptr[0]);
}

/* Whether the token that ends `before` gives a value to the word in front of it. */
static bool assigns(struct tt_str token, struct tt_str before)
{
    struct tt_str word = read_last_token(&before);
    if (!word.len || !is_in_word(word.ptr[0]))
        return false;
    if (tt_str_is(token, "="))
        return token.ptr[1] != '=' && token.ptr[1] != '>';
    return tt_str_is(token, ":") && is_one_of(read_last_token(&before), "{,");
}

/* Whether a statement ends after `token` with no semicolon, given the one that follows it. */
static bool ends_statement(struct tt_str token, struct tt_str next)
{
    return token.len && (is_in_word(*token.ptr) || is_one_of(token, ")]}'\"`")) &&
           is_in_word(*next.ptr) && memchr(token.ptr, '\n', (size_t)(next.ptr - token.ptr));
}

struct tt_str tt_script_find_target(const struct tt_script *script, struct tt_position function,
                                    struct tt_position *found)
{
    struct tt_str before = text_before(script, offset_of(script, function), EXPRESSION_REACH);
    struct tt_str next = text_after(script, offset_of(script, function), 1);
    for (int depth = 0; before.len;) {
        struct tt_str token = read_last_token(&before);
        if (!depth && assigns(token, before)) {
            struct tt_str word = read_last_token(&before);
            *found = position_of(script, word.ptr);
            return word;
        }
        if (!depth && (is_one_of(token, ";{") || ends_statement(token, next)))
            break;
        next = token;
        depth += is_one_of(token, ")]}") - (depth && is_one_of(token, "([{"));
    }
    return tt_str_of("");
}

bool tt_script_declares(const struct tt_script *script, struct tt_position start,
                        struct tt_str name)
{
    if (!has_position(script, start) || is_space(script->units.items[offset_of(script, start)]))
        return false;
    struct tt_str after = text_after(script, offset_of(script, start), name.len + REACH), token;
    do
        token = read_token(&after);
    while (!tt_str_equal(token, name) &&
           (tt_str_is(token, "*") ||
            tt_str_matches(token, "static,async,public,protected,private,override")));
    bool are_private = tt_str_starts_with(name, "#") && tt_str_starts_with(token, "#");
    return (are_private || tt_str_equal(token, name)) && is_one_of(read_token(&after), "(<");
}

static bool starts_with_arrow(struct tt_str text)
{
    return tt_str_is(read_token(&text), "=") && tt_str_starts_with(text, ">");
}

/* `text` follows an opening parenthesis. TypeScript may give a type before the arrow. */
static bool holds_arrow_parameters(struct tt_str text)
{
    for (int depth = 1; depth && text.len;) {
        struct tt_str token = read_token(&text);
        depth += tt_str_is(token, "(") - tt_str_is(token, ")");
    }
    return starts_with_arrow(text) || tt_str_is(read_token(&text), ":");
}

bool tt_script_starts_function(const struct tt_script *script, struct tt_position position)
{
    if (!tt_script_has_function(script, position))
        return false;
    struct tt_str before = text_before(script, offset_of(script, position), REACH);
    struct tt_str after = text_after(script, offset_of(script, position), REACH);
    struct tt_str previous = read_last_token(&before), token = read_token(&after);
    if (tt_str_matches(token, "async,function,class") || starts_with_arrow(after))
        return true;
    if (!tt_str_is(token, "("))
        return tt_str_is(previous, "(") && holds_arrow_parameters(after);
    if (tt_str_is(previous, "*"))
        previous = read_last_token(&before);
    return tt_str_is(previous, "function") || holds_arrow_parameters(after);
}

bool tt_script_has_parameters(const struct tt_script *script, struct tt_position function)
{
    if (!tt_script_has_function(script, function))
        return false;
    struct tt_str after = text_after(script, offset_of(script, function), REACH);
    return tt_str_matches(read_token(&after), "(,async,class") || starts_with_arrow(after);
}

/* Removes the last token of `text` if it is `token`. */
static bool drop_last(struct tt_str *text, const char *token)
{
    struct tt_str rest = *text;
    bool is_there = tt_str_is(read_last_token(&rest), token);
    *text = is_there ? rest : *text;
    return is_there;
}

/* With keepNames, which tsx and wrangler set, esbuild passes a function to a helper that returns
 * it. V8 then infers no name. */
static bool drop_name_keeper(struct tt_str *before)
{
    static const char annotation[] = "/* @__PURE__ */";
    struct tt_str rest = *before;
    if (!drop_last(&rest, "(") || !tt_str_matches(read_last_token(&rest), "__name*"))
        return false;
    *before = without_end_space(rest);
    before->len -= tt_str_ends_with(*before, annotation) ? strlen(annotation) : 0;
    return true;
}

/* The variable or key that `before` ends by giving a value to. A simple type may follow it. */
static struct tt_str assigned_word(struct tt_str before)
{
    struct tt_str sign = read_last_token(&before);
    if (!assigns(sign, before))
        return tt_str_of("");
    struct tt_str word = read_last_token(&before);
    while (drop_last(&before, "."))
        read_last_token(&before);
    if (!drop_last(&before, ":"))
        return is_one_of(read_last_token(&before), "|&>") ? tt_str_of("") : word;
    word = read_last_token(&before);
    bool is_declared = tt_str_matches(read_last_token(&before),
                                      "const,let,var,static,readonly,public,protected,private");
    return is_declared ? word : tt_str_of("");
}

/* A map may place a function at its keyword, its parenthesis or its first parameter. */
static struct tt_str word_for_function(struct tt_str before, struct tt_str after)
{
    struct tt_str rest = after, token = read_token(&rest);
    token = tt_str_is(token, "async") ? read_token(&rest) : token;
    bool has_keyword = tt_str_is(token, "function");
    if (has_keyword) {
        token = read_token(&rest);
        token = tt_str_is(token, "*") ? read_token(&rest) : token;
        if (!tt_str_is(token, "("))
            return token;
    } else if (!tt_str_is(token, "(") && !starts_with_arrow(rest) &&
               !(drop_last(&before, "(") && holds_arrow_parameters(after))) {
        return tt_str_of("");
    }
    drop_last(&before, "*");
    has_keyword |= drop_last(&before, "function");
    drop_last(&before, "async");
    /* V8 names "NAME = function () {}" itself, unless that is called on the spot. */
    return drop_name_keeper(&before) || !has_keyword ? assigned_word(before) : tt_str_of("");
}

struct tt_str tt_script_plain_name(const struct tt_script *script, struct tt_position function,
                                   struct tt_position *found)
{
    if (!tt_script_has_function(script, function))
        return tt_str_of("");
    size_t at = offset_of(script, function);
    struct tt_str word =
        word_for_function(text_before(script, at, REACH), text_after(script, at, REACH));
    if (!word.len || !is_in_word(*word.ptr) || memchr(word.ptr, BEYOND_ASCII, word.len))
        return tt_str_of("");
    *found = position_of(script, word.ptr);
    return word;
}

bool tt_script_is_variable(const struct tt_script *script, struct tt_position name,
                           bool of_expression)
{
    if (!tt_script_has_function(script, name))
        return false;
    struct tt_str before = text_before(script, offset_of(script, name), REACH);
    struct tt_str after = text_after(script, offset_of(script, name), REACH);
    read_token(&after);
    struct tt_str previous = read_last_token(&before), next = read_token(&after);
    if (tt_str_is(next, "="))
        return !tt_str_matches(read_token(&after), "(,<,async,function,class") &&
               !starts_with_arrow(after);
    if (tt_str_is(next, ":")) /* a key or a type, unless it is in "a ? NAME : b" */
        return is_one_of(previous, "?.|&");
    if (tt_str_is(next, "?")) /* an optional member, unless it is in "NAME ? a : b" */
        return of_expression && !tt_str_is(read_token(&after), ":");
    if (is_one_of(next, "(<")) /* a declaration, or a call that is given the function */
        return of_expression && !tt_str_is(previous, "function");
    return next.len == 1 && !is_in_word(next.ptr[0]) && !tt_str_is(next, "{");
}
