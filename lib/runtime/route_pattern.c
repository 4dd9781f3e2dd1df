#include "runtime/route_pattern.h"

static bool is_name_char(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

/* The first ":name" in a segment, or empty text. The colon in things:list is an ordinary one. */
static struct tt_str find_parameter(struct tt_str segment)
{
    for (size_t start = 0; start < segment.len; start++) {
        bool follows_word =
            start && is_name_char(segment.ptr[start - 1]) && segment.ptr[start - 1] != '_';
        if (segment.ptr[start] != ':' || follows_word)
            continue;
        size_t end = start + 1;
        while (end < segment.len && is_name_char(segment.ptr[end]))
            end++;
        return (struct tt_str){segment.ptr + start, end - start};
    }
    return (struct tt_str){0};
}

static struct tt_str text_after(struct tt_str whole, struct tt_str part)
{
    return tt_str_after(whole, (size_t)(part.ptr - whole.ptr) + part.len);
}

static const char *find_char_problem(struct tt_str pattern, size_t at)
{
    char c = pattern.ptr[at];
    if (c == '?' || c == '#')
        return "a pattern matches only the path, without the query or the fragment";
    if (c == '*' && (at + 1 < pattern.len || pattern.ptr[at - 1] != '/'))
        return "* must be the whole last segment; use :name for any one segment";
    if (c && strchr("{}[]()<>\\^| ", c))
        return "a pattern is a path with :name for each segment that varies, as in /posts/:slug";
    return NULL;
}

struct tt_mistake tt_route_pattern_check(struct tt_str pattern)
{
    if (!tt_str_starts_with(pattern, "/"))
        return (struct tt_mistake){"a pattern starts with a slash, as in /posts/:slug", 0};
    for (size_t at = 1; at < pattern.len; at++)
        if (find_char_problem(pattern, at))
            return (struct tt_mistake){find_char_problem(pattern, at), at};
    for (struct tt_str rest = pattern, segment; tt_str_split(&rest, '/', &segment);) {
        struct tt_str first = find_parameter(segment);
        struct tt_str second = first.len ? find_parameter(text_after(segment, first)) : first;
        if (first.len == 1)
            return (struct tt_mistake){"expected a name after the colon, as in /posts/:slug",
                                       (size_t)(first.ptr - pattern.ptr) + 1};
        if (second.len)
            return (struct tt_mistake){"a segment can have only one :name",
                                       (size_t)(second.ptr - pattern.ptr)};
    }
    return (struct tt_mistake){0};
}

static bool segment_matches(struct tt_str pattern, struct tt_str segment)
{
    struct tt_str parameter = find_parameter(pattern);
    if (!parameter.len)
        return tt_str_equal(pattern, segment);
    size_t before = (size_t)(parameter.ptr - pattern.ptr);
    struct tt_str after = text_after(pattern, parameter);
    return segment.len > before + after.len && memcmp(segment.ptr, pattern.ptr, before) == 0 &&
           tt_str_equal(tt_str_after(segment, segment.len - after.len), after);
}

/* Removes a slash and the segment after it from `rest`, unless that is empty. */
static struct tt_str read_segment(struct tt_str *rest)
{
    if (!rest->len)
        return *rest;
    const char *slash = memchr(rest->ptr + 1, '/', rest->len - 1);
    struct tt_str segment = {rest->ptr + 1,
                             slash ? (size_t)(slash - rest->ptr) - 1 : rest->len - 1};
    *rest = tt_str_after(*rest, segment.len + 1);
    return segment;
}

bool tt_route_pattern_matches(struct tt_str pattern, struct tt_str path)
{
    if (!tt_str_starts_with(path, "/"))
        return false;
    while (pattern.len > 1 || path.len > 1) {
        if (tt_str_is(pattern, "/*"))
            return true;
        struct tt_str wanted = read_segment(&pattern);
        if (!segment_matches(wanted, read_segment(&path)))
            return false;
    }
    return true;
}
