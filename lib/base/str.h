/* Borrowed text: a pointer and a length, with no NUL at the end. */
#ifndef TT_BASE_STR_H
#define TT_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct tt_str {
    const char *ptr;
    size_t len;
};

/* The two arguments that "%.*s" takes. */
#define TT_STR_ARGS(s) (int)(s).len, ((s).ptr ? (s).ptr : "")

/* The ending of a regular noun. It is a macro, since counts come signed and unsigned. */
#define TT_PLURAL(count) ((count) == 1 ? "" : "s")

static inline struct tt_str tt_str_of(const char *text)
{
    return (struct tt_str){text, strlen(text)};
}

static inline bool tt_str_equal(struct tt_str a, struct tt_str b)
{
    return a.len == b.len && (b.len == 0 || memcmp(a.ptr, b.ptr, b.len) == 0);
}

static inline bool tt_str_is(struct tt_str s, const char *text)
{
    return tt_str_equal(s, tt_str_of(text));
}

static inline bool tt_str_starts_with(struct tt_str s, const char *prefix)
{
    size_t len = strlen(prefix);
    return s.len >= len && (len == 0 || memcmp(s.ptr, prefix, len) == 0);
}

/* `s` without its first `count` bytes, which it must have. */
static inline struct tt_str tt_str_after(struct tt_str s, size_t count)
{
    return count ? (struct tt_str){s.ptr + count, s.len - count} : s;
}

bool tt_str_ends_with(struct tt_str s, const char *suffix);

/* Orders by bytes, as strcmp() does. */
int tt_str_compare(struct tt_str a, struct tt_str b);

/* Where `needle` first stands in `s`, or NULL. */
static inline const char *tt_str_find(struct tt_str s, const char *needle)
{
    size_t len = strlen(needle);
    while (s.len >= len) {
        const char *at = memchr(s.ptr, needle[0], s.len - len + 1);
        if (!at || memcmp(at, needle, len) == 0)
            return at;
        s = tt_str_after(s, (size_t)(at - s.ptr) + 1);
    }
    return NULL;
}

/* Removes the text before the next `separator` from `rest`. False once nothing is left. */
bool tt_str_split(struct tt_str *rest, char separator, struct tt_str *part);

struct tt_str tt_str_trim(struct tt_str s);

/* Whether all of `s` matches one of `globs`, which are separated by commas and in which `*` stands
 * for any text. */
bool tt_str_matches(struct tt_str s, const char *globs);

/* Whether any item of a list with commas does. */
bool tt_list_matches(struct tt_str list, const char *globs);

#endif
