#include "base/str.h"

#include "base/memory.h"

bool tt_str_ends_with(struct tt_str s, const char *suffix)
{
    size_t len = strlen(suffix);
    return s.len >= len && tt_str_is(tt_str_after(s, s.len - len), suffix);
}

int tt_str_compare(struct tt_str a, struct tt_str b)
{
    size_t shared = TT_MIN(a.len, b.len);
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool tt_str_split(struct tt_str *rest, char separator, struct tt_str *part)
{
    if (rest->len == 0)
        return false;
    const char *end = memchr(rest->ptr, separator, rest->len);
    *part = (struct tt_str){rest->ptr, end ? (size_t)(end - rest->ptr) : rest->len};
    *rest = tt_str_after(*rest, end ? part->len + 1 : part->len);
    return true;
}

struct tt_str tt_str_trim(struct tt_str s)
{
    while (s.len && s.ptr[0] == ' ')
        s = tt_str_after(s, 1);
    while (s.len && s.ptr[s.len - 1] == ' ')
        s.len--;
    return s;
}

static bool matches_glob(struct tt_str s, struct tt_str glob)
{
    size_t at = 0, in_glob = 0;
    size_t after_star = 0, star_end = 0; /* where to go on if the last star takes one more byte */
    while (at < s.len) {
        if (in_glob < glob.len && glob.ptr[in_glob] == '*') {
            after_star = ++in_glob;
            star_end = at;
        } else if (in_glob < glob.len && glob.ptr[in_glob] == s.ptr[at]) {
            in_glob++;
            at++;
        } else if (after_star) {
            in_glob = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    while (in_glob < glob.len && glob.ptr[in_glob] == '*')
        in_glob++;
    return in_glob == glob.len;
}

/* Each name in a trace meets a few hundred globs, and nearly all fail on their first byte. */
bool tt_str_matches(struct tt_str s, const char *globs)
{
    for (const char *glob = globs, *comma; glob && *glob; glob = comma ? comma + 1 : NULL) {
        comma = strchr(glob, ',');
        if (s.len && *glob != *s.ptr && *glob != '*' && *glob != ' ')
            continue;
        if (matches_glob(s, tt_str_trim((struct tt_str){glob, comma ? (size_t)(comma - glob)
                                                                    : strlen(glob)})))
            return true;
    }
    return false;
}

bool tt_list_matches(struct tt_str list, const char *globs)
{
    for (struct tt_str item; tt_str_split(&list, ',', &item);)
        if (tt_str_matches(tt_str_trim(item), globs))
            return true;
    return false;
}
