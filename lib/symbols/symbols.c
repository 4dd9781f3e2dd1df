#include "symbols/symbols.h"

#include "base/map.h"
#include "runtime/event_args.h"
#include "runtime/roles.h"
#include "symbols/code_units.h"
#include "symbols/url.h"

struct catalog {
    struct tt_trace *trace;
    tt_units units;
    struct tt_map indexes; /* of units, from 1, by URL */
};

bool tt_symbols_pass_limit(const struct tt_trace *trace)
{
    return trace->symbol_bytes_read > tt_limit(&trace->limits, TT_LIMIT_SYMBOLS);
}

bool tt_symbols_read(struct tt_trace *trace, const char *path, tt_chars *bytes)
{
    if (tt_symbols_pass_limit(trace))
        return false;
    enum tt_file_status status = tt_read_whole_file(path, bytes);
    trace->symbol_bytes_read += (int64_t)bytes->count;
    if (status == TT_FILE_TOO_LARGE)
        tt_warn(&trace->warnings, TT_WARN_BROKEN_SYMBOLS, 1, "%s: larger than %d MiB", path,
                TT_LARGEST_WHOLE_FILE >> 20);
    tt_trace_allocated(trace, status != TT_FILE_NO_MEMORY);
    return status == TT_FILE_READ;
}

void tt_symbols_warn_broken(struct tt_trace *trace, const char *source, const char *problem)
{
    if (tt_trace_allocated(trace, problem && *problem))
        tt_warn(&trace->warnings, TT_WARN_BROKEN_SYMBOLS, 1, "%.500s: %s", source, problem);
}

bool tt_symbols_parse_map(struct tt_trace *trace, struct tt_str text, const char *source,
                          struct tt_source_map *map)
{
    if (tt_source_map_parse(text, map))
        return true;
    tt_symbols_warn_broken(trace, source, map->problem);
    return false;
}

uint32_t tt_intern_source_url(struct tt_trace *trace, struct tt_str map_url,
                              const struct tt_source_map *map, uint32_t source)
{
    struct tt_output reference = {.descriptor = TT_TO_MEMORY}, url = reference;
    tt_write_source_url(&reference, map, &map->sources.items[source - 1]);
    tt_write_resolved(&url, map_url, tt_output_text(&reference));
    tt_trace_allocated(trace, !reference.failure && !url.failure);
    uint32_t id = tt_trace_intern(trace, tt_output_text(&url));
    tt_output_release(&reference);
    tt_output_release(&url);
    return id;
}

static struct tt_unit *unit_at(const struct catalog *catalog, uint32_t url)
{
    uint32_t index = tt_map_get(&catalog->indexes, (struct tt_key){.a = url});
    return index ? &catalog->units.items[index - 1] : NULL;
}

static bool add_frame(struct catalog *catalog, uint32_t id)
{
    const struct tt_frame *frame = &catalog->trace->frames.items[id];
    bool is_wasm = frame->kind == TT_KIND_WASM;
    bool is_script =
        frame->line && (frame->kind == TT_KIND_CODE || frame->kind == TT_KIND_DEPENDENCY);
    if (frame->type == TT_FRAME_EVENT || !(is_wasm || (is_script && frame->url)))
        return true;
    if (!unit_at(catalog, frame->url) &&
        (!TT_PUSH(&catalog->units, (struct tt_unit){frame->url, .is_wasm = is_wasm}) ||
         !tt_map_put(&catalog->indexes, (struct tt_key){.a = frame->url},
                     (uint32_t)catalog->units.count)))
        return false;
    struct tt_unit *unit = unit_at(catalog, frame->url);
    return unit->is_wasm != is_wasm || TT_PUSH(&unit->frames, id);
}

/* Chrome gives a script's URLs in one event, and its text in the next. */
static bool add_recorded_scripts(struct catalog *catalog)
{
    const struct tt_trace *trace = catalog->trace;
    tt_role_events seen = {0};
    uint8_t *roles = tt_roles_of(trace);
    struct tt_map urls = {0};
    bool ok = roles && tt_list_role_events(trace, roles, TT_ROLE(SCRIPT), &seen);
    for (size_t i = 0; ok && i < seen.count; i++) {
        const struct tt_event *event = seen.items[i].event;
        struct tt_key script = {seen.items[i].track,
                                (uint64_t)tt_event_number(trace, event, "scriptId", 0), 0};
        uint32_t url = tt_event_string(trace, event, "url");
        uint32_t text = tt_event_string(trace, event, "sourceText");
        struct tt_unit *unit = unit_at(catalog, text ? tt_map_get(&urls, script) : url);
        ok = !url || tt_map_put(&urls, script, url);
        if (unit && text)
            unit->text = text;
        else if (unit && !unit->map_url)
            unit->map_url = tt_event_string(trace, event, "sourceMapUrl");
    }
    tt_map_release(&urls);
    free(seen.items);
    free(roles);
    return ok;
}

static bool collect_units(struct catalog *catalog)
{
    const struct tt_trace *trace = catalog->trace;
    for (uint32_t id = 1; id < trace->frames.count; id++)
        if (!add_frame(catalog, id))
            return false;
    for (uint32_t i = 0; i < trace->line_hits.count; i++) {
        struct tt_unit *unit =
            unit_at(catalog, trace->frames.items[trace->line_hits.items[i].frame].url);
        if (unit && !TT_PUSH(&unit->line_hits, i))
            return false;
    }
    for (size_t i = 0; i < trace->saved_maps.count; i++) {
        struct tt_saved_map saved = trace->saved_maps.items[i];
        struct tt_unit *unit = unit_at(catalog, saved.script_url);
        if (unit) {
            unit->map_url = saved.url;
            unit->saved_map = saved.text;
        }
    }
    for (uint32_t i = 0; i < trace->stored_sources.count; i++) {
        struct tt_unit *unit = unit_at(catalog, trace->stored_sources.items[i].url);
        if (unit && !TT_PUSH(&unit->stored, i))
            return false;
    }
    return !catalog->units.count || add_recorded_scripts(catalog);
}

/* What `list` can show of a script that no map has replaced. */
static bool keep_source(struct tt_trace *trace, const struct tt_symbol_path *symbol_path,
                        const struct tt_unit *unit)
{
    if (unit->text)
        return TT_PUSH(&trace->known_sources, (struct tt_known_source){unit->url, unit->text});
    struct tt_str name = tt_last_part(tt_url_path(tt_trace_text(trace, unit->url)));
    bool ok = true;
    for (size_t i = 0; ok && i < symbol_path->files.count; i++) {
        struct tt_str path = tt_str_of(symbol_path->files.items[i].path);
        if (tt_str_equal(tt_last_part(path), name))
            ok = TT_PUSH(&trace->known_sources,
                         (struct tt_known_source){unit->url, .path = tt_trace_intern(trace, path)});
    }
    return ok;
}

static void warn_of_unused_symbols(struct tt_trace *trace, const struct tt_symbol_path *symbol_path,
                                   const tt_units *units, bool used)
{
    struct tt_warnings *warnings = &trace->warnings;
    for (size_t i = 0; i < units->count; i++)
        if (units->items[i].mismatch && !units->items[i].renamed)
            tt_warn(warnings, TT_WARN_WRONG_SYMBOLS, 1, "%s",
                    tt_trace_text(trace, units->items[i].mismatch).ptr);
    if (symbol_path->first_path && !used && !warnings->of[TT_WARN_WRONG_SYMBOLS].count &&
        !warnings->of[TT_WARN_BROKEN_SYMBOLS].count)
        tt_warn(warnings, TT_WARN_UNUSED_SYMBOLS, 1, "%s", symbol_path->first_path);
}

void tt_apply_symbols(struct tt_trace *trace, const struct tt_symbol_path *symbol_path, bool search)
{
    struct catalog catalog = {trace};
    if (tt_trace_allocated(trace, collect_units(&catalog))) {
        bool used_modules = tt_rename_wasm(trace, symbol_path, &catalog.units);
        bool used_maps = tt_find_maps(trace, symbol_path, search, &catalog.units);
        warn_of_unused_symbols(trace, symbol_path, &catalog.units, used_modules || used_maps);
        for (size_t i = 0; search && i < catalog.units.count; i++)
            tt_check_unmapped_script(trace, &catalog.units.items[i]);
    }
    for (size_t i = 0; i < catalog.units.count; i++) {
        tt_trace_allocated(trace, keep_source(trace, symbol_path, &catalog.units.items[i]));
        free(catalog.units.items[i].frames.items);
        free(catalog.units.items[i].line_hits.items);
        free(catalog.units.items[i].stored.items);
    }
    free(catalog.units.items);
    tt_map_release(&catalog.indexes);
}
