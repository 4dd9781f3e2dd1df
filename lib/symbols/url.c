#include "symbols/url.h"

#include "base/number.h"
#include "io/base64.h"

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

struct tt_str tt_url_path(struct tt_str url)
{
    size_t length = 0;
    while (length < url.len && url.ptr[length] != '?' && url.ptr[length] != '#')
        length++;
    return (struct tt_str){url.ptr, length};
}

struct tt_str tt_last_part(struct tt_str path)
{
    size_t start = path.len;
    while (start && !is_slash(path.ptr[start - 1]))
        start--;
    return tt_str_after(path, start);
}

/* The length of "scheme:" or "scheme://host", or 0. */
static size_t origin_length(struct tt_str url)
{
    size_t at = 0;
    while (at < url.len && url.ptr[at] != ':' && !is_slash(url.ptr[at]))
        at++;
    if (at == url.len || url.ptr[at] != ':')
        return 0;
    if (!tt_str_starts_with(tt_str_after(url, at), "://"))
        return at + 1;
    for (at += strlen("://"); at < url.len && !is_slash(url.ptr[at]);)
        at++;
    return at;
}

/* What has been written from `root` on is empty or ends with a slash. */
static bool go_up(struct tt_output *memory, size_t root)
{
    struct tt_str written = tt_str_after(tt_output_text(memory), root);
    if (!written.len)
        return false;
    struct tt_str folder = tt_last_part((struct tt_str){written.ptr, written.len - 1});
    if (tt_str_is(folder, ".."))
        return false;
    memory->buffer.count -= folder.len + 1;
    return true;
}

static void write_parts(struct tt_output *memory, size_t root, bool is_absolute, struct tt_str path)
{
    while (path.len && !memory->failure) {
        struct tt_str part = {path.ptr, 0};
        while (part.len < path.len && !is_slash(path.ptr[part.len]))
            part.len++;
        bool is_folder = part.len < path.len;
        path = tt_str_after(path, part.len + is_folder);
        if (!part.len || tt_str_is(part, ".") ||
            (tt_str_is(part, "..") && (go_up(memory, root) || is_absolute)))
            continue;
        tt_write(memory, part);
        tt_write_text(memory, is_folder ? "/" : "");
    }
}

void tt_write_resolved(struct tt_output *memory, struct tt_str base, struct tt_str reference)
{
    if (origin_length(reference)) {
        tt_write(memory, reference);
        return;
    }
    size_t origin = origin_length(base);
    struct tt_str folder = tt_str_after(base, origin);
    folder.len -= tt_last_part(folder).len;
    bool from_root = reference.len && is_slash(reference.ptr[0]);
    bool is_absolute = from_root || (folder.len && is_slash(folder.ptr[0]));
    tt_write(memory, (struct tt_str){base.ptr, origin});
    tt_write_text(memory, is_absolute ? "/" : "");
    size_t root = memory->buffer.count;
    if (!from_root)
        write_parts(memory, root, is_absolute, folder);
    write_parts(memory, root, is_absolute, reference);
}

/* Removes a byte or its escape from the start of `text`, which must not be empty. */
static char read_unescaped(struct tt_str *text)
{
    uint64_t byte;
    bool is_escape = text->ptr[0] == '%' && text->len > 2 &&
                     tt_parse_hex((struct tt_str){text->ptr + 1, 2}, &byte) && byte;
    char c = (char)(is_escape ? (int)byte : text->ptr[0]);
    *text = tt_str_after(*text, is_escape ? strlen("%XX") : 1);
    return c;
}

void tt_write_unescaped(struct tt_output *out, struct tt_str text)
{
    while (text.len)
        tt_write_char(out, read_unescaped(&text));
}

bool tt_same_unescaped(struct tt_str a, struct tt_str b)
{
    while (a.len && b.len)
        if (read_unescaped(&a) != read_unescaped(&b))
            return false;
    return !a.len && !b.len;
}

bool tt_write_local_path(struct tt_output *out, struct tt_str url)
{
    if (tt_str_starts_with(url, "file:///"))
        tt_write_unescaped(out, tt_str_after(tt_url_path(url), strlen("file://")));
    else if (tt_str_starts_with(url, "/") && !tt_str_starts_with(url, "//"))
        tt_write(out, url);
    else
        return false;
    return true;
}

bool tt_write_data_url(struct tt_output *out, struct tt_str url)
{
    struct tt_str header;
    if (!tt_str_split(&url, ',', &header) || !url.len)
        return false;
    if (tt_str_ends_with(header, ";base64"))
        return tt_write_base64_decoded(out, url);
    tt_write_unescaped(out, url);
    return true;
}
