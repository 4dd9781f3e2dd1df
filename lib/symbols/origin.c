/* V8 places a function at its parameters, where a map would give the first parameter's name. The
 * function's own is at the mapping that spells its minified name. */
#include "symbols/origin.h"

static const struct tt_mapping *starting_at(const struct tt_source_map *map, struct tt_position at)
{
    const struct tt_mapping *mapping = tt_source_map_find(map, at);
    return mapping && mapping->generated.column == at.column ? mapping : NULL;
}

static void name_from_text(const struct tt_source_map *map, const struct tt_script *script,
                           struct tt_position function, struct tt_str name,
                           struct tt_origin *origin)
{
    struct tt_position spelled;
    if (!tt_script_has_function(script, function)) {
        origin->fit = TT_DOES_NOT_FIT;
    } else if (name.len && tt_script_find_name(script, function, name, &spelled)) {
        const struct tt_mapping *mapping = starting_at(map, spelled);
        origin->name = mapping && mapping->name ? mapping : NULL;
        origin->fit = mapping ? TT_FITS : TT_DOES_NOT_FIT;
    }
}

/* The mapping that covers `length` columns and ends `gap` before `function`, or NULL. */
static const struct tt_mapping *word_before(const struct tt_source_map *map,
                                            struct tt_position function, size_t length, size_t gap)
{
    if (length + gap > function.column)
        return NULL;
    struct tt_position last = {function.line, function.column - (uint32_t)gap - 1};
    const struct tt_mapping *mapping = tt_source_map_find(map, last);
    return mapping && mapping->generated.column + length == last.column + 1 ? mapping : NULL;
}

/* Without the text, a name is known by its length, and by what can stand between it and the
 * parameters. */
static void name_from_distance(const struct tt_source_map *map, struct tt_position function,
                               struct tt_str name, struct tt_origin *origin)
{
    enum { SHORTEST_PLAIN_NAME = 3 };
    static const char *const gaps[] = {
        "", "=", " = ", "=function", " = function", " = function ", "=async function"};
    origin->fit =
        word_before(map, function, strlen("constructor"), 0) ? TT_FIT_UNKNOWN : TT_DOES_NOT_FIT;
    for (size_t i = 0; i < TT_COUNT(gaps) && !origin->name; i++) {
        const struct tt_mapping *mapping = word_before(map, function, name.len, strlen(gaps[i]));
        /* Any punctuation may start a mapping, so a short word must be one that was renamed. */
        if (!mapping || (!mapping->name && name.len < SHORTEST_PLAIN_NAME))
            continue;
        /* A longer gap has a keyword in it, and a name before that would be another's. */
        if (origin->fit == TT_FITS && strlen(gaps[i]) > strlen(" = "))
            break;
        origin->name = mapping->name ? mapping : NULL;
        origin->fit = TT_FITS;
    }
}

/* V8 infers names such as "a.onmessage" and "get size", which end with the one that is spelled. */
static struct tt_str last_word(struct tt_str name)
{
    size_t start = name.len;
    while (start && name.ptr[start - 1] != '.' && name.ptr[start - 1] != ' ')
        start--;
    return tt_str_starts_with(name, "<") ? tt_str_of("") : tt_str_after(name, start);
}

struct tt_origin tt_origin_of(const struct tt_source_map *map, const struct tt_script *script,
                              struct tt_position function, struct tt_str name)
{
    size_t on_line;
    const struct tt_mapping *first = tt_source_map_line(map, function.line, &on_line);
    struct tt_origin origin = {tt_source_map_find(map, function)};
    bool is_word = !tt_str_matches(name, "* *,*/*"); /* and no accessor, or quoted key */
    name = last_word(name);
    if (script)
        name_from_text(map, script, function, name, &origin);
    else if (name.len)
        name_from_distance(map, function, name, &origin);

    /* A map may have whole lines only, and a bundler's own helpers have no mappings at all. */
    bool is_past_end =
        !map->mappings.count || function.line > TT_LAST(&map->mappings).generated.line;
    bool is_unmapped = origin.mapping ? !origin.mapping->source : !is_past_end;
    bool is_coarse = on_line == 1 && !first->name && origin.mapping;
    if (origin.fit == TT_DOES_NOT_FIT && (is_unmapped || is_coarse || !is_word) &&
        (!script || tt_script_has_function(script, function)))
        origin.fit = TT_FIT_UNKNOWN;
    if (origin.mapping && !origin.mapping->source)
        origin.mapping = NULL;
    return origin;
}
