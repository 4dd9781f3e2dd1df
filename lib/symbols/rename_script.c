/* Checks a source map against a script's sampled functions, and applies it if it fits them. */
#include "base/map.h"
#include "runtime/classify.h"
#include "symbols/anonymous.h"
#include "symbols/code_units.h"
#include "symbols/origin.h"
#include "symbols/url.h"

struct renamer {
    struct tt_trace *trace;
    struct tt_unit *unit;
    struct tt_map_candidate candidate;
    const struct tt_script *script; /* or NULL */
    struct tt_script *sources;      /* by index; each is indexed when first needed */
    struct tt_map guesses;          /* the least distance of each name, by source and name */
    struct tt_output map_url;
    bool replaces_source;
    struct tt_id_map kept_sources; /* by URL */
};

/* NULL if the map does not hold the text. */
static const struct tt_script *source_at(const struct renamer *renamer, struct tt_position at)
{
    const struct tt_source_map *map = renamer->candidate.map;
    const struct tt_mapping *mapping = tt_source_map_find(map, at);
    uint32_t text = mapping && mapping->source ? map->sources.items[mapping->source - 1].text : 0;
    if (!text)
        return NULL;
    struct tt_script *source = &renamer->sources[mapping->source - 1];
    if (!source->line_starts.count &&
        !tt_trace_allocated(renamer->trace,
                            tt_script_index(tt_pool_get(&map->strings, text), source)))
        tt_script_release(source);
    return source;
}

static struct tt_origin origin_of(const struct renamer *renamer, const struct tt_frame *frame)
{
    struct tt_position at = {frame->line - 1, frame->column - 1};
    if (!frame->line || !frame->column || tt_is_top_level(frame)) /* that is of no one source */
        return (struct tt_origin){0};
    struct tt_sampled_function function = {at, tt_trace_text(renamer->trace, frame->name),
                                           renamer->script, source_at(renamer, at)};
    return tt_find_origin(renamer->candidate.map, function);
}

static void refuse(const struct renamer *renamer, const char *why)
{
    if (!renamer->unit->mismatch)
        renamer->unit->mismatch = tt_trace_intern_format(
            renamer->trace, "%.400s for %.400s: %s", renamer->candidate.source,
            tt_trace_text(renamer->trace, renamer->unit->url).ptr, why);
}

static bool fits(const struct renamer *renamer)
{
    const struct tt_source_map *map = renamer->candidate.map;
    struct tt_str id = tt_script_comment(renamer->candidate.text, "debugId");
    if (id.len && map->debug_id && !tt_str_equal(id, tt_pool_get(&map->strings, map->debug_id))) {
        refuse(renamer, "their debug ids differ");
        return false;
    }
    /* How many fits make up for each kind of misfit. */
    static const size_t weights[TT_FIT_KINDS] = {
        [TT_FIT_DOUBTFUL] = 1, [TT_FIT_UNLIKELY] = 8, [TT_DOES_NOT_FIT] = 50};
    size_t for_it = 0, against = 0, named = 0, mapped = 0;
    const tt_ids *frames = &renamer->unit->frames;
    for (size_t i = 0; i < frames->count; i++) {
        const struct tt_frame *frame = &renamer->trace->frames.items[frames->items[i]];
        struct tt_origin origin = origin_of(renamer, frame);
        against += weights[origin.fit];
        for_it += origin.fit == TT_FITS;
        named += frame->name != 0;
        mapped += origin.mapping != NULL;
    }
    /* Only the script can show that the functions are all a compiler's helpers, with no source. */
    if (against > for_it || (named && !mapped && !renamer->script)) {
        refuse(renamer, "the functions are not where it has them");
        return false;
    }
    return true;
}

/* Whether the map's only source has the script's own URL, as when a loader has compiled it. */
static bool replaces_its_source(const struct renamer *renamer)
{
    struct tt_trace *trace = renamer->trace;
    const struct tt_source_map *map = renamer->candidate.map;
    if (map->sources.count != 1)
        return false;
    uint32_t source = tt_intern_source_url(trace, tt_output_text(&renamer->map_url), map, 1);
    return tt_same_unescaped(tt_url_path(tt_trace_text(trace, source)),
                             tt_url_path(tt_trace_text(trace, renamer->unit->url)));
}

/* A function that the map leaves out keeps the script's URL, and so the script's lines. */
static void move_line_hits(const struct renamer *renamer, struct tt_line_hits *hits)
{
    const struct tt_frame *frame = &renamer->trace->frames.items[hits->frame];
    const struct tt_mapping *function = origin_of(renamer, frame).mapping;
    if (!hits->line || (!function && !renamer->replaces_source))
        return;
    const struct tt_source_map *map = renamer->candidate.map;
    uint32_t line = hits->line - 1;
    const struct tt_mapping *sampled =
        hits->column ? tt_source_map_find(map, (struct tt_position){line, hits->column - 1})
                     : tt_origin_of_line(map, line, function);
    bool is_own = sampled && sampled->source == (function ? function->source : 1) &&
                  !(function && sampled->original.line < function->original.line);
    hits->line = is_own ? sampled->original.line + 1 : 0;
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

static struct tt_key key_of(const struct tt_mapping *name)
{
    return (struct tt_key){name->source, name->name, 0};
}

/* How far before the function a minified name was found that no text confirms, or 0. */
static uint32_t distance_of_guess(const struct renamer *renamer, const struct tt_frame *frame,
                                  const struct tt_mapping *name)
{
    bool is_guess = name && !renamer->script && !source_at(renamer, name->generated) &&
                    tt_trace_text(renamer->trace, frame->name).len <= TT_LONGEST_MINIFIED_NAME;
    return is_guess ? frame->column - 1 - name->generated.column : 0;
}

/* In "a ? f : x => x", the word before the arrow is the name of another function. That one has it
 * nearer to its parameters. */
static void note_guess(struct renamer *renamer, const struct tt_frame *frame)
{
    const struct tt_mapping *name = origin_of(renamer, frame).name;
    uint32_t distance = distance_of_guess(renamer, frame, name);
    uint32_t nearest = distance ? tt_map_get(&renamer->guesses, key_of(name)) : 0;
    if (distance && (!nearest || distance < nearest))
        tt_trace_allocated(renamer->trace, tt_map_put(&renamer->guesses, key_of(name), distance));
}

static void rename_frame(struct renamer *renamer, struct tt_frame *frame)
{
    const struct tt_source_map *map = renamer->candidate.map;
    struct tt_origin origin = origin_of(renamer, frame);
    /* A compiler's helper has no place in the file whose URL it bears. */
    if (!origin.mapping && renamer->replaces_source && frame->column && !tt_is_top_level(frame))
        frame->line = frame->column = 0;
    if (!origin.mapping)
        return;
    bool has_name = origin.name && distance_of_guess(renamer, frame, origin.name) <=
                                       tt_map_get(&renamer->guesses, key_of(origin.name));
    struct tt_map_source source = map->sources.items[origin.mapping->source - 1];
    frame->url = tt_intern_source_url(renamer->trace, tt_output_text(&renamer->map_url), map,
                                      origin.mapping->source);
    struct tt_str url = tt_trace_text(renamer->trace, frame->url);
    keep_source(renamer, frame->url, source.text);
    frame->line = origin.mapping->original.line + 1;
    frame->column = origin.mapping->original.column + 1;
    frame->kind = (uint8_t)(source.ignored ? TT_KIND_DEPENDENCY : tt_package_of(url).kind);
    struct tt_str name =
        has_name ? tt_pool_get(&map->strings, origin.name->name) : origin.plain_name;
    if (origin.plain_name.len)
        tt_name_anonymous(renamer->trace, frame, name);
    else if (has_name)
        frame->name = tt_trace_intern(renamer->trace, name);
}

static void rename_all(struct renamer *renamer)
{
    struct tt_trace *trace = renamer->trace;
    struct tt_unit *unit = renamer->unit;
    struct tt_str script_url = tt_url_path(tt_trace_text(trace, unit->url));
    tt_write_resolved(&renamer->map_url, script_url, tt_url_path(renamer->candidate.url));
    renamer->map_url.buffer.count = TT_MIN(renamer->map_url.buffer.count, TT_LONGEST_MAPPED_TEXT);
    renamer->replaces_source = replaces_its_source(renamer);
    for (size_t i = 0; i < unit->line_hits.count; i++)
        move_line_hits(renamer, &trace->line_hits.items[unit->line_hits.items[i]]);
    for (size_t i = 0; !renamer->script && i < unit->frames.count; i++)
        note_guess(renamer, &trace->frames.items[unit->frames.items[i]]);
    for (size_t i = 0; i < unit->frames.count; i++)
        rename_frame(renamer, &trace->frames.items[unit->frames.items[i]]);
    unit->renamed = true;
}

/* vitest runs a module inside a function, whose head neither the map nor V8's columns count. */
static struct tt_str without_wrapper(struct tt_str text)
{
    static const char body[] = "=>{{";
    const char *found = tt_str_starts_with(text, "'use strict';async (__vite_ssr_")
                            ? tt_str_find(text, body)
                            : NULL;
    return found ? tt_str_after(text, (size_t)(found - text.ptr) + strlen(body)) : text;
}

void tt_rename_script(struct tt_trace *trace, struct tt_unit *unit,
                      struct tt_map_candidate candidate)
{
    struct tt_script script = {0};
    candidate.text = without_wrapper(candidate.text);
    struct renamer renamer = {
        trace,
        unit,
        candidate,
        candidate.text.len ? &script : NULL,
        .sources = tt_allocate(candidate.map->sources.count, sizeof(struct tt_script)),
        .map_url = {.descriptor = TT_TO_MEMORY}};
    bool ok = renamer.sources && (!candidate.text.len || tt_script_index(candidate.text, &script));
    if (tt_trace_allocated(trace, ok) && fits(&renamer))
        rename_all(&renamer);
    tt_trace_allocated(trace, !renamer.map_url.failure);
    tt_output_release(&renamer.map_url);
    for (size_t i = 0; renamer.sources && i < candidate.map->sources.count; i++)
        tt_script_release(&renamer.sources[i]);
    free(renamer.sources);
    tt_id_map_release(&renamer.kept_sources);
    tt_map_release(&renamer.guesses);
    tt_script_release(&script);
}
