#include "symbols/wasm_map.h"

/* A map of another build soon has code where the module has the size of a body, or its locals.
 * What the linker has removed may be left at the start of the section, before every body. */
bool tt_wasm_map_fits(const struct tt_source_map *map, const struct tt_wasm_module *module)
{
    bool is_in_code = false;
    for (size_t i = 0; i < map->mappings.count; i++) {
        const struct tt_mapping *mapping = &map->mappings.items[i];
        size_t offset = mapping->generated.column;
        const struct tt_wasm_function *function = tt_wasm_function_at(module, offset);
        if (!mapping->source || (!function && !is_in_code))
            continue;
        if (!function || mapping->generated.line ||
            (offset > function->offset && offset < function->code))
            return false;
        is_in_code = true;
    }
    return is_in_code || !map->mappings.count;
}

static const struct tt_mapping *starting_at(const struct tt_source_map *map, size_t offset)
{
    const struct tt_mapping *mapping =
        tt_source_map_find(map, (struct tt_position){0, (uint32_t)offset});
    return mapping && mapping->generated.column == offset && mapping->source ? mapping : NULL;
}

/* LLVM maps the start of a body to the function's opening line. Binaryen's own users, such as
 * AssemblyScript, map only instructions, and the first may be inlined from another file. */
const struct tt_mapping *tt_wasm_origin(const struct tt_source_map *map,
                                        const struct tt_wasm_function *function)
{
    const struct tt_mapping *opening = starting_at(map, function->offset);
    const struct tt_mapping *first = starting_at(map, function->code);
    if (opening || !first || function->code == function->end)
        return opening;
    const struct tt_mapping *last =
        tt_source_map_find(map, (struct tt_position){0, (uint32_t)function->end - 1});
    while (!last->source)
        last--;
    return last->source == first->source ? first : NULL;
}
