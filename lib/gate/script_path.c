#include "gate/script_path.h"

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DEPENDENCIES "node_modules"

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* The text before the first character that is in `set`. */
static struct tt_str before_any(struct tt_str text, const char *set)
{
    size_t length = 0;
    while (length < text.len && !is_one_of(text.ptr[length], set))
        length++;
    return (struct tt_str){text.ptr, length};
}

static size_t count_of(struct tt_str text, const char *set)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += is_one_of(text.ptr[i], set);
    return count;
}

/* webpack and V8 write hexadecimal, esbuild capitals and digits, and Rollup eight characters of
 * base64, which may hold a dash. Returns the length of the hash that starts `text`, or 0. */
static size_t hash_length(struct tt_str text, char preceding)
{
    enum { SHORTEST_HEX = 6, BASE64_LENGTH = 8 };
    struct tt_str stem = before_any(text, "."), word = before_any(text, ".-");
    if (preceding && stem.len == BASE64_LENGTH && count_of(tt_str_after(stem, 1), DIGITS CAPITALS))
        return stem.len;
    bool is_hex = count_of(word, DIGITS "abcdef") == word.len;
    if (is_hex && word.len >= (count_of(word, DIGITS) ? SHORTEST_HEX : BASE64_LENGTH))
        return word.len;
    bool looks_random = word.len >= BASE64_LENGTH && count_of(word, DIGITS) > 1;
    return preceding && looks_random ? word.len : 0;
}

static void write_without_hashes(struct tt_output *out, struct tt_str name)
{
    for (char preceding = 0; name.len;) {
        size_t hash = hash_length(name, preceding);
        struct tt_str word = hash ? (struct tt_str){name.ptr, hash} : before_any(name, ".-");
        tt_write(out, hash ? tt_str_of("*") : word);
        name = tt_str_after(name, word.len);
        if (name.len) {
            tt_write_char(out, preceding = name.ptr[0]);
            name = tt_str_after(name, 1);
        }
    }
}

static struct tt_str path_of(struct tt_str url)
{
    const char *scheme_end = tt_str_find(url, "://");
    if (scheme_end) {
        url = before_any(tt_str_after(url, (size_t)(scheme_end - url.ptr) + strlen("://")), "?#");
        struct tt_str host = before_any(url, "/");
        url = host.len < url.len ? tt_str_after(url, host.len) : tt_str_of("/");
    }
    struct tt_str path = url;
    for (const char *found; (found = tt_str_find(url, DEPENDENCIES)); url = tt_str_after(url, 1))
        path = url = tt_str_after(url, (size_t)(found - url.ptr));
    return path;
}

struct tt_str tt_script_name(struct tt_str path)
{
    size_t start = path.len;
    while (start && !is_one_of(path.ptr[start - 1], "/\\"))
        start--;
    return tt_str_after(path, start);
}

void tt_write_script_path(struct tt_output *out, struct tt_str url)
{
    if (tt_str_starts_with(url, "blob:") || tt_str_starts_with(url, "data:")) {
        tt_write(out, (struct tt_str){url.ptr, strlen("blob:")});
        return;
    }
    struct tt_str path = path_of(url), name = tt_script_name(path);
    for (size_t i = 0; i < path.len - name.len; i++)
        tt_write(out, path.ptr[i] == '\\' ? tt_str_of("/") : (struct tt_str){path.ptr + i, 1});
    write_without_hashes(out, name);
}

bool tt_script_is_rooted(struct tt_str path)
{
    return tt_str_starts_with(path, DEPENDENCIES) || tt_str_starts_with(path, "node:");
}

void tt_write_group_name(struct tt_output *out, struct tt_str name)
{
    const char *ids = strrchr(name.ptr, '('), *port = strrchr(name.ptr, ':');
    const char *ids_end = ids ? ids + 1 + strspn(ids + 1, DIGITS "/-") : NULL;
    if (ids && ids > name.ptr && ids_end > ids + 1 && *ids_end == ')') {
        tt_write(out, tt_str_trim((struct tt_str){name.ptr, (size_t)(ids - name.ptr)}));
        tt_write_text(out, ids_end + 1);
    } else if (port && tt_str_find(name, "://") && !port[1 + strspn(port + 1, DIGITS)]) {
        tt_write(out, (struct tt_str){name.ptr, (size_t)(port - name.ptr)});
    } else {
        tt_write(out, name);
    }
}
