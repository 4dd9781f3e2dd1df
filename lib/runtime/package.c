#include "runtime/classify.h"

/* `path` up to its `count`th slash. */
static struct tt_str first_parts(struct tt_str path, int count)
{
    size_t length = 0;
    for (; length < path.len; length++)
        if ((path.ptr[length] == '/' || path.ptr[length] == '\\') && --count == 0)
            break;
    return (struct tt_str){path.ptr, length};
}

/* Packages nest, and pnpm keeps each under .pnpm/NAME@VERSION/node_modules, so the last counts. */
static struct tt_str npm_package(struct tt_str url)
{
    static const char folder[] = "node_modules";
    struct tt_str inside = {0};
    for (const char *found; (found = tt_str_find(url, folder));) {
        url = tt_str_after(url, (size_t)(found - url.ptr) + strlen(folder));
        if (tt_str_matches(url, "/*,\\*"))
            inside = tt_str_after(url, 1);
    }
    return first_parts(inside, tt_str_starts_with(inside, "@") ? 2 : 1);
}

struct tt_package tt_package_of(struct tt_str url)
{
    struct tt_str npm = npm_package(url);
    if (npm.len)
        return (struct tt_package){npm, TT_KIND_DEPENDENCY};
    if (tt_str_matches(url, "node:*,node-internal:*,cloudflare:*,cloudflare-internal:*,workerd:*,"
                            "internal/*,native *,extensions::*"))
        return (struct tt_package){first_parts(url, 1), TT_KIND_RUNTIME};
    if (!tt_str_matches(url, "*://*") || tt_str_starts_with(url, "file:"))
        return (struct tt_package){tt_str_of("(local)"), TT_KIND_CODE};

    struct tt_package package = {first_parts(url, 3), TT_KIND_CODE};
    if (tt_str_matches(url, "chrome://*,devtools://*"))
        package.kind = TT_KIND_RUNTIME;
    else if (tt_str_matches(package.name, "*-extension://*,*://cdn.*,*://cdnjs.*"))
        package.kind = TT_KIND_DEPENDENCY;
    return package;
}
