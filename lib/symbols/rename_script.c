/* Checks a source map against a script's sampled functions, and applies it if it fits them. */
#include "base/map.h"
#include "runtime/classify.h"
#include "symbols/code_units.h"
#include "symbols/javascript.h"
#include "symbols/url.h"

enum fit { FIT_UNKNOWN, FITS, DOES_NOT_FIT };

struct origin {
    const struct tt_mapping *mapping; /* NULL if the map gives the function no source */
    const struct tt_mapping *name;    /* the one that has its name; NULL if it keeps its own */
    enum fit fit;
};

static const struct tt_mapping *starting_at(const struct tt_source_map *map, struct tt_position at)
{
    const struct tt_mapping *mapping = tt_source_map_find(map, at);
    return mapping && mapping->generated.column == at.column ? mapping : NULL;
}

static void name_from_text(const struct tt_source_map *map, const struct tt_script *script,
                           struct tt_position function, struct tt_str name, struct origin *origin)
{
    struct tt_position spelled;
    if (!tt_script_has_function(script, function)) {
        origin->fit = DOES_NOT_FIT;
    } else if (name.len && tt_script_find_name(script, function, name, &spelled)) {
        const struct tt_mapping *mapping = starting_at(map, spelled);
        origin->name = mapping && mapping->name ? mapping : NULL;
        origin->fit = mapping ? FITS : DOES_NOT_FIT;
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
                               struct tt_str name, struct origin *origin)
{
    enum { SHORTEST_PLAIN_NAME = 3 };
    static const char *const gaps[] = {
        "", "=", " = ", "=function", " = function", " = function ", "=async function"};
    origin->fit = word_before(map, function, strlen("constructor"), 0) ? FIT_UNKNOWN : DOES_NOT_FIT;
    for (size_t i = 0; i < TT_COUNT(gaps) && !origin->name; i++) {
        const struct tt_mapping *mapping = word_before(map, function, name.len, strlen(gaps[i]));
        /* Any punctuation may start a mapping, so a short word must be one that was renamed. */
        if (!mapping || (!mapping->name && name.len < SHORTEST_PLAIN_NAME))
            continue;
        /* A longer gap has a keyword in it, and a name before that would be another's. */
        if (origin->fit == FITS && strlen(gaps[i]) > strlen(" = "))
            break;
        origin->name = mapping->name ? mapping : NULL;
        origin->fit = FITS;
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

/* What the map says of a sampled function, and whether it seems to be about that function. `name`
 * is as the profile has it. `script` is NULL if its text is not available.
 *
 * V8 places a function at its parameters, where a map would give the first parameter's name. The
 * function's own is at the mapping that spells its minified name. */
static struct origin find_origin(const struct tt_source_map *map, const struct tt_script *script,
                                 struct tt_position function, struct tt_str name)
{
    size_t on_line;
    const struct tt_mapping *first = tt_source_map_line(map, function.line, &on_line);
    struct origin origin = {tt_source_map_find(map, function)};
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
    if (origin.fit == DOES_NOT_FIT && (is_unmapped || is_coarse || !is_word) &&
        (!script || tt_script_has_function(script, function)))
        origin.fit = FIT_UNKNOWN;
    if (origin.mapping && !origin.mapping->source)
        origin.mapping = NULL;
    return origin;
}

struct renamer {
    struct tt_trace *trace;
    struct tt_unit *unit;
    struct tt_map_candidate candidate;
    const struct tt_script *script; /* or NULL */
    struct tt_script *sources;      /* by index; each is indexed when first needed */
    struct tt_output map_url, reference, source_url;
    struct tt_id_map kept_sources; /* by URL */
};

static struct origin origin_of(const struct renamer *renamer, const struct tt_frame *frame)
{
    struct tt_position at = {frame->line - 1, frame->column - 1};
    bool is_top_level = !frame->name && !at.line && !at.column; /* and of no one source */
    if (!frame->line || !frame->column || is_top_level)
        return (struct origin){0};
    return find_origin(renamer->candidate.map, renamer->script, at,
                       tt_trace_text(renamer->trace, frame->name));
}

static void refuse(const struct renamer *renamer, const char *why)
{
    if (!renamer->unit->mismatch)
        renamer->unit->mismatch = tt_trace_intern_format(
            renamer->trace, "%.400s for %.400s: %s", renamer->candidate.source,
            tt_trace_text(renamer->trace, renamer->unit->url).ptr, why);
}

/* With no script to spell it, a name may have been found by chance. The source tells. */
static bool names_a_variable(const struct renamer *renamer, const struct tt_mapping *name)
{
    const struct tt_source_map *map = renamer->candidate.map;
    uint32_t text = name && name->source ? map->sources.items[name->source - 1].text : 0;
    if (renamer->script || !text)
        return false;
    struct tt_script *source = &renamer->sources[name->source - 1];
    if (!source->line_starts.count &&
        !tt_trace_allocated(renamer->trace,
                            tt_script_index(tt_pool_get(&map->strings, text), source)))
        tt_script_release(source);
    return tt_script_is_variable(source, name->original);
}

static bool fits(const struct renamer *renamer)
{
    const struct tt_source_map *map = renamer->candidate.map;
    struct tt_str id = tt_script_comment(renamer->candidate.text, "debugId");
    if (id.len && map->debug_id && !tt_str_equal(id, tt_pool_get(&map->strings, map->debug_id))) {
        refuse(renamer, "their debug ids differ");
        return false;
    }
    /* How many fits make up for a misfit. Without the text, a name that V8 inferred from afar looks
     * like one too. */
    enum { SURE = 50, DOUBTFUL = 8 };
    size_t for_it = 0, against = 0, named = 0, mapped = 0;
    const tt_ids *frames = &renamer->unit->frames;
    for (size_t i = 0; i < frames->count; i++) {
        const struct tt_frame *frame = &renamer->trace->frames.items[frames->items[i]];
        struct origin origin = origin_of(renamer, frame);
        if (names_a_variable(renamer, origin.name))
            against += SURE;
        else if (origin.fit == DOES_NOT_FIT)
            against += renamer->script ? SURE : DOUBTFUL;
        for_it += origin.fit == FITS;
        named += frame->name != 0;
        mapped += origin.mapping != NULL;
    }
    if (against > for_it || (named && !mapped)) {
        refuse(renamer, "the functions are not where it has them");
        return false;
    }
    return true;
}

/* V8 counts hits by line alone, which says nothing on the line where the function starts. */
static void move_line_hits(const struct renamer *renamer, struct tt_line_hits *hits)
{
    const struct tt_frame *frame = &renamer->trace->frames.items[hits->frame];
    const struct tt_mapping *function = origin_of(renamer, frame).mapping, *line = NULL;
    size_t count;
    if (!function)
        return;
    if (hits->line && hits->line != frame->line)
        line = tt_source_map_line(renamer->candidate.map, hits->line - 1, &count);
    hits->line = (line && line->source == function->source ? line : function)->original.line + 1;
}

/* For `list`, since the map itself is not kept. */
static void keep_source(struct renamer *renamer, uint32_t url, uint32_t text)
{
    struct tt_trace *trace = renamer->trace;
    if (tt_id_map_get(&renamer->kept_sources, url))
        return;
    struct tt_known_source source = {
        url, tt_trace_intern(trace, tt_pool_get(&renamer->candidate.map->strings, text)),
        .is_mapped = true};
    tt_trace_allocated(trace, tt_id_map_put(&renamer->kept_sources, url, 1) &&
                                  TT_PUSH(&trace->known_sources, source));
}

static void rename_frame(struct renamer *renamer, struct tt_frame *frame)
{
    const struct tt_source_map *map = renamer->candidate.map;
    struct origin origin = origin_of(renamer, frame);
    if (!origin.mapping)
        return;
    struct tt_map_source source = map->sources.items[origin.mapping->source - 1];
    renamer->reference.buffer.count = renamer->source_url.buffer.count = 0;
    tt_write_source_url(&renamer->reference, map, &source);
    tt_write_resolved(&renamer->source_url, tt_output_text(&renamer->map_url),
                      tt_output_text(&renamer->reference));
    struct tt_str url = tt_output_text(&renamer->source_url);
    frame->url = tt_trace_intern(renamer->trace, url);
    keep_source(renamer, frame->url, source.text);
    frame->line = origin.mapping->original.line + 1;
    frame->column = origin.mapping->original.column + 1;
    frame->kind = (uint8_t)(source.ignored ? TT_KIND_DEPENDENCY : tt_package_of(url).kind);
    if (origin.name)
        frame->name =
            tt_trace_intern(renamer->trace, tt_pool_get(&map->strings, origin.name->name));
}

static void rename_all(struct renamer *renamer)
{
    struct tt_trace *trace = renamer->trace;
    struct tt_unit *unit = renamer->unit;
    struct tt_str script_url = tt_url_path(tt_trace_text(trace, unit->url));
    tt_write_resolved(&renamer->map_url, script_url, tt_url_path(renamer->candidate.url));
    renamer->map_url.buffer.count = TT_MIN(renamer->map_url.buffer.count, TT_LONGEST_MAPPED_TEXT);
    for (size_t i = 0; i < unit->line_hits.count; i++)
        move_line_hits(renamer, &trace->line_hits.items[unit->line_hits.items[i]]);
    for (size_t i = 0; i < unit->frames.count; i++)
        rename_frame(renamer, &trace->frames.items[unit->frames.items[i]]);
    unit->renamed = true;
}

void tt_rename_script(struct tt_trace *trace, struct tt_unit *unit,
                      struct tt_map_candidate candidate)
{
    struct tt_script script = {0};
    struct renamer renamer = {
        trace,
        unit,
        candidate,
        candidate.text.len ? &script : NULL,
        .sources = tt_allocate(candidate.map->sources.count, sizeof(struct tt_script)),
        .map_url = {.descriptor = TT_TO_MEMORY},
        .reference = {.descriptor = TT_TO_MEMORY},
        .source_url = {.descriptor = TT_TO_MEMORY}};
    bool ok = renamer.sources && (!candidate.text.len || tt_script_index(candidate.text, &script));
    if (tt_trace_allocated(trace, ok) && fits(&renamer))
        rename_all(&renamer);
    tt_trace_allocated(trace, !renamer.map_url.failure && !renamer.reference.failure &&
                                  !renamer.source_url.failure);
    tt_output_release(&renamer.map_url);
    tt_output_release(&renamer.reference);
    tt_output_release(&renamer.source_url);
    for (size_t i = 0; renamer.sources && i < candidate.map->sources.count; i++)
        tt_script_release(&renamer.sources[i]);
    free(renamer.sources);
    tt_id_map_release(&renamer.kept_sources);
    tt_script_release(&script);
}
