/* Where a script's source map comes from: the symbol path, the recording, the trace, or the disk
 * beside the script. The first that fits is used. */
#include "base/sort.h"
#include "symbols/code_units.h"
#include "symbols/javascript.h"
#include "symbols/url.h"

struct finder {
    struct tt_trace *trace;
    const struct tt_symbol_path *symbol_path;
    const tt_units *units;
};

static struct tt_str file_name_of(const struct tt_trace *trace, uint32_t url)
{
    return tt_last_part(tt_url_path(tt_trace_text(trace, url)));
}

static bool wants_map(const struct tt_unit *unit)
{
    return !unit->is_wasm && !unit->renamed;
}

/* Ends the text with a NUL, or gives "" if memory ran out. */
static const char *finish_path(struct tt_trace *trace, struct tt_output *memory)
{
    tt_write_char(memory, '\0');
    return tt_trace_allocated(trace, !memory->failure) ? memory->buffer.items : "";
}

/* The text that the trace has is what really ran, so it is the better test of a map. */
static void offer_map(struct tt_trace *trace, struct tt_unit *unit,
                      struct tt_map_candidate candidate)
{
    if (unit->text)
        candidate.text = tt_trace_text(trace, unit->text);
    if (!candidate.url.len)
        candidate.url = tt_trace_text(trace, unit->map_url);
    if (tt_str_starts_with(candidate.url, "data:"))
        candidate.url.len = 0;
    tt_rename_script(trace, unit, candidate);
}

static void offer_text(struct tt_trace *trace, struct tt_unit *unit, struct tt_str text,
                       struct tt_map_candidate candidate)
{
    struct tt_source_map map = {0};
    candidate.map = &map;
    if (tt_symbols_parse_map(trace, text, candidate.source, &map))
        offer_map(trace, unit, candidate);
    tt_source_map_release(&map);
}

static void offer_inline(struct tt_trace *trace, struct tt_unit *unit,
                         struct tt_map_candidate candidate)
{
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    if (!tt_write_data_url(&text, candidate.url))
        tt_symbols_warn_broken(trace, candidate.source, "its inline map is no valid data: URL");
    else if (tt_trace_allocated(trace, !text.failure))
        offer_text(trace, unit, tt_output_text(&text), candidate);
    tt_output_release(&text);
}

/* The map that the script at `path` names, or else the one called after it. */
static void offer_beside(struct tt_trace *trace, struct tt_unit *unit, const char *path,
                         struct tt_map_candidate candidate)
{
    struct tt_output name = {.descriptor = TT_TO_MEMORY}, map_path = name;
    tt_chars text = {0};
    if (!candidate.url.len || tt_str_matches(candidate.url, "http:*,https:*,//*")) {
        tt_write_format(&map_path, "%s.map", path);
    } else if (!tt_write_local_path(&map_path, candidate.url)) {
        tt_write_unescaped(&name, tt_url_path(candidate.url));
        tt_write_resolved(&map_path, tt_str_of(path), tt_output_text(&name));
    }
    candidate.source = finish_path(trace, &map_path);
    if (tt_trace_allocated(trace, !name.failure) && tt_symbols_read(trace, candidate.source, &text))
        offer_text(trace, unit, tt_chars_text(&text), candidate);
    free(text.items);
    tt_output_release(&name);
    tt_output_release(&map_path);
}

static void follow_script(struct tt_trace *trace, struct tt_unit *unit, const char *path)
{
    tt_chars script = {0};
    if (tt_symbols_read(trace, path, &script)) {
        struct tt_map_candidate candidate = {.source = path, .text = tt_chars_text(&script)};
        candidate.url = tt_script_comment(candidate.text, "sourceMappingURL");
        if (tt_str_starts_with(candidate.url, "data:"))
            offer_inline(trace, unit, candidate);
        else
            offer_beside(trace, unit, path, candidate);
    }
    free(script.items);
}

static struct tt_str without_map_ending(const char *path)
{
    struct tt_str text = tt_str_of(path);
    text.len -= tt_str_ends_with(text, ".map") ? strlen(".map") : 0;
    return text;
}

/* A map's script is likely to lie beside it. */
static void offer_from_symbol_path(struct tt_trace *trace, struct tt_unit *unit, const char *path,
                                   const struct tt_source_map *map)
{
    struct tt_output script_path = {.descriptor = TT_TO_MEMORY};
    tt_chars script = {0};
    tt_write(&script_path, without_map_ending(path));
    if (!unit->text && tt_str_matches(tt_str_of(path), "*js.map"))
        tt_symbols_read(trace, finish_path(trace, &script_path), &script);
    offer_map(trace, unit, (struct tt_map_candidate){map, path, .text = tt_chars_text(&script)});
    free(script.items);
    tt_output_release(&script_path);
}

static bool read_map(struct tt_trace *trace, const char *path, struct tt_source_map *map)
{
    tt_chars text = {0};
    bool ok = tt_symbols_read(trace, path, &text) &&
              tt_symbols_parse_map(trace, tt_chars_text(&text), path, map);
    free(text.items);
    return ok;
}

static bool is_named_for(const struct tt_trace *trace, const struct tt_unit *unit, const char *path)
{
    struct tt_str name = tt_last_part(tt_str_of(path));
    return tt_same_unescaped(tt_last_part(without_map_ending(path)),
                             file_name_of(trace, unit->url)) ||
           tt_same_unescaped(name, file_name_of(trace, unit->map_url));
}

/* A map that the user names is read whether or not it is wanted, and may say whose it is. */
static void offer_named_map(const struct finder *finder, const char *path)
{
    struct tt_trace *trace = finder->trace;
    struct tt_source_map map = {0};
    bool is_read = read_map(trace, path, &map);
    struct tt_str file = tt_last_part(tt_pool_get(&map.strings, map.file));
    for (size_t i = 0; is_read && i < finder->units->count; i++) {
        struct tt_unit *unit = &finder->units->items[i];
        if (wants_map(unit) &&
            (is_named_for(trace, unit, path) ||
             (file.len && tt_same_unescaped(file, file_name_of(trace, unit->url)))))
            offer_from_symbol_path(trace, unit, path, &map);
    }
    tt_source_map_release(&map);
}

struct candidate {
    int64_t key;
    const struct tt_symbol_file *file;
};

static int64_t common_end(struct tt_str a, struct tt_str b)
{
    size_t count = 0;
    while (count < TT_MIN(a.len, b.len) && a.ptr[a.len - 1 - count] == b.ptr[b.len - 1 - count])
        count++;
    return (int64_t)count;
}

/* Many a script is called index.js, so the file whose path ends most like its URL goes first. */
static void search_symbol_path(const struct finder *finder, struct tt_unit *unit)
{
    struct tt_trace *trace = finder->trace;
    struct tt_output path = {.descriptor = TT_TO_MEMORY};
    tt_write_unescaped(&path, tt_url_path(tt_trace_text(trace, unit->url)));
    struct tt_str url = tt_output_text(&path);
    TT_VECTOR(struct candidate) found = {0};
    bool ok = !path.failure;
    for (size_t i = 0; ok && i < finder->symbol_path->files.count; i++) {
        const struct tt_symbol_file *file = &finder->symbol_path->files.items[i];
        bool is_new =
            file->type == TT_SYMBOLS_SCRIPT || (file->type == TT_SYMBOLS_MAP && !file->named);
        if (is_new && is_named_for(trace, unit, file->path))
            ok = TT_PUSH(
                &found, (struct candidate){-common_end(url, without_map_ending(file->path)), file});
    }
    tt_trace_allocated(trace, ok && tt_sort_by_key(found.items, found.count, sizeof *found.items));
    int64_t broken = trace->warnings.of[TT_WARN_BROKEN_SYMBOLS].count;
    for (size_t i = 0; i < found.count && wants_map(unit) &&
                       trace->warnings.of[TT_WARN_BROKEN_SYMBOLS].count == broken;
         i++) {
        const struct tt_symbol_file *file = found.items[i].file;
        struct tt_source_map map = {0};
        if (file->type == TT_SYMBOLS_SCRIPT)
            follow_script(trace, unit, file->path);
        else if (read_map(trace, file->path, &map))
            offer_from_symbol_path(trace, unit, file->path, &map);
        tt_source_map_release(&map);
    }
    free(found.items);
    tt_output_release(&path);
}

static void search_default_paths(struct tt_trace *trace, struct tt_unit *unit)
{
    struct tt_str url = tt_trace_text(trace, unit->url);
    struct tt_map_candidate candidate = {.source = url.ptr,
                                         .url = tt_trace_text(trace, unit->map_url)};
    if (!candidate.url.len)
        candidate.url = tt_script_comment(tt_trace_text(trace, unit->text), "sourceMappingURL");
    struct tt_output path = {.descriptor = TT_TO_MEMORY};
    if (unit->saved_map)
        offer_text(trace, unit, tt_trace_text(trace, unit->saved_map),
                   (struct tt_map_candidate){.source = "the map saved in the trace"});
    else if (tt_str_starts_with(candidate.url, "data:"))
        offer_inline(trace, unit, candidate);
    else if (tt_write_local_path(&path, url))
        follow_script(trace, unit, finish_path(trace, &path));
    tt_output_release(&path);
}

struct stored_script {
    tt_chars text, map;
};

static bool read_stored_file(struct tt_trace *trace, uint32_t path, tt_chars *bytes)
{
    const char *text = tt_trace_text(trace, path).ptr;
    if (!path || tt_symbols_read(trace, text, bytes))
        return true;
    tt_symbols_warn_broken(trace, text, "the manifest lists it, but it cannot be opened");
    return false;
}

static bool read_stored(struct tt_trace *trace, uint32_t index, struct stored_script *script)
{
    struct tt_stored_source source = trace->stored_sources.items[index];
    script->text.count = script->map.count = 0;
    return read_stored_file(trace, source.path, &script->text) &&
           read_stored_file(trace, source.map, &script->map);
}

/* Frames do not say which version of a script they are from. */
static bool has_other_version(struct tt_trace *trace, const struct tt_unit *unit,
                              const struct stored_script *first)
{
    struct stored_script other = {0};
    bool differs = false;
    for (size_t i = 1; !differs && i < unit->stored.count; i++)
        differs = read_stored(trace, unit->stored.items[i], &other) &&
                  !(tt_str_equal(tt_chars_text(&first->text), tt_chars_text(&other.text)) &&
                    tt_str_equal(tt_chars_text(&first->map), tt_chars_text(&other.map)));
    free(other.text.items);
    free(other.map.items);
    return differs;
}

/* What is on the disk now may be another build, so this is the only place to look. */
static void offer_stored(struct tt_trace *trace, struct tt_unit *unit)
{
    struct tt_stored_source source = trace->stored_sources.items[unit->stored.items[0]];
    struct stored_script script = {0};
    bool is_read = read_stored(trace, unit->stored.items[0], &script);
    struct tt_map_candidate candidate = {
        .source = tt_trace_text(trace, source.map ? source.map : source.path).ptr,
        .text = tt_chars_text(&script.text)};
    candidate.url = tt_script_comment(candidate.text, "sourceMappingURL");
    bool has_map = is_read && (source.map || tt_str_starts_with(candidate.url, "data:"));
    if (has_map && has_other_version(trace, unit, &script))
        unit->mismatch = tt_trace_intern_format(trace, "%.400s was recorded in several versions",
                                                tt_trace_text(trace, unit->url).ptr);
    else if (has_map && source.map)
        offer_text(trace, unit, tt_chars_text(&script.map), candidate);
    else if (has_map)
        offer_inline(trace, unit, candidate);
    free(script.text.items);
    free(script.map.items);
}

bool tt_find_maps(struct tt_trace *trace, const struct tt_symbol_path *symbol_path, bool search,
                  const tt_units *units)
{
    struct finder finder = {trace, symbol_path, units};
    bool used = false;
    for (size_t i = 0; i < symbol_path->files.count; i++)
        if (symbol_path->files.items[i].type == TT_SYMBOLS_MAP && symbol_path->files.items[i].named)
            offer_named_map(&finder, symbol_path->files.items[i].path);
    for (size_t i = 0; i < units->count; i++) {
        if (wants_map(&units->items[i]) && symbol_path->files.count)
            search_symbol_path(&finder, &units->items[i]);
        used |= units->items[i].renamed;
    }
    for (size_t i = 0; search && i < units->count; i++) {
        struct tt_unit *unit = &units->items[i];
        if (wants_map(unit) && unit->stored.count)
            offer_stored(trace, unit);
        else if (wants_map(unit))
            search_default_paths(trace, unit);
    }
    return used;
}
