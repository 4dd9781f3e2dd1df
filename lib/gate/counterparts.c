#include "gate/counterparts.h"

#include <math.h>

#include "base/sort.h"
#include "gate/align.h"
#include "gate/student.h"

/* A smaller function may be missing from a run just because no sample fell in it. */
#define MIN_SHARE 0.005

/* A function is taken for a renamed one only if the lesser time is this much of the greater. */
#define MIN_CLOSENESS 0.5

/* Matching takes time for each possible pair, so longer lists are left as they are. */
enum { MAX_PAIRS = 1 << 22, MIN_STEADY_RUNS = 3 };

enum side { BASE, NEW, SIDES };

/* A function as one side has it. */
struct presence {
    double time, share; /* its total: the median of the runs that have it */
    size_t runs;
    uint32_t caller; /* the name through which most of its time came */
    int64_t caller_time;
};

struct function {
    struct presence on[SIDES];
    uint32_t counterpart; /* of the base's function: an entity's index, from 1 */
    bool is_taken;        /* the new side's function is a counterpart */
};

struct matcher {
    struct tt_summary *summary;
    uint32_t view;
    struct tt_side sides[SIDES];
    struct function *functions; /* by entity */
    tt_ids lists[SIDES];        /* of the entities that are being matched */
    uint8_t *name_sides;        /* by string: a bit for each side with a function of that name */
};

static struct tt_entity *entity_at(const struct matcher *matcher, uint32_t index)
{
    return &matcher->summary->entities.items[index];
}

static const struct presence *presence_of(const struct matcher *matcher, uint32_t index,
                                          enum side side)
{
    return &matcher->functions[index].on[side];
}

/* The index of the function that an entity is, or is a caller of, from 1. */
static uint32_t find_function(const struct matcher *matcher, const struct tt_entity *entity)
{
    if (entity->key.view != matcher->view || !tt_entity_kind_is_of_function(entity->key.kind))
        return 0;
    const struct tt_entity *function =
        tt_entity_kind_is_caller(entity->key.kind)
            ? tt_summary_find(matcher->summary, tt_function_key(entity->key))
            : entity;
    return function ? (uint32_t)(function - matcher->summary->entities.items) + 1 : 0;
}

static void measure_function(const struct matcher *matcher, const struct tt_entity *entity,
                             struct tt_side side, struct presence *presence, double *scratch)
{
    double wholes = 0, times = 0;
    for (struct tt_side run = {side.first, 1}; run.first < side.first + side.count; run.first++) {
        if (!tt_entity_is_present(entity, run))
            continue;
        times += scratch[presence->runs++] =
            (double)tt_entity_value(entity, run.first, TT_MEASURE_TOTAL);
        wholes += (double)tt_summary_total(matcher->summary, matcher->view, run.first);
    }
    presence->time = presence->runs ? tt_median(scratch, presence->runs) : 0;
    presence->share = wholes > 0 ? times / wholes : 0;
}

static void keep_main_caller(const struct matcher *matcher, const struct tt_entity *caller,
                             struct tt_side side, struct presence *presence)
{
    int64_t time = 0;
    for (size_t run = side.first; run < side.first + side.count; run++)
        time = tt_add(time, tt_entity_value(caller, run, TT_MEASURE_TOTAL));
    /* The order of entities differs between a baseline file and its traces, so ties go by name. */
    if (time > presence->caller_time ||
        (time == presence->caller_time &&
         tt_str_compare(tt_summary_text(matcher->summary, caller->key.caller),
                        tt_summary_text(matcher->summary, presence->caller)) < 0)) {
        presence->caller = caller->key.caller;
        presence->caller_time = time;
    }
}

static bool survey(struct matcher *matcher)
{
    double *scratch = tt_allocate(matcher->summary->runs.count, sizeof *scratch);
    matcher->name_sides = tt_allocate(matcher->summary->strings.strings.count + 1, 1);
    bool ok = scratch && matcher->name_sides;
    for (uint32_t i = 0; ok && i < matcher->summary->entities.count; i++) {
        const struct tt_entity *entity = entity_at(matcher, i);
        uint32_t function = find_function(matcher, entity);
        for (enum side side = BASE; function && side < SIDES; side++) {
            struct presence *presence = &matcher->functions[function - 1].on[side];
            if (tt_entity_kind_is_caller(entity->key.kind)) {
                keep_main_caller(matcher, entity, matcher->sides[side], presence);
            } else {
                measure_function(matcher, entity, matcher->sides[side], presence, scratch);
                matcher->name_sides[entity->key.name] |= (uint8_t)(presence->runs ? 1U << side : 0);
            }
        }
    }
    free(scratch);
    return ok;
}

/* Two callers that each exist on only one side may have been renamed themselves. */
static bool have_like_callers(const struct matcher *matcher, const struct presence *old,
                              const struct presence *new)
{
    const uint8_t *sides = matcher->name_sides;
    return old->caller == new->caller ||
           (sides[old->caller] == 1U << BASE && sides[new->caller] == 1U << NEW);
}

static double ratio_of(double a, double b)
{
    return a == b ? 1 : fmin(a, b) / fmax(a, b);
}

/* A large share cannot double, but its odds can. The margin keeps those of a whole run finite. */
static double odds_of(double share)
{
    return share / (1.1 - fmin(share, 1));
}

/* From 0 to 1. Another machine changes all times, and another function's growth all shares. */
static double closeness_of(const struct presence *old, const struct presence *new)
{
    return fmax(ratio_of(old->time, new->time), ratio_of(odds_of(old->share), odds_of(new->share)));
}

static void pair_listed(void *context, size_t old, size_t new)
{
    struct matcher *matcher = context;
    uint32_t counterpart = matcher->lists[NEW].items[new];
    matcher->functions[matcher->lists[BASE].items[old]].counterpart = counterpart + 1;
    matcher->functions[counterpart].is_taken = true;
}

static bool has_too_many_pairs(const struct matcher *matcher)
{
    return (uint64_t)matcher->lists[BASE].count * matcher->lists[NEW].count > MAX_PAIRS;
}

/* Anonymous functions. An edit shifts their lines, but mostly leaves their order. */

static double score_anonymous(const void *context, size_t old_place, size_t new_place)
{
    const struct matcher *matcher = context;
    uint32_t from = matcher->lists[BASE].items[old_place],
             to = matcher->lists[NEW].items[new_place];
    const struct presence *old = presence_of(matcher, from, BASE);
    const struct presence *new = presence_of(matcher, to, NEW);
    bool has_column = entity_at(matcher, from)->key.column == entity_at(matcher, to)->key.column;
    bool has_caller = have_like_callers(matcher, old, new);
    double closeness = closeness_of(old, new);
    if (from != to && !(has_column && has_caller) && closeness < MIN_CLOSENESS)
        return 0;
    /* Large functions count for more, since it is chance which of the small ones were sampled. */
    double weight = log(2 + 1000 * fmin(old->share, new->share));
    /* The same line says little: a shift can put each function where its neighbour was. */
    return weight * (0.2 * (from == to) + 2 * has_column + has_caller + closeness);
}

/* Whether a large function is missing from half of the runs, as when they are of several commits,
 * so that a position does not stand for one function. */
static bool is_unsteady(const struct matcher *matcher, uint32_t index, enum side side)
{
    const struct presence *presence = presence_of(matcher, index, side);
    return presence->share >= 4 * MIN_SHARE && 2 * presence->runs <= matcher->sides[side].count;
}

/* `parts` are the anonymous functions of one script, in order. */
static bool match_script(struct matcher *matcher, const uint32_t *parts, size_t count)
{
    struct tt_entity_key key = entity_at(matcher, *parts)->key;
    const struct tt_entity *sum =
        tt_summary_find(matcher->summary,
                        (struct tt_entity_key){key.view, TT_ENTITY_FUNCTION, key.name, key.script});
    for (enum side side = BASE; side < SIDES; side++) {
        matcher->lists[side].count = 0;
        for (size_t i = 0; i < count; i++) {
            if (is_unsteady(matcher, parts[i], side))
                return true;
            if (presence_of(matcher, parts[i], side)->runs &&
                !TT_PUSH(&matcher->lists[side], parts[i]))
                return false;
        }
    }
    if (!sum || has_too_many_pairs(matcher))
        return true;
    entity_at(matcher, (uint32_t)(sum - matcher->summary->entities.items))->is_told_apart = true;
    for (size_t i = 0; i < count; i++)
        entity_at(matcher, parts[i])->is_told_apart = true;
    return tt_align((struct tt_alignment){matcher->lists[BASE].count, matcher->lists[NEW].count,
                                          score_anonymous, pair_listed, matcher});
}

static int by_key(const void *a, const void *b, const void *matcher)
{
    return tt_entity_compare(((const struct matcher *)matcher)->summary,
                             entity_at(matcher, *(const uint32_t *)a),
                             entity_at(matcher, *(const uint32_t *)b));
}

static bool match_anonymous(struct matcher *matcher)
{
    const struct tt_summary *summary = matcher->summary;
    struct tt_side all = {0, summary->runs.count};
    if (tt_summary_lacks(summary, matcher->view, all) & TT_LACKS_ANONYMOUS)
        return true;
    tt_ids parts = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < summary->entities.count; i++)
        if (entity_at(matcher, i)->key.kind == TT_ENTITY_ANONYMOUS &&
            entity_at(matcher, i)->key.view == matcher->view)
            ok = TT_PUSH(&parts, i);
    ok = ok && tt_sort(parts.items, parts.count, sizeof *parts.items, by_key, matcher);
    for (size_t first = 0, end = 0; ok && first < parts.count; first = end) {
        while (end < parts.count && entity_at(matcher, parts.items[end])->key.script ==
                                        entity_at(matcher, parts.items[first])->key.script)
            end++;
        ok = match_script(matcher, parts.items + first, end - first);
    }
    free(parts.items);
    return ok;
}

/* Renamed and moved functions. */

/* Whether the side surely has the function, and the other side has nothing that matches it yet. */
static bool is_unmatched(const struct matcher *matcher, uint32_t index, enum side side)
{
    const struct tt_entity *entity = entity_at(matcher, index);
    const struct function *function = &matcher->functions[index];
    const struct presence *own = &function->on[side];
    size_t runs = matcher->sides[side].count;
    bool is_sure = own->share >= MIN_SHARE ? 2 * own->runs > runs
                                           : own->runs == runs && runs >= MIN_STEADY_RUNS;
    if (!is_sure || tt_entity_row_kind(entity) != TT_ENTITY_FUNCTION)
        return false;
    if (!entity->is_told_apart)
        return !function->on[!side].runs;
    return side == BASE ? !function->counterpart : !function->is_taken;
}

static double score_renamed(const struct matcher *matcher, uint32_t from, uint32_t to)
{
    const struct tt_entity_key *was = &entity_at(matcher, from)->key;
    const struct tt_entity_key *is = &entity_at(matcher, to)->key;
    const struct presence *old = presence_of(matcher, from, BASE);
    const struct presence *new = presence_of(matcher, to, NEW);
    bool has_name = was->name == is->name &&
                    !tt_str_is(tt_summary_text(matcher->summary, is->name), TT_ANONYMOUS);
    bool has_caller = have_like_callers(matcher, old, new);
    double closeness = closeness_of(old, new);
    if (has_name + has_caller + (closeness >= MIN_CLOSENESS) < 2)
        return 0;
    return 2 * has_name + has_caller + closeness + 0.1 * (was->script == is->script);
}

struct candidate {
    int64_t rank; /* the best is lowest */
    uint32_t old, new;
};

static void warn_of_rename(const struct matcher *matcher, struct candidate pair)
{
    const struct tt_summary *summary = matcher->summary;
    const struct tt_entity *old = entity_at(matcher, matcher->lists[BASE].items[pair.old]);
    const struct tt_entity *new = entity_at(matcher, matcher->lists[NEW].items[pair.new]);
    bool is_moved = old->key.name == new->key.name;
    if (!is_moved || old->key.script != new->key.script)
        tt_warn(&matcher->summary->warnings, TT_WARN_RENAMED, 1, "first %.200s, now %s%.400s",
                tt_summary_text(summary, old->key.name).ptr, is_moved ? "in " : "",
                tt_summary_text(summary, is_moved ? new->url : new->key.name).ptr);
}

static bool list_unmatched(struct matcher *matcher, enum side side)
{
    tt_ids *list = &matcher->lists[side];
    list->count = 0;
    for (uint32_t i = 0; i < matcher->summary->entities.count; i++)
        if (is_unmatched(matcher, i, side) && !TT_PUSH(list, i))
            return false;
    return tt_sort(list->items, list->count, sizeof *list->items, by_key, matcher);
}

static bool match_renamed(struct matcher *matcher)
{
    TT_VECTOR(struct candidate) pairs = {0};
    const tt_ids *olds = &matcher->lists[BASE], *news = &matcher->lists[NEW];
    bool ok = list_unmatched(matcher, BASE) && list_unmatched(matcher, NEW);
    for (uint32_t old = 0; ok && !has_too_many_pairs(matcher) && old < olds->count; old++) {
        for (uint32_t i = 0; ok && i < news->count; i++) {
            double score = score_renamed(matcher, olds->items[old], news->items[i]);
            ok = score == 0 || TT_PUSH(&pairs, (struct candidate){-llround(score * 1e9), old, i});
        }
    }
    ok = ok && tt_sort_by_key(pairs.items, pairs.count, sizeof *pairs.items);
    for (size_t i = 0; ok && i < pairs.count; i++) {
        struct candidate pair = pairs.items[i];
        if (matcher->functions[olds->items[pair.old]].counterpart ||
            matcher->functions[news->items[pair.new]].is_taken)
            continue;
        pair_listed(matcher, pair.old, pair.new);
        warn_of_rename(matcher, pair);
    }
    free(pairs.items);
    return ok;
}

/* Moving the base's values. */

/* The new names of the functions whose old names are gone, by those. */
static bool list_new_names(const struct matcher *matcher, struct tt_id_map *names)
{
    for (uint32_t i = 0; i < matcher->summary->entities.count; i++) {
        uint32_t name = entity_at(matcher, i)->key.name, to = matcher->functions[i].counterpart;
        if (to && matcher->name_sides[name] == 1U << BASE &&
            !tt_id_map_put(names, name, entity_at(matcher, to - 1)->key.name))
            return false;
    }
    return true;
}

static struct tt_entity_key new_key_of(const struct matcher *matcher, uint32_t index,
                                       const struct tt_id_map *names)
{
    struct tt_entity_key old = entity_at(matcher, index)->key;
    uint32_t function = find_function(matcher, entity_at(matcher, index));
    if (!function)
        return old;
    uint32_t counterpart = matcher->functions[function - 1].counterpart;
    struct tt_entity_key key = entity_at(matcher, (counterpart ? counterpart : function) - 1)->key;
    if (!counterpart && matcher->functions[function - 1].is_taken)
        key.column = ~key.column; /* another function has come to stand where it was */
    if (!tt_entity_kind_is_caller(old.kind))
        return key;
    uint32_t caller = tt_id_map_get(names, old.caller);
    return tt_caller_key(key, caller ? caller : old.caller);
}

struct move {
    uint32_t from;           /* an entity's index */
    struct tt_entity entity; /* with the base's values under their new key */
};

static bool detach(struct tt_entity *from, struct tt_side base, struct tt_entity *moved)
{
    size_t count = TT_MIN(from->runs.count, base.first + base.count);
    const struct tt_entity absent = {0};
    if (!tt_entity_extend(moved, count))
        return false;
    for (size_t run = 0; run < count; run++) {
        tt_entity_copy_run(moved, run, from, run);
        tt_entity_copy_run(from, run, &absent, run);
    }
    return true;
}

/* Only callers can meet, if two of them now have one name. */
static bool attach(struct tt_summary *summary, const struct move *move)
{
    const struct tt_entity *moved = &move->entity;
    struct tt_entity *entity = tt_summary_entity(summary, moved->key);
    if (entity && !entity->runs.count)
        *entity = (struct tt_entity){moved->key, moved->url, moved->line, moved->is_told_apart};
    if (!entity || !tt_entity_extend(entity, moved->runs.count))
        return false;
    tt_entity_add(entity, moved);
    summary->entities.items[move->from].counterpart =
        (uint32_t)(entity - summary->entities.items) + 1;
    return true;
}

/* In two steps, since one function's new key may be another's old one. */
static bool move_base_values(const struct matcher *matcher)
{
    TT_VECTOR(struct move) moved = {0};
    struct tt_id_map names = {0};
    bool ok = list_new_names(matcher, &names);
    for (uint32_t i = 0; ok && i < matcher->summary->entities.count; i++) {
        struct tt_entity *entity = entity_at(matcher, i);
        struct tt_entity_key key = new_key_of(matcher, i, &names);
        if (memcmp(&key, &entity->key, sizeof key) != 0 &&
            tt_entity_is_present(entity, matcher->sides[BASE]))
            ok = TT_PUSH(
                     &moved,
                     (struct move){i, {key, entity->url, entity->line, entity->is_told_apart}}) &&
                 detach(entity, matcher->sides[BASE], &TT_LAST(&moved).entity);
    }
    for (size_t i = 0; i < moved.count; i++) {
        ok = ok && attach(matcher->summary, &moved.items[i]);
        free(moved.items[i].entity.runs.items);
    }
    free(moved.items);
    tt_id_map_release(&names);
    return ok;
}

bool tt_match_counterparts(struct tt_summary *summary, uint32_t view, struct tt_side base,
                           struct tt_side new)
{
    struct matcher matcher = {
        summary, view, {base, new}, tt_allocate(summary->entities.count, sizeof(struct function))};
    bool ok = matcher.functions && survey(&matcher) && match_anonymous(&matcher) &&
              match_renamed(&matcher) && move_base_values(&matcher);
    free(matcher.functions);
    free(matcher.lists[BASE].items);
    free(matcher.lists[NEW].items);
    free(matcher.name_sides);
    return ok;
}

static const struct tt_entity *find_in_any_checkout(const struct tt_summary *summary,
                                                    struct tt_entity_key key)
{
    const struct tt_entity *entity = tt_summary_find(summary, key);
    key.script = tt_id_map_get(&summary->moved_scripts, key.script);
    return entity || !key.script ? entity : tt_summary_find(summary, key);
}

const struct tt_entity *tt_find_row(struct tt_summary *summary, struct tt_entity_key key,
                                    bool is_base)
{
    const struct tt_entity *entity = find_in_any_checkout(summary, key);
    /* An older baseline file puts even a function that its source names into the anonymous sum. */
    bool is_in_sum =
        entity ? tt_entity_row_kind(entity) != TT_ENTITY_FUNCTION
               : tt_summary_lacks(summary, key.view, (struct tt_side){0, summary->runs.count}) &
                     TT_LACKS_ANONYMOUS;
    if (is_in_sum) {
        uint32_t name = tt_summary_intern(summary, tt_str_of(TT_ANONYMOUS));
        entity = find_in_any_checkout(
            summary, (struct tt_entity_key){key.view, TT_ENTITY_FUNCTION, name, key.script});
    }
    return entity && is_base && entity->counterpart
               ? &summary->entities.items[entity->counterpart - 1]
               : entity;
}
