/* Stripping a module moves nothing, so the unstripped one has each function at the offset that the
 * profile gives as its column. That, and not the file's name, tells which module is which. */
#include "runtime/topics.h"
#include "symbols/code_units.h"
#include "symbols/url.h"
#include "symbols/wasm.h"

/* How well a module suits a unit. */
enum grade { NO_FIT, UNCHECKED, BY_OFFSETS, BY_OFFSETS_AND_NAME };

struct choice {
    enum grade grade;
    tt_ids names;      /* for each of the unit's frames, or 0 */
    bool is_ambiguous; /* another module suits it as well, and has other names */
};

static struct tt_str stem_of(struct tt_str path)
{
    struct tt_str name = tt_last_part(path), stem = name;
    tt_str_split(&name, '.', &stem);
    return stem;
}

static size_t count_unnamed(const struct tt_trace *trace, const struct tt_unit *unit)
{
    size_t count = 0;
    for (size_t i = 0; unit->is_wasm && i < unit->frames.count; i++)
        count += tt_wasm_index_of(tt_frame_name(trace, unit->frames.items[i])) != TT_NONE;
    return count;
}

static enum grade grade_of(const struct tt_trace *trace, const struct tt_unit *unit,
                           const struct tt_wasm_module *module, const struct tt_symbol_file *file)
{
    bool checked = false;
    for (size_t i = 0; i < unit->frames.count; i++) {
        int64_t index = tt_wasm_index_of(tt_frame_name(trace, unit->frames.items[i]));
        uint32_t column = trace->frames.items[unit->frames.items[i]].column;
        if (index == TT_NONE)
            continue;
        if ((uint64_t)index >= module->functions.count ||
            (column > 1 && module->functions.items[index].offset != column - 1))
            return NO_FIT;
        checked |= column > 1;
    }
    bool same_name = tt_same_unescaped(stem_of(tt_url_path(tt_trace_text(trace, unit->url))),
                                       stem_of(tt_str_of(file->path)));
    if (checked)
        return same_name ? BY_OFFSETS_AND_NAME : BY_OFFSETS;
    return same_name || (file->named && !unit->url) ? UNCHECKED : NO_FIT;
}

static void consider(struct tt_trace *trace, struct tt_unit *unit,
                     const struct tt_wasm_module *module, const struct tt_symbol_file *file,
                     struct choice *choice)
{
    enum grade grade = grade_of(trace, unit, module, file);
    if (!unit->mismatch && (!module->has_names || grade == NO_FIT))
        unit->mismatch = tt_trace_intern_format(
            trace,
            module->has_names ? "%.400s has its functions at other offsets than %.400s"
                              : "%.400s has no name section for %.400s",
            file->path, tt_trace_text(trace, unit->url).ptr);
    if (!module->has_names || grade == NO_FIT || grade < choice->grade ||
        !tt_trace_allocated(trace, TT_EXTEND(&choice->names, unit->frames.count)))
        return;
    bool differs = false;
    for (size_t i = 0; i < unit->frames.count; i++) {
        int64_t index = tt_wasm_index_of(tt_frame_name(trace, unit->frames.items[i]));
        uint32_t name =
            index == TT_NONE ? 0 : tt_trace_intern(trace, module->functions.items[index].name);
        differs |= name != choice->names.items[i];
        choice->names.items[i] = name;
    }
    choice->is_ambiguous = grade == choice->grade && (differs || choice->is_ambiguous);
    choice->grade = grade;
}

static void offer_module(struct tt_trace *trace, const struct tt_symbol_file *file,
                         const tt_units *units, struct choice *choices)
{
    tt_chars bytes = {0};
    struct tt_wasm_module module = {0};
    bool is_read = tt_symbols_read(trace, file->path, &bytes);
    bool is_parsed = is_read && tt_wasm_parse(tt_chars_text(&bytes), &module);
    if (is_read && !is_parsed)
        tt_symbols_warn_broken(trace, file->path, module.problem);
    for (size_t i = 0; is_parsed && i < units->count; i++)
        if (count_unnamed(trace, &units->items[i]))
            consider(trace, &units->items[i], &module, file, &choices[i]);
    free(module.functions.items);
    free(bytes.items);
}

static void apply_choice(struct tt_trace *trace, struct tt_unit *unit, const struct choice *choice)
{
    if (choice->is_ambiguous)
        unit->mismatch =
            tt_trace_intern_format(trace, "several modules fit %.400s, with different names",
                                   tt_trace_text(trace, unit->url).ptr);
    unit->renamed = choice->grade != NO_FIT && !choice->is_ambiguous;
    for (size_t i = 0; unit->renamed && i < unit->frames.count; i++)
        if (choice->names.items[i])
            trace->frames.items[unit->frames.items[i]].name = choice->names.items[i];
}

bool tt_rename_wasm(struct tt_trace *trace, const struct tt_symbol_path *symbol_path,
                    const tt_units *units)
{
    struct choice *choices = tt_allocate(units->count, sizeof *choices);
    if (!tt_trace_allocated(trace, choices != NULL))
        return false;
    bool is_needed = false, used = false;
    for (size_t i = 0; i < units->count; i++)
        is_needed |= count_unnamed(trace, &units->items[i]) > 0;
    for (size_t i = 0; i < symbol_path->files.count; i++) {
        const struct tt_symbol_file *file = &symbol_path->files.items[i];
        if (file->type == TT_SYMBOLS_WASM && (is_needed || file->named))
            offer_module(trace, file, units, choices);
    }
    for (size_t i = 0; i < units->count; i++) {
        apply_choice(trace, &units->items[i], &choices[i]);
        used |= units->items[i].renamed;
        free(choices[i].names.items);
    }
    free(choices);
    return used;
}
