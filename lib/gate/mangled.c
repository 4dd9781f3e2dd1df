#include "gate/mangled.h"

#include "base/sort.h"
#include "symbols/demangle.h"

/* The symbols of a name are a list in `symbols`, which starts after 0 and ends with the name. */
static uint32_t symbol_after(const struct tt_summary *summary, uint32_t name, uint32_t symbol)
{
    return tt_map_get(&summary->symbols, (struct tt_key){name, symbol, 0});
}

static void add_symbol(struct tt_summary *summary, uint32_t name, uint32_t symbol)
{
    if (!name || !symbol || symbol_after(summary, name, symbol))
        return;
    uint32_t first = symbol_after(summary, name, 0);
    summary->out_of_memory |=
        !tt_map_put(&summary->symbols, (struct tt_key){name, symbol, 0}, first ? first : name) ||
        !tt_map_put(&summary->symbols, (struct tt_key){name, 0, 0}, symbol);
}

static void copy_symbol(struct tt_summary *summary, const struct tt_pool *strings, uint32_t name,
                        uint32_t symbol)
{
    if (symbol)
        add_symbol(summary, tt_summary_intern(summary, tt_pool_get(strings, name)),
                   tt_summary_intern(summary, tt_pool_get(strings, symbol)));
}

void tt_summary_add_trace_symbols(struct tt_summary *summary, const struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->frames.count; id++)
        copy_symbol(summary, &trace->strings, trace->frames.items[id].name,
                    trace->frames.items[id].symbol);
}

void tt_summary_merge_symbols(struct tt_summary *into, const struct tt_summary *from)
{
    for (size_t i = 0; i < from->symbols.entries.count; i++) {
        struct tt_key key = from->symbols.entries.items[i].key;
        copy_symbol(into, &from->strings, (uint32_t)key.a, (uint32_t)key.b);
    }
}

static int by_text(const void *a, const void *b, const void *summary)
{
    return tt_str_compare(tt_summary_text(summary, *(const uint32_t *)a),
                          tt_summary_text(summary, *(const uint32_t *)b));
}

bool tt_summary_list_symbols(const struct tt_summary *summary, tt_ids *symbols)
{
    for (size_t i = 0; i < summary->symbols.entries.count; i++) {
        uint32_t symbol = (uint32_t)summary->symbols.entries.items[i].key.b;
        if (symbol && !TT_PUSH(symbols, symbol))
            return false;
    }
    return tt_sort(symbols->items, symbols->count, sizeof *symbols->items, by_text, summary);
}

bool tt_summary_name_matches(const struct tt_summary *summary, const struct tt_pattern *pattern,
                             uint32_t name)
{
    for (uint32_t symbol = 0; (symbol = symbol_after(summary, name, symbol)) && symbol != name;)
        if (tt_pattern_matches(pattern, tt_summary_text(summary, symbol)))
            return true;
    return tt_pattern_matches(pattern, tt_summary_text(summary, name));
}

/* Baseline files with mangled names. */

struct renamer {
    struct tt_summary *summary;
    const tt_views *views;
    struct tt_id_map names; /* by symbol */
    const char *path;
};

static bool has_function_name(const struct renamer *renamer, struct tt_entity_key key)
{
    return !tt_entity_kind_is_request(key.kind) && !renamer->views->items[key.view].as_recorded;
}

static uint32_t readable(const struct renamer *renamer, uint32_t symbol)
{
    uint32_t name = tt_id_map_get(&renamer->names, symbol);
    return name ? name : symbol;
}

static void add_entity(const struct renamer *renamer, const struct tt_entity *old,
                       struct tt_entity_key key)
{
    struct tt_summary *summary = renamer->summary;
    struct tt_entity *entity = tt_summary_entity(summary, key);
    if (!entity || !tt_entity_extend(entity, old->runs.count)) {
        summary->out_of_memory = true;
        return;
    }
    entity->url = old->url;
    entity->line = old->line;
    if (!tt_entity_add(entity, old) && !tt_entity_kind_is_caller(key.kind))
        tt_warn(&summary->warnings, TT_WARN_MANGLED_BASELINE, 1, "in %s, first %.100s",
                renamer->path, tt_summary_text(summary, key.name).ptr);
}

/* A call between two symbols of one function is now recursion, which its total counts once. */
static void subtract_call(struct tt_summary *summary, const struct tt_entity *call,
                          struct tt_entity_key key)
{
    const struct tt_entity *function = tt_summary_find(summary, tt_function_key(key));
    for (size_t run = 0; function && run < function->runs.count; run++) {
        int64_t *values = tt_entity_run(function, run)->of;
        int64_t total = values[TT_MEASURE_TOTAL] - tt_entity_value(call, run, TT_MEASURE_TOTAL);
        values[TT_MEASURE_TOTAL] = TT_MAX(total, values[TT_MEASURE_SELF]);
    }
}

/* A view's functions come before its callers. */
static void rename_entities(const struct renamer *renamer)
{
    struct tt_summary *summary = renamer->summary;
    struct tt_entity *old = summary->entities.items;
    size_t count = summary->entities.count;
    memset(&summary->entities, 0, sizeof summary->entities);
    tt_map_release(&summary->indexes);
    for (size_t i = 0; i < count; i++) {
        struct tt_entity_key key = old[i].key;
        if (has_function_name(renamer, key)) {
            key.name = readable(renamer, key.name);
            key.caller = readable(renamer, key.caller);
        }
        if (key.kind == TT_ENTITY_CALLER && key.name == key.caller &&
            old[i].key.name != old[i].key.caller)
            subtract_call(summary, &old[i], key);
        else
            add_entity(renamer, &old[i], key);
        free(old[i].runs.items);
    }
    free(old);
}

void tt_summary_demangle(struct tt_summary *summary, const tt_views *views, tt_ids *symbols,
                         const char *path)
{
    struct renamer renamer = {summary, views, .path = path};
    size_t listed = symbols->count;
    bool ok = true;
    for (size_t i = 0; ok && i < summary->entities.count; i++) {
        struct tt_entity_key key = summary->entities.items[i].key;
        if (has_function_name(&renamer, key) && !tt_entity_kind_is_caller(key.kind) &&
            tt_looks_mangled(tt_summary_text(summary, key.name)))
            ok = TT_PUSH(symbols, key.name);
    }
    ok = ok && tt_demangle(&summary->strings, symbols, &renamer.names, &summary->warnings);
    for (size_t i = 0; ok && i < symbols->count; i++)
        add_symbol(summary, tt_id_map_get(&renamer.names, symbols->items[i]), symbols->items[i]);
    if (ok && symbols->count > listed)
        rename_entities(&renamer);
    summary->out_of_memory |= !ok;
    tt_id_map_release(&renamer.names);
}
