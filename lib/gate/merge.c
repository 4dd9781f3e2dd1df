#include "gate/merge.h"

#include "base/sort.h"
#include "gate/script_path.h"

struct merger {
    struct tt_summary *into;
    const struct tt_summary *from;
    struct tt_id_map moves; /* from a script's new path to the one that `into` knows it by */
};

static uint32_t carry(struct merger *merger, uint32_t string)
{
    return tt_summary_intern(merger->into, tt_summary_text(merger->from, string));
}

/* The scripts that only one of the two summaries has, as ids in `into`. */
struct strays {
    tt_ids old, new;
};

static bool find_strays(struct merger *merger, struct strays *strays)
{
    enum { IN_OLD = 1, IN_NEW = 2 };
    TT_VECTOR(uint8_t) seen = {0};
    size_t old_count = merger->into->subjects.count;
    bool ok = true;
    for (size_t i = 0; ok && i < old_count + merger->from->subjects.count; i++) {
        uint32_t script =
            i < old_count ? merger->into->subjects.items[i].is.script
                          : carry(merger, merger->from->subjects.items[i - old_count].is.script);
        ok = TT_EXTEND(&seen, (size_t)script + 1);
        if (ok)
            seen.items[script] |= i < old_count ? IN_OLD : IN_NEW;
    }
    for (uint32_t script = 1; ok && script < seen.count; script++) {
        tt_ids *list = seen.items[script] == IN_OLD ? &strays->old : &strays->new;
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
struct ending {
    int64_t key; /* the same for the same parts, and lower for more of them */
    uint32_t script;
    bool is_new;
};

struct endings {
    TT_VECTOR(struct ending) list;
    struct tt_pool parts;
    struct tt_map ids; /* by an ending's first part, and the id of the rest */
};

static bool add_endings(struct endings *endings, struct tt_str path, struct ending ending)
{
    uint32_t id = 0;
    for (int64_t parts = 1; path.len && parts < INT32_MAX; parts++) {
        struct tt_str name = tt_script_name(path);
        path.len -= TT_MIN(path.len, name.len + 1);
        uint32_t part;
        if (!tt_pool_intern(&endings->parts, name, &part))
            return false;
        struct tt_key key = {part, id, 0};
        id = tt_map_get(&endings->ids, key);
        if (!id && !tt_map_put(&endings->ids, key, id = (uint32_t)endings->list.count + 1))
            return false;
        ending.key = -(parts << 32 | id);
        if (!TT_PUSH(&endings->list, ending))
            return false;
    }
    return true;
}

static bool list_endings(const struct tt_summary *summary, tt_ids *scripts, bool are_new,
                         struct endings *endings)
{
    bool ok = tt_sort(scripts->items, scripts->count, sizeof *scripts->items, by_path, summary);
    for (size_t i = 0; ok && i < scripts->count; i++) {
        struct tt_str path = tt_summary_text(summary, scripts->items[i]);
        ok = tt_script_is_rooted(path) ||
             add_endings(endings, path, (struct ending){0, scripts->items[i], are_new});
    }
    return ok;
}

/* Among equal endings the old scripts come first, and each new one takes the first that is free. */
static bool pair_endings(const struct endings *endings, struct tt_id_map *moves)
{
    const struct ending *list = endings->list.items;
    for (size_t old = 0, new = 0; new < endings->list.count; new ++) {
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

/* Another checkout changes the start of every path. Pairing scripts one to one, by the longest ends
 * of their paths, follows that and still keeps cart/index.js apart from search/index.js. */
static bool find_moves(struct merger *merger)
{
    struct strays strays = {0};
    struct endings endings = {0};
    bool ok = find_strays(merger, &strays) &&
              list_endings(merger->into, &strays.old, false, &endings) &&
              list_endings(merger->into, &strays.new, true, &endings) &&
              tt_sort_by_key(endings.list.items, endings.list.count, sizeof *endings.list.items) &&
              pair_endings(&endings, &merger->moves);
    free(strays.old.items);
    free(strays.new.items);
    free(endings.list.items);
    tt_pool_release(&endings.parts);
    tt_map_release(&endings.ids);
    return ok;
}

static void merge_subject(struct merger *merger, const struct tt_subject *from)
{
    struct tt_identity is = from->is;
    is.name = carry(merger, is.name);
    is.caller = carry(merger, is.caller);
    is.script = carry(merger, is.script);
    uint32_t moved = tt_id_map_get(&merger->moves, is.script);
    is.script = moved ? moved : is.script;

    struct tt_subject *subject = tt_summary_subject(merger->into, is);
    if (!subject || !TT_EXTEND(&subject->runs, merger->into->runs.count) ||
        !TT_APPEND(&subject->runs, from->runs.items, from->runs.count)) {
        merger->into->out_of_memory = true;
        return;
    }
    subject->url = carry(merger, from->url);
    subject->line = from->line;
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

void tt_warnings_merge(struct tt_warnings *into, const struct tt_warnings *from)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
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
    for (size_t i = 0; ok && i < from->subjects.count; i++)
        merge_subject(&merger, &from->subjects.items[i]);
    for (size_t i = 0; ok && i < from->runs.count; i++) {
        struct tt_run run = from->runs.items[i];
        run.name = carry(&merger, run.name);
        ok = TT_PUSH(&into->runs, run);
    }
    tt_warnings_merge(&into->warnings, &from->warnings);
    tt_id_map_release(&merger.moves);
    return (ok && !into->out_of_memory) || tt_fail_memory(err);
}
