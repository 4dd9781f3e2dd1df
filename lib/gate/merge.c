#include "gate/summary.h"

#include "base/sort.h"
#include "gate/mangled.h"
#include "gate/script_path.h"

struct merger {
    struct tt_summary *into;
    const struct tt_summary *from;
    struct tt_id_map moves; /* from a script's new path to the one that `into` knows it by */
};

static uint32_t copy_string(struct merger *merger, uint32_t string)
{
    return tt_summary_intern(merger->into, tt_summary_text(merger->from, string));
}

/* The scripts that only one of the two summaries has, as ids in `into`. */
struct unmatched {
    tt_ids old, new;
};

static bool find_unmatched(struct merger *merger, struct unmatched *unmatched)
{
    enum { IN_OLD = 1, IN_NEW = 2 };
    TT_VECTOR(uint8_t) seen = {0};
    size_t old_count = merger->into->entities.count;
    bool ok = true;
    for (size_t i = 0; ok && i < old_count + merger->from->entities.count; i++) {
        uint32_t script =
            i < old_count
                ? merger->into->entities.items[i].key.script
                : copy_string(merger, merger->from->entities.items[i - old_count].key.script);
        ok = TT_EXTEND(&seen, (size_t)script + 1);
        if (ok)
            seen.items[script] |= i < old_count ? IN_OLD : IN_NEW;
    }
    for (uint32_t script = 1; ok && script < seen.count; script++) {
        tt_ids *list = seen.items[script] == IN_OLD ? &unmatched->old : &unmatched->new;
        if (seen.items[script] == IN_OLD || seen.items[script] == IN_NEW)
            ok = TT_PUSH(list, script);
    }
    free(seen.items);
    return ok;
}

/* Ids differ between a baseline file and the traces it came from, so ties go by path. */
static int by_path(const void *a, const void *b, const void *summary)
{
    return tt_str_compare(tt_summary_text(summary, *(const uint32_t *)a),
                          tt_summary_text(summary, *(const uint32_t *)b));
}

/* The last few parts of a script's path. */
struct suffix {
    int64_t key; /* the same for the same parts, and lower for more of them */
    uint32_t script;
    bool is_new;
};

struct suffixes {
    TT_VECTOR(struct suffix) list;
    struct tt_pool parts;
    struct tt_map ids; /* by a suffix's first part, and the id of the rest */
};

static bool add_suffixes(struct suffixes *suffixes, struct tt_str path, struct suffix suffix)
{
    uint32_t id = 0;
    for (int64_t parts = 1; path.len && parts < INT32_MAX; parts++) {
        struct tt_str name = tt_script_name(path);
        path.len -= TT_MIN(path.len, name.len + 1);
        uint32_t part;
        if (!tt_pool_intern(&suffixes->parts, name, &part))
            return false;
        struct tt_key key = {part, id, 0};
        id = tt_map_get(&suffixes->ids, key);
        if (!id && !tt_map_put(&suffixes->ids, key, id = (uint32_t)suffixes->list.count + 1))
            return false;
        suffix.key = -(parts << 32 | id);
        if (!TT_PUSH(&suffixes->list, suffix))
            return false;
    }
    return true;
}

static bool list_suffixes(const struct tt_summary *summary, tt_ids *scripts, bool are_new,
                          struct suffixes *suffixes)
{
    bool ok = tt_sort(scripts->items, scripts->count, sizeof *scripts->items, by_path, summary);
    for (size_t i = 0; ok && i < scripts->count; i++) {
        struct tt_str path = tt_summary_text(summary, scripts->items[i]);
        ok = tt_script_is_rooted(path) ||
             add_suffixes(suffixes, path, (struct suffix){0, scripts->items[i], are_new});
    }
    return ok;
}

/* Among equal suffixes the old scripts come first, and each new one takes the first that is free.
 */
static bool pair_suffixes(const struct suffixes *suffixes, struct tt_id_map *moves)
{
    const struct suffix *list = suffixes->list.items;
    for (size_t old = 0, new = 0; new < suffixes->list.count; new ++) {
        if (list[old].key != list[new].key)
            old = new;
        while (old < new && !list[old].is_new && tt_id_map_get(moves, list[old].script))
            old++;
        bool pairs =
            list[new].is_new && !list[old].is_new && !tt_id_map_get(moves, list[new].script);
        if (pairs && !(tt_id_map_put(moves, list[new].script, list[old].script) &&
                       tt_id_map_put(moves, list[old].script, list[old].script)))
            return false;
    }
    return true;
}

/* Another checkout changes the start of every path. Pairing scripts one to one, by the longest
 * common suffix of their paths, follows that and still keeps cart/index.js apart from
 * search/index.js. */
static bool find_moves(struct merger *merger)
{
    struct unmatched unmatched = {0};
    struct suffixes suffixes = {0};
    bool ok =
        find_unmatched(merger, &unmatched) &&
        list_suffixes(merger->into, &unmatched.old, false, &suffixes) &&
        list_suffixes(merger->into, &unmatched.new, true, &suffixes) &&
        tt_sort_by_key(suffixes.list.items, suffixes.list.count, sizeof *suffixes.list.items) &&
        pair_suffixes(&suffixes, &merger->moves);
    free(unmatched.old.items);
    free(unmatched.new.items);
    free(suffixes.list.items);
    tt_pool_release(&suffixes.parts);
    tt_map_release(&suffixes.ids);
    return ok;
}

static void merge_entity(struct merger *merger, const struct tt_entity *from)
{
    struct tt_entity_key key = from->key;
    key.name = copy_string(merger, key.name);
    key.caller = copy_string(merger, key.caller);
    key.worker = copy_string(merger, key.worker);
    key.script = copy_string(merger, key.script);
    uint32_t moved = tt_id_map_get(&merger->moves, key.script);
    if (moved) {
        merger->into->out_of_memory |=
            !tt_id_map_put(&merger->into->moved_scripts, key.script, moved);
        key.script = moved;
    }

    struct tt_entity *entity = tt_summary_entity(merger->into, key);
    size_t first = merger->into->runs.count, end = first + from->runs.count;
    /* What was in the run before is likely to be in the rest. */
    bool is_usual = entity && entity->runs.count == first;
    if (!entity || (is_usual && !tt_entity_reserve(entity, merger->into->expected_runs)) ||
        !tt_entity_extend(entity, end)) {
        merger->into->out_of_memory = true;
        return;
    }
    for (size_t run = first; run < end; run++)
        tt_entity_copy_run(entity, run, from, run - first);
    entity->url = copy_string(merger, from->url);
    entity->line = from->line;
    entity->is_told_apart = from->is_told_apart;
}

static bool merge_units(struct merger *merger, struct tt_error *err)
{
    const struct tt_summary *from = merger->from;
    for (uint32_t view = 0; view < from->units.count; view++) {
        const char *known = tt_summary_unit(merger->into, view, TT_MEASURE_TOTAL);
        const char *unit = tt_summary_unit(from, view, TT_MEASURE_TOTAL);
        if (*known && *unit && strcmp(known, unit) != 0)
            return tt_fail(err, TT_ERROR_USAGE,
                           "%s is measured in %s, and the runs before it in %s; they cannot be "
                           "compared",
                           tt_summary_text(from, from->runs.items[0].name).ptr, unit, known);
        if (*unit)
            tt_summary_set_unit(merger->into, view, tt_str_of(unit));
    }
    return true;
}

/* Damage adds up. Advice, such as too few samples, is about one run, and is given for the first. */
static void merge_warnings(struct tt_warnings *into, const struct tt_warnings *from)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
        if (code == TT_WARN_SOURCE_DIFFERS) /* as it must, for a run from before a change */
            continue;
        if (!into->of[code].count)
            into->of[code] = from->of[code];
        else if (tt_warning_severity(code) == TT_DAMAGE || code == TT_WARN_NO_EVENTS)
            into->of[code].count = tt_add(into->of[code].count, from->of[code].count);
    }
}

bool tt_summary_merge(struct tt_summary *into, const struct tt_summary *from, struct tt_error *err)
{
    struct merger merger = {into, from};
    if (!merge_units(&merger, err))
        return false;
    bool ok = find_moves(&merger);
    for (size_t i = 0; ok && i < from->entities.count; i++)
        merge_entity(&merger, &from->entities.items[i]);
    for (size_t i = 0; ok && i < from->runs.count; i++) {
        struct tt_run run = from->runs.items[i];
        run.name = copy_string(&merger, run.name);
        for (enum tt_fact fact = 0; fact < TT_FACTS; fact++)
            run.benchmark.facts[fact] = copy_string(&merger, run.benchmark.facts[fact]);
        ok = TT_PUSH(&into->runs, run);
    }
    tt_summary_merge_symbols(into, from);
    merge_warnings(&into->warnings, &from->warnings);
    tt_id_map_release(&merger.moves);
    return (ok && !into->out_of_memory) || tt_fail_memory(err);
}
