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

/* Tools compile the user's configuration into these folders of node_modules. */
static bool holds_own_code(struct tt_str folder)
{
    return tt_str_matches(folder, ".vite-temp,.cache,.tmp");
}

/* Vite's server bundles react-dom/client as .vite/deps/react-dom_client.js, and what packages share
 * as chunks. A scoped package keeps the underscore that stands for its slash. */
static struct tt_str prebundled_package(struct tt_str path)
{
    struct tt_str file = tt_str_after(path, TT_MIN(first_parts(path, 2).len + 1, path.len));
    const char *ending = tt_str_find(file, ".js");
    if (!ending || ending == file.ptr || tt_str_starts_with(file, "chunk-"))
        return tt_str_of("(bundled by Vite)");
    struct tt_str name = {file.ptr, 0};
    for (int parts = file.ptr[0] == '@' ? 2 : 1; name.ptr + name.len < ending; name.len++)
        if (name.len && name.ptr[name.len] == '_' && --parts == 0)
            break;
    return name;
}

/* Packages nest, and pnpm keeps each under .pnpm/NAME@VERSION/node_modules, so the last counts. */
static struct tt_str npm_package(struct tt_str url)
{
    static const char folder[] = "node_modules";
    struct tt_str inside = {0};
    for (const char *found; (found = tt_str_find(url, folder));) {
        url = tt_str_after(url, (size_t)(found - url.ptr) + strlen(folder));
        if (tt_str_matches(url, "/*,\\*") && !holds_own_code(first_parts(tt_str_after(url, 1), 1)))
            inside = tt_str_after(url, 1);
    }
    if (tt_str_starts_with(inside, ".vite/deps"))
        return prebundled_package(inside);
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
