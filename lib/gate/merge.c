#include "gate/merge.h"

#include "base/sort.h"
#include "gate/script.h"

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

struct pairing {
    size_t likeness;
    uint32_t old, new;
};

typedef TT_VECTOR(struct pairing) pairings;

/* Ties go by path, since ids differ between a baseline file and the traces it came from. */
static int most_alike_first(const void *a, const void *b, const void *summary)
{
    const struct pairing *x = a, *y = b;
    int order = TT_COMPARE(y->likeness, x->likeness);
    if (!order)
        order = tt_str_compare(tt_summary_text(summary, x->old), tt_summary_text(summary, y->old));
    return order
               ? order
               : tt_str_compare(tt_summary_text(summary, x->new), tt_summary_text(summary, y->new));
}

static bool list_pairings(const struct tt_summary *summary, const struct strays *strays,
                          pairings *list)
{
    for (size_t i = 0; i < strays->old.count; i++) {
        for (size_t j = 0; j < strays->new.count; j++) {
            struct pairing pairing = {0, strays->old.items[i], strays->new.items[j]};
            pairing.likeness = tt_script_likeness(tt_summary_text(summary, pairing.old),
                                                  tt_summary_text(summary, pairing.new));
            if (pairing.likeness && !TT_PUSH(list, pairing))
                return false;
        }
    }
    return tt_sort(list->items, list->count, sizeof *list->items, most_alike_first, summary);
}

/* Another checkout changes the start of every path. Pairing scripts one to one, by the ends of
 * their paths, follows that and still keeps cart/index.js apart from search/index.js. */
static bool find_moves(struct merger *merger)
{
    struct strays strays = {0};
    pairings list = {0};
    struct tt_id_map *moves = &merger->moves;
    bool ok = find_strays(merger, &strays) && list_pairings(merger->into, &strays, &list);
    for (size_t i = 0; ok && i < list.count; i++) {
        struct pairing pairing = list.items[i];
        if (!tt_id_map_get(moves, pairing.old) && !tt_id_map_get(moves, pairing.new))
            ok = tt_id_map_put(moves, pairing.new, pairing.old) &&
                 tt_id_map_put(moves, pairing.old, pairing.old);
    }
    free(strays.old.items);
    free(strays.new.items);
    free(list.items);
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
