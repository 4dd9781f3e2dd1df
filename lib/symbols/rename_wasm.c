/* Stripping a module moves nothing, so the unstripped one has each function at the offset that the
 * profile gives as its column. That, and not the file's name, tells which module is which. */
#include "runtime/topics.h"
#include "symbols/code_units.h"
#include "symbols/url.h"
#include "symbols/wasm_map.h"

/* How well a module suits a unit. */
enum grade { NO_FIT, UNCHECKED, BY_OFFSETS, BY_OFFSETS_AND_NAME };

/* A module from the symbol path, with the map beside it. */
struct offer {
    const struct tt_symbol_file *file;
    struct tt_wasm_module module;
    struct tt_source_map map;
    uint32_t map_path; /* a string; 0 if it has no map */
    bool map_fits;
};

/* What is learnt of a function: its name from a module, or the rest from a map. */
struct symbol {
    uint32_t name, url, line, column;
};

struct choice {
    enum grade grade;
    TT_VECTOR(struct symbol) symbols; /* for each of the unit's frames */
    bool is_ambiguous;                /* another module suits it as well, and has other symbols */
};

/* The two may come from different copies of a module. */
struct choices {
    struct choice names, lines;
};

static struct tt_str stem_of(struct tt_str path)
{
    struct tt_str name = tt_last_part(path), stem = name;
    tt_str_split(&name, '.', &stem);
    return stem;
}

static bool has_same_name(const struct tt_trace *trace, const struct tt_unit *unit,
                          const struct offer *offer)
{
    return tt_same_unescaped(stem_of(tt_url_path(tt_trace_text(trace, unit->url))),
                             stem_of(tt_str_of(offer->file->path)));
}

static bool has_unnamed(const struct tt_trace *trace, const struct tt_unit *unit)
{
    for (size_t i = 0; i < unit->frames.count; i++)
        if (tt_wasm_index_of(tt_frame_name(trace, unit->frames.items[i])) != TT_NONE)
            return true;
    return false;
}

static bool has_offset(const struct tt_frame *frame)
{
    return frame->column > 1;
}

/* The module's function with the frame's index and offset, as far as it has those, or NULL. */
static const struct tt_wasm_function *function_of(const struct tt_trace *trace, uint32_t id,
                                                  const struct tt_wasm_module *module)
{
    const struct tt_frame *frame = &trace->frames.items[id];
    int64_t index = tt_wasm_index_of(tt_frame_name(trace, id));
    const struct tt_wasm_function *function = NULL;
    if (index == TT_NONE && has_offset(frame))
        function = tt_wasm_function_at(module, frame->column - 1);
    else if ((uint64_t)index < module->functions.count)
        function = &module->functions.items[index];
    bool is_elsewhere = function && has_offset(frame) && function->offset != frame->column - 1;
    return is_elsewhere ? NULL : function;
}

static enum grade grade_of(const struct tt_trace *trace, const struct tt_unit *unit,
                           const struct offer *offer)
{
    bool checked = false;
    for (size_t i = 0; i < unit->frames.count; i++) {
        uint32_t id = unit->frames.items[i];
        bool is_placed = has_offset(&trace->frames.items[id]);
        if ((is_placed || tt_wasm_index_of(tt_frame_name(trace, id)) != TT_NONE) &&
            !function_of(trace, id, &offer->module))
            return NO_FIT;
        checked |= is_placed;
    }
    bool same_name = has_same_name(trace, unit, offer);
    if (checked)
        return same_name ? BY_OFFSETS_AND_NAME : BY_OFFSETS;
    return same_name || (offer->file->named && !unit->url) ? UNCHECKED : NO_FIT;
}

typedef struct symbol symbol_finder(struct tt_trace *trace, uint32_t frame,
                                    const struct offer *offer);

static struct symbol find_name(struct tt_trace *trace, uint32_t frame, const struct offer *offer)
{
    if (tt_wasm_index_of(tt_frame_name(trace, frame)) == TT_NONE)
        return (struct symbol){0};
    return (struct symbol){tt_trace_intern(trace, function_of(trace, frame, &offer->module)->name)};
}

/* A module that was compiled from bytes has no real URL, so sources are relative to the map. */
static struct symbol find_line(struct tt_trace *trace, uint32_t frame, const struct offer *offer)
{
    const struct tt_wasm_function *function = function_of(trace, frame, &offer->module);
    const struct tt_mapping *origin = function ? tt_wasm_origin(&offer->map, function) : NULL;
    if (!origin)
        return (struct symbol){0};
    uint32_t url = tt_intern_source_url(trace, tt_trace_text(trace, offer->map_path), &offer->map,
                                        origin->source);
    return (struct symbol){0, url, origin->original.line + 1, origin->original.column + 1};
}

static void choose(struct tt_trace *trace, const struct tt_unit *unit, const struct offer *offer,
                   symbol_finder *find, struct choice *choice)
{
    enum grade grade = grade_of(trace, unit, offer);
    if (grade == NO_FIT || grade < choice->grade ||
        !tt_trace_allocated(trace, TT_EXTEND(&choice->symbols, unit->frames.count)))
        return;
    bool differs = false;
    for (size_t i = 0; i < unit->frames.count; i++) {
        struct symbol symbol = find(trace, unit->frames.items[i], offer);
        differs |= memcmp(&symbol, &choice->symbols.items[i], sizeof symbol) != 0;
        choice->symbols.items[i] = symbol;
    }
    choice->is_ambiguous = grade == choice->grade && (differs || choice->is_ambiguous);
    choice->grade = grade;
}

/* What keeps the offer from giving the unit what it was meant to, or NULL. */
static const char *objection_to(const struct tt_trace *trace, const struct tt_unit *unit,
                                const struct offer *offer)
{
    bool wants_names = has_unnamed(trace, unit), fits = grade_of(trace, unit, offer) != NO_FIT;
    bool is_meant = offer->file->named || has_same_name(trace, unit, offer);
    if (offer->map_path && fits && !offer->map_fits)
        return "has the source map of another build than";
    if (wants_names && !offer->module.has_names)
        return "has no name section for";
    if (!fits && (wants_names || (offer->map_path && is_meant)))
        return "has its functions at other offsets than";
    return NULL;
}

static void consider(struct tt_trace *trace, struct tt_unit *unit, const struct offer *offer,
                     struct choices *choices)
{
    const char *objection = unit->mismatch ? NULL : objection_to(trace, unit, offer);
    if (objection)
        unit->mismatch = tt_trace_intern_format(trace, "%.400s %s %.400s", offer->file->path,
                                                objection, tt_trace_text(trace, unit->url).ptr);
    if (offer->module.has_names && has_unnamed(trace, unit))
        choose(trace, unit, offer, find_name, &choices->names);
    if (offer->map_fits && unit->url)
        choose(trace, unit, offer, find_line, &choices->lines);
}

/* The map is called after the module, or else has the name that ends the module's URL for it. */
static void read_map(struct tt_trace *trace, struct offer *offer)
{
    struct tt_str module = tt_str_of(offer->file->path);
    struct tt_str folder = {module.ptr, module.len - tt_last_part(module).len};
    struct tt_str name = tt_last_part(tt_url_path(offer->module.map_url));
    const uint32_t paths[] = {
        tt_trace_intern_format(trace, "%s.map", module.ptr),
        tt_trace_intern_format(trace, "%.*s%.*s", TT_STR_ARGS(folder), TT_STR_ARGS(name))};
    tt_chars text = {0};
    for (size_t i = 0; i < TT_COUNT(paths); i++) {
        const char *path = tt_trace_text(trace, paths[i]).ptr;
        if (!tt_symbols_read(trace, path, &text))
            continue;
        if (tt_symbols_parse_map(trace, tt_chars_text(&text), path, &offer->map))
            offer->map_path = paths[i];
        break;
    }
    offer->map_fits = offer->map_path && tt_wasm_map_fits(&offer->map, &offer->module);
    free(text.items);
}

static void offer_module(struct tt_trace *trace, const struct tt_symbol_file *file,
                         const tt_units *units, struct choices *choices)
{
    tt_chars bytes = {0};
    struct offer offer = {file, .module.map_url = tt_str_of("")};
    bool is_read = tt_symbols_read(trace, file->path, &bytes);
    bool is_parsed = is_read && tt_wasm_parse(tt_chars_text(&bytes), &offer.module);
    if (is_parsed)
        read_map(trace, &offer);
    else if (is_read)
        tt_symbols_warn_broken(trace, file->path, offer.module.problem);
    for (size_t i = 0; is_parsed && i < units->count; i++)
        if (units->items[i].is_wasm)
            consider(trace, &units->items[i], &offer, &choices[i]);
    tt_source_map_release(&offer.map);
    free(offer.module.functions.items);
    free(bytes.items);
}

static void apply_symbol(struct tt_trace *trace, struct tt_frame *frame, struct symbol symbol)
{
    frame->name = symbol.name ? symbol.name : frame->name;
    if (!symbol.url)
        return;
    frame->type = TT_FRAME_WASM; /* which its URL no longer shows */
    frame->module = frame->url;
    frame->url = symbol.url;
    frame->line = symbol.line;
    frame->column = symbol.column;
    struct tt_known_source source = {symbol.url, .path = symbol.url};
    tt_trace_allocated(trace, TT_PUSH(&trace->known_sources, source));
}

static void apply_choice(struct tt_trace *trace, struct tt_unit *unit, const struct choice *choice)
{
    if (choice->is_ambiguous)
        unit->mismatch =
            tt_trace_intern_format(trace, "several modules fit %.400s, with different symbols",
                                   tt_trace_text(trace, unit->url).ptr);
    if (choice->grade == NO_FIT || choice->is_ambiguous)
        return;
    unit->renamed = true;
    for (size_t i = 0; i < unit->frames.count; i++)
        apply_symbol(trace, &trace->frames.items[unit->frames.items[i]], choice->symbols.items[i]);
}

/* V8 counts every sample of a module on its line 1. */
static void forget_line_hits(struct tt_trace *trace, const struct tt_unit *unit)
{
    for (size_t i = 0; i < unit->line_hits.count; i++) {
        struct tt_line_hits *hits = &trace->line_hits.items[unit->line_hits.items[i]];
        hits->line = trace->frames.items[hits->frame].module ? 0 : hits->line;
    }
}

bool tt_rename_wasm(struct tt_trace *trace, const struct tt_symbol_path *symbol_path,
                    const tt_units *units)
{
    struct choices *choices = tt_allocate(units->count, sizeof *choices);
    if (!tt_trace_allocated(trace, choices != NULL))
        return false;
    bool is_needed = false, used = false;
    for (size_t i = 0; i < units->count; i++)
        is_needed |= units->items[i].is_wasm;
    for (size_t i = 0; i < symbol_path->files.count; i++) {
        const struct tt_symbol_file *file = &symbol_path->files.items[i];
        if (file->type == TT_SYMBOLS_WASM && (is_needed || file->named))
            offer_module(trace, file, units, choices);
    }
    for (size_t i = 0; i < units->count; i++) {
        apply_choice(trace, &units->items[i], &choices[i].names);
        apply_choice(trace, &units->items[i], &choices[i].lines);
        forget_line_hits(trace, &units->items[i]);
        used |= units->items[i].renamed;
        free(choices[i].names.symbols.items);
        free(choices[i].lines.symbols.items);
    }
    free(choices);
    return used;
}
