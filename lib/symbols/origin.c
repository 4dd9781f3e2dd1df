/* V8 places a function at its parameters, where a map would give the first parameter's name. The
 * function's own is at the mapping that spells its minified name. */
#include "symbols/origin.h"

#include <ctype.h>

static const struct tt_mapping *starting_at(const struct tt_source_map *map, struct tt_position at)
{
    const struct tt_mapping *mapping = tt_source_map_find(map, at);
    return mapping && mapping->generated.column == at.column ? mapping : NULL;
}

static const struct tt_mapping *if_named(const struct tt_mapping *mapping)
{
    return mapping && mapping->name ? mapping : NULL;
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

static const struct tt_mapping *constructor_at(const struct tt_source_map *map,
                                               struct tt_position function)
{
    return word_before(map, function, strlen("constructor"), 0);
}

/* Whether the source has a function where the map says. Some maps have only its keyword. */
static bool source_has_function(const struct tt_sampled_function *function,
                                const struct tt_mapping *mapping)
{
    return function->source &&
           function->position.column - mapping->generated.column <=
               (mapping->name ? 0 : strlen("async function* ") + function->name.len) &&
           tt_script_starts_function(function->source, mapping->original);
}

/* For a name at which no mapping starts. terser maps a method at its modifiers, and a compiler has
 * no mapping for a name that it makes up, as for "export default" or in "_a = class". */
static enum tt_fit fit_of_unmapped_name(const struct tt_source_map *map,
                                        const struct tt_sampled_function *function,
                                        struct tt_position spelled)
{
    const struct tt_mapping *earlier = tt_source_map_find(map, spelled);
    if ((earlier && tt_script_declares(function->script, earlier->generated, function->name)) ||
        constructor_at(map, function->position) ||
        source_has_function(function, tt_source_map_find(map, function->position)))
        return TT_FITS;
    return starting_at(map, function->position) ? TT_FIT_DOUBTFUL : TT_DOES_NOT_FIT;
}

static void name_from_text(const struct tt_source_map *map,
                           const struct tt_sampled_function *function, struct tt_origin *origin)
{
    const struct tt_script *script = function->script;
    struct tt_str name = function->name;
    struct tt_position spelled;
    if (!tt_script_has_function(script, function->position)) {
        origin->fit = TT_DOES_NOT_FIT;
    } else if (name.len && tt_script_find_name(script, function->position, name, &spelled)) {
        const struct tt_mapping *mapping = starting_at(map, spelled);
        origin->name = if_named(mapping);
        origin->fit = mapping ? TT_FITS : fit_of_unmapped_name(map, function, spelled);
    } else if (name.len &&
               tt_str_equal(tt_script_find_target(script, function->position, &spelled), name)) {
        origin->name = if_named(starting_at(map, spelled));
    }
}

/* A minifier leaves a short name, and no spaces around "=". Other tools only add to a name, as in
 * "parse$1". */
static bool could_become(struct tt_str original, struct tt_str generated, const char *gap)
{
    return (generated.len <= TT_LONGEST_MINIFIED_NAME && *gap != ' ') ||
           tt_str_find(generated, original.ptr);
}

/* Without the source, a function whose name is not found may have got it from afar, or be a method
 * that is mapped at its modifier. */
static enum tt_fit fit_without_name(const struct tt_source_map *map,
                                    const struct tt_sampled_function *function)
{
    struct tt_position at = function->position;
    size_t length = function->name.len;
    bool is_plausible = starting_at(map, at) || word_before(map, at, length, 0) ||
                        word_before(map, at, length + strlen("static "), 0);
    return is_plausible && !function->source ? TT_FIT_DOUBTFUL : TT_FIT_UNLIKELY;
}

/* Without the script, a name is known by its length, and by what can stand between it and the
 * parameters. */
static void name_from_distance(const struct tt_source_map *map,
                               const struct tt_sampled_function *function, struct tt_origin *origin)
{
    enum { SHORTEST_PLAIN_NAME = 3 };
    static const char *const gaps[] = {
        "", "=", " = ", "=function", " = function", " = function ", "=async function"};
    struct tt_position at = function->position;
    struct tt_str name = function->name;
    const struct tt_mapping *constructor = constructor_at(map, at);
    bool has_short_word = word_before(map, at, name.len, 0) && name.len < strlen("function");
    origin->fit = constructor ? TT_FIT_UNKNOWN : fit_without_name(map, function);
    for (size_t i = 0; i < TT_COUNT(gaps) && !origin->name; i++) {
        const struct tt_mapping *word = word_before(map, at, name.len, strlen(gaps[i]));
        /* Any punctuation may start a mapping, so a short word must be one that was renamed. */
        if (!word || (!word->name && name.len < SHORTEST_PLAIN_NAME) ||
            (constructor && word != constructor))
            continue;
        /* A longer gap has a keyword in it, and a name before that would be another's. */
        if ((origin->fit == TT_FITS || has_short_word) && strlen(gaps[i]) > strlen(" = "))
            break;
        if (!i || could_become(tt_pool_get(&map->strings, word->name), name, gaps[i]))
            origin->name = if_named(word);
        origin->fit = TT_FITS;
    }
}

/* Whether the source has the function under the name that it has in the profile. */
static bool keeps_its_name(const struct tt_source_map *map,
                           const struct tt_sampled_function *function,
                           const struct tt_mapping *mapping)
{
    struct tt_position last = {function->position.line, function->position.column - 1};
    const struct tt_mapping *word =
        function->position.column ? tt_source_map_find(map, last) : NULL;
    return word && word->source == mapping->source &&
           last.column - word->generated.column < function->name.len + strlen("static async *") &&
           tt_script_declares(function->source, word->original, function->name);
}

/* The mapping, shortly before the function's, of the variable that the source gives it to. */
static const struct tt_mapping *find_target(const struct tt_source_map *map,
                                            const struct tt_script *source,
                                            const struct tt_mapping *function)
{
    enum { MOST_MAPPINGS = 2048 };
    struct tt_position target;
    if (!tt_script_has_function(source, function->original) ||
        !tt_script_find_target(source, function->original, &target).len)
        return NULL;
    for (ptrdiff_t back = 1; back <= TT_MIN(function - map->mappings.items, MOST_MAPPINGS);
         back++) {
        const struct tt_mapping *mapping = function - back;
        if (mapping->source == function->source && mapping->original.line == target.line &&
            mapping->original.column == target.column)
            return if_named(mapping);
    }
    return NULL;
}

/* A name that was found by distance may be a neighbour's, or there by chance. The source tells. */
static void check_against_source(const struct tt_source_map *map,
                                 const struct tt_sampled_function *function,
                                 struct tt_origin *origin)
{
    const struct tt_mapping *name = origin->name;
    bool is_function = source_has_function(function, origin->mapping);
    bool is_apart = name && name->generated.column + function->name.len < function->position.column;
    bool is_wrong = name && (name->source == origin->mapping->source
                                 ? tt_script_is_variable(function->source, name->original,
                                                         is_apart && is_function)
                                 : is_apart);
    if (keeps_its_name(map, function, origin->mapping)) {
        origin->name = is_apart ? NULL : name;
        origin->fit = TT_FITS;
    } else if (is_function && (is_wrong || origin->fit != TT_FITS)) {
        origin->name = find_target(map, function->source, origin->mapping);
        origin->fit = TT_FITS;
    } else if (is_wrong) {
        origin->name = NULL;
        origin->fit = TT_DOES_NOT_FIT;
    }
}

/* The source comes first, since the script's word for the function may be minified. */
static void name_anonymous(const struct tt_source_map *map,
                           const struct tt_sampled_function *function, struct tt_origin *origin)
{
    struct tt_position spelled;
    uint32_t gap = function->position.column - origin->mapping->generated.column;
    if (function->source && (!gap || gap == strlen("function")) &&
        source_has_function(function, origin->mapping))
        origin->plain_name =
            tt_script_plain_name(function->source, origin->mapping->original, &spelled);
    if (origin->plain_name.len || !function->script)
        return;
    origin->plain_name = tt_script_plain_name(function->script, function->position, &spelled);
    if (origin->plain_name.len)
        origin->name = if_named(starting_at(map, spelled));
}

/* V8 infers names such as "a.onmessage" and "get size", which end with the one that is spelled.
 * A name such as "<static_initializer>" or the quoted key "src/a.ts" has none. */
static struct tt_str last_word(struct tt_str name)
{
    size_t start = name.len;
    while (start && name.ptr[start - 1] != '.' && name.ptr[start - 1] != ' ')
        start--;
    return tt_str_matches(name, "<*,*/*") ? tt_str_of("") : tt_str_after(name, start);
}

/* Not an accessor, a quoted key, or the number of a module. */
static bool is_identifier(struct tt_str name)
{
    return !tt_str_matches(name, "* *,*-*") && !(name.len && isdigit((unsigned char)*name.ptr));
}

/* Whether the function's head lies between two mappings of its line. Rollup writes its wrappers for
 * CommonJS there, and does not end the mapping before them. */
static bool is_between_mappings(const struct tt_source_map *map,
                                const struct tt_sampled_function *function)
{
    struct tt_position end = {function->position.line, function->position.column + 1};
    const struct tt_mapping *last = tt_source_map_find(map, end);
    return last && last != &TT_LAST(&map->mappings) && last[1].generated.line == end.line &&
           end.column - last->generated.column > strlen("function (") + function->name.len;
}

/* A map may have whole lines only, and a bundler's own helpers have no mappings at all. */
static bool says_nothing(const struct tt_source_map *map,
                         const struct tt_sampled_function *function,
                         const struct tt_mapping *mapping)
{
    size_t on_line;
    uint32_t line = function->position.line;
    const struct tt_mapping *first = tt_source_map_line(map, line, &on_line);
    if (mapping)
        return !mapping->source || (on_line == 1 && !first->name) ||
               is_between_mappings(map, function);
    return map->mappings.count && line <= TT_LAST(&map->mappings).generated.line;
}

struct tt_origin tt_find_origin(const struct tt_source_map *map,
                                struct tt_sampled_function function)
{
    struct tt_origin origin = {tt_source_map_find(map, function.position)};
    bool is_word = is_identifier(function.name);
    if (!function.name.len && origin.mapping && origin.mapping->source)
        name_anonymous(map, &function, &origin);
    function.name = last_word(function.name);
    if (function.script) {
        name_from_text(map, &function, &origin);
    } else if (function.name.len) {
        name_from_distance(map, &function, &origin);
        if (function.source)
            check_against_source(map, &function, &origin);
    }
    if (origin.fit > TT_FITS && (!is_word || says_nothing(map, &function, origin.mapping)) &&
        (!function.script || tt_script_has_function(function.script, function.position)))
        origin.fit = TT_FIT_UNKNOWN;
    if (origin.mapping && !origin.mapping->source)
        origin.mapping = NULL;
    return origin;
}

/* A line of formatted code is one statement, which goes by its first line in the source. */
const struct tt_mapping *tt_origin_of_line(const struct tt_source_map *map, uint32_t line,
                                           const struct tt_mapping *function)
{
    enum { WIDEST_FORMATTED_LINE = 250, MOST_MAPPINGS = 1000 };
    size_t count;
    const struct tt_mapping *first = tt_source_map_line(map, line, &count);
    if (!count)
        return NULL;
    const struct tt_mapping *last = first + count - 1;
    bool is_formatted =
        count < map->mappings.count && last->generated.column < WIDEST_FORMATTED_LINE;
    if (function && function->generated.line == line)
        first = function;
    while (first < last && !first->source)
        first++;
    if (last - first > MOST_MAPPINGS)
        return NULL;
    for (const struct tt_mapping *other = first; !is_formatted && other <= last; other++)
        if (other->source &&
            (other->source != first->source || other->original.line != first->original.line))
            return NULL;
    return first;
}
