#include "gate/request_rows.h"

/* Both sides must count the same thing, so one run without cpu_after leaves it out of all. */
static enum tt_entity_kind kind_of_paths(const struct tt_summary *summary, uint32_t view,
                                         struct tt_side runs)
{
    if (tt_summary_lacks(summary, view, runs) & TT_LACKS_CPU_AFTER)
        return TT_ENTITY_REQUEST;
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity_key *key = &summary->entities.items[i].key;
        if (key->view == view && key->kind == TT_ENTITY_PATH_CPU)
            return TT_ENTITY_PATH_CPU;
    }
    return TT_ENTITY_REQUEST;
}

/* The path or the whole route with this entity's name and direction, or NULL. */
static const struct tt_entity *find_namesake(const struct tt_summary *summary,
                                             const struct tt_entity *entity,
                                             enum tt_entity_kind kind)
{
    const struct tt_entity_key *key = &entity->key;
    return tt_summary_find(summary,
                           (struct tt_entity_key){key->view, kind, key->name, key->script});
}

/* Comparisons */

enum { IN_BASE = 1, IN_NEW = 2, IN_BOTH = 3 };

/* On which sides a route has requests of each sort. */
struct route_sides {
    uint8_t with_method, without_method;
    bool shares_worker;
};

static bool survey_routes(const struct tt_summary *summary, uint32_t view, struct tt_side base,
                          struct route_sides *routes)
{
    struct tt_side new = {base.count, summary->runs.count - base.count};
    struct tt_map workers = {0}; /* sides, by route and Worker */
    bool ok = true;
    for (size_t i = 0; ok && i < summary->entities.count; i++) {
        const struct tt_entity *part = &summary->entities.items[i];
        bool is_part = part->key.view == view && part->key.kind == TT_ENTITY_METHOD;
        const struct tt_entity *whole =
            is_part ? find_namesake(summary, part, TT_ENTITY_ROUTE) : NULL;
        if (!whole)
            continue;
        struct tt_key key = {(uint64_t)(whole - summary->entities.items), part->key.worker, 0};
        struct route_sides *route = &routes[key.a];
        uint8_t sides = (tt_entity_is_present(part, base) ? IN_BASE : 0) |
                        (tt_entity_is_present(part, new) ? IN_NEW : 0);
        uint32_t worker_sides = tt_map_get(&workers, key) | sides;
        *(part->key.method ? &route->with_method : &route->without_method) |= sides;
        route->shares_worker |= worker_sides == IN_BOTH;
        ok = tt_map_put(&workers, key, worker_sides);
    }
    tt_map_release(&workers);
    return ok;
}

/* Whether methods and Workers are recorded depends on the release and the categories. If the sides
 * differ in that, the parts of a route would all seem gone or new. */
static bool is_compared_whole(const struct route_sides *route)
{
    bool differs_in_methods =
        route->with_method && route->without_method && route->with_method != route->without_method;
    return (route->with_method | route->without_method) == IN_BOTH &&
           (differs_in_methods || !route->shares_worker);
}

static bool is_compared(const struct tt_summary *summary, const struct tt_entity *entity,
                        const struct route_sides *routes)
{
    enum tt_entity_kind kind = entity->key.kind;
    if (kind != TT_ENTITY_ROUTE && kind != TT_ENTITY_METHOD)
        return kind == TT_ENTITY_WORKER_EVENT;
    const struct tt_entity *whole = find_namesake(summary, entity, TT_ENTITY_ROUTE);
    return (kind == TT_ENTITY_ROUTE) ==
           (whole && is_compared_whole(&routes[whole - summary->entities.items]));
}

bool tt_choose_rows_to_compare(const struct tt_summary *summary, uint32_t view, struct tt_side base,
                               struct tt_request_rows *rows)
{
    struct tt_side all = {0, summary->runs.count};
    enum tt_entity_kind paths = kind_of_paths(summary, view, all);
    struct route_sides *routes = tt_allocate(summary->entities.count, sizeof *routes);
    *rows = (struct tt_request_rows){tt_allocate(summary->entities.count, sizeof(bool)),
                                     tt_summary_lacks(summary, view, all) & TT_LACKS_ROUTES};
    bool ok = routes && rows->chosen && survey_routes(summary, view, base, routes);
    for (size_t i = 0; ok && i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        rows->chosen[i] =
            entity->key.view == view &&
            (rows->lacks_routes ? entity->key.kind == paths : is_compared(summary, entity, routes));
    }
    free(routes);
    return ok;
}

/* Rules */

void tt_write_rule_name(struct tt_output *out, const struct tt_summary *summary,
                        const struct tt_entity *entity)
{
    if (entity->key.kind == TT_ENTITY_METHOD && entity->key.method) {
        tt_write(out, tt_summary_text(summary, entity->key.method));
        tt_write_char(out, ' ');
    }
    tt_write(out, tt_summary_text(summary, entity->key.name));
}

struct chooser {
    const struct tt_summary *summary;
    const struct tt_rule *rule;
    struct tt_side runs;
    enum tt_entity_kind paths;
    bool wants_routes, wants_events;
    struct tt_output name;
};

static bool matches(struct chooser *chooser, const struct tt_entity *entity, uint32_t prefix)
{
    chooser->name.buffer.count = 0;
    if (prefix)
        tt_write_format(&chooser->name, "%s ", tt_summary_text(chooser->summary, prefix).ptr);
    tt_write_rule_name(&chooser->name, chooser->summary, entity);
    return tt_pattern_matches(chooser->rule->names, tt_output_text(&chooser->name));
}

/* A regular expression reaches beyond paths only where it says so. Otherwise one that matches
 * anything would apply a limit that was meant for HTTP requests to a WebSocket or an alarm. */
static bool asks_for(const struct chooser *chooser, uint32_t word)
{
    return word && (!chooser->rule->is_pattern ||
                    strstr(chooser->rule->name, tt_summary_text(chooser->summary, word).ptr));
}

/* Whether a route is nothing but the path of the same name, and so would be a second row for it. */
static bool repeats_path(const struct chooser *chooser, const struct tt_entity *route)
{
    const struct tt_entity *path = find_namesake(chooser->summary, route, chooser->paths);
    struct tt_side runs = chooser->runs;
    for (size_t run = runs.first; path && run < runs.first + runs.count; run++)
        if (tt_entity_is_present(route, (struct tt_side){run, 1}) &&
            tt_entity_value(route, run, TT_MEASURE_COUNT) !=
                tt_entity_value(path, run, TT_MEASURE_COUNT))
            return false;
    return path != NULL;
}

static bool is_chosen(struct chooser *chooser, const struct tt_entity *entity)
{
    enum tt_request_grouping per = chooser->rule->per;
    const struct tt_entity_key *key = &entity->key;
    switch (key->kind) {
    case TT_ENTITY_ROUTE:
        return (per == TT_PER_ROUTE || (chooser->wants_routes && !repeats_path(chooser, entity))) &&
               matches(chooser, entity, 0);
    case TT_ENTITY_METHOD:
        return per != TT_PER_PATH && asks_for(chooser, key->method) && matches(chooser, entity, 0);
    case TT_ENTITY_WORKER_EVENT:
        if (asks_for(chooser, key->script))
            return matches(chooser, entity, 0) || matches(chooser, entity, key->script);
        return chooser->wants_events && matches(chooser, entity, 0);
    default:
        return key->kind == chooser->paths && per != TT_PER_ROUTE && matches(chooser, entity, 0);
    }
}

/* Whether it chose any. */
static bool choose_rows(struct chooser *chooser, bool has_routes, struct tt_request_rows *rows)
{
    const struct tt_summary *summary = chooser->summary;
    bool has_any = false;
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        rows->chosen[i] = entity->key.view == chooser->rule->view && is_chosen(chooser, entity);
        rows->lacks_routes |= rows->chosen[i] && !has_routes && entity->key.kind != chooser->paths;
        has_any |= rows->chosen[i];
    }
    return has_any;
}

bool tt_choose_rows_to_check(const struct tt_summary *summary, const struct tt_threshold *threshold,
                             struct tt_side runs, struct tt_request_rows *rows)
{
    const struct tt_rule *rule = threshold->rule;
    bool has_routes = !(tt_summary_lacks(summary, rule->view, runs) & TT_LACKS_ROUTES);
    /* Ids differ from run to run, so paths alone would let most growth go unseen. */
    bool wants_routes = !rule->is_pattern || strstr(rule->name, ":id") ||
                        (has_routes && (threshold->is_growth || rule->has_route_patterns));
    struct chooser chooser = {summary,
                              rule,
                              runs,
                              kind_of_paths(summary, rule->view, runs),
                              wants_routes && rule->per != TT_PER_PATH,
                              .name = {TT_TO_MEMORY}};
    *rows = (struct tt_request_rows){tt_allocate(summary->entities.count, sizeof(bool)),
                                     !has_routes && rule->per == TT_PER_ROUTE};
    if (rows->chosen && !choose_rows(&chooser, has_routes, rows)) {
        chooser.wants_events = !tt_pattern_matches(rule->names, tt_str_of("/"));
        choose_rows(&chooser, has_routes, rows);
    }
    bool ok = rows->chosen && !chooser.name.failure;
    tt_output_release(&chooser.name);
    return ok;
}
