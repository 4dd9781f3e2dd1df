#include "dev/bench/recorded_rounds.h"

#include <math.h>

#include "base/path.h"
#include "dev/bench/generator.h"

enum { BASE, SAME, SLOWER, SIDES };

static struct tt_trace *load(const void *context, const struct tt_paths *paths,
                             struct tt_load_options options, struct tt_error *err)
{
    (void)context;
    return tt_load(paths, &options, err);
}

static void read_side(struct recorded_rounds *rounds, const char *directory, const char *side)
{
    struct tt_error err = {0};
    struct tt_limits limits = {0};
    struct tt_run_list none = {0}, list = {0};
    struct tt_run_loader loader = {load, NULL, &limits, 1, .with_capped_times = true};
    const char *path = tt_join_path(&list.text, directory, side);
    need_memory(path != NULL);
    if (!tt_run_list_add(&list, path, &err) || !tt_run_list_join_profiles(&list, &err) ||
        !tt_run_set_read(&rounds->runs, &none, &list, &loader, &err))
        errx(1, "%s: %s", path, err.message);
    if (rounds->count && rounds->count != rounds->runs.new.count)
        errx(1, "%s must have as many runs as the directories beside it", path);
    rounds->count = rounds->runs.new.count;
    tt_run_list_release(&list);
}

void read_recorded_rounds(struct recorded_rounds *rounds, const char *directory)
{
    static const char *const sides[SIDES] = {"base", "same", "slower"};
    uint32_t view;
    need_memory(tt_views_add(&rounds->runs.views, (struct tt_view){0}, &view));
    for (size_t side = 0; side < SIDES; side++)
        read_side(rounds, directory, sides[side]);
}

/* The entities keep their indexes. */
static void copy_entities(struct tt_summary *summary, const struct tt_summary *from, size_t runs)
{
    struct tt_error err = {0};
    need_memory(tt_summary_merge(summary, from, &err));
    for (size_t i = 0; i < summary->entities.count; i++)
        need_memory(tt_entity_extend(&summary->entities.items[i], runs));
    summary->runs.count = runs;
}

static void copy_run(struct tt_summary *summary, size_t run, const struct tt_summary *from,
                     size_t from_run)
{
    summary->runs.items[run] = from->runs.items[from_run];
    for (size_t i = 0; i < summary->entities.count; i++)
        tt_entity_copy_run(&summary->entities.items[i], run, &from->entities.items[i], from_run);
}

/* Multiplies the times of the named function, or with NULL those of everything. */
static void slow_down(struct tt_summary *summary, size_t run, const char *name, double factor)
{
    for (size_t i = 0; factor != 1 && i < summary->entities.count; i++) {
        struct tt_entity *entity = &summary->entities.items[i];
        int64_t *times = tt_entity_run(entity, run)->of, *capped = tt_entity_capped(entity, run);
        if (name && !tt_str_is(tt_summary_text(summary, entity->key.name), name))
            continue;
        for (size_t measure = 0; measure <= TT_MEASURE_TOTAL; measure++) {
            times[measure] = llround((double)times[measure] * factor);
            if (tt_entity_kind_has_capped(entity->key.kind))
                capped[measure] = llround((double)capped[measure] * factor);
        }
    }
}

void draw_rounds(struct tt_summary *summary, const struct recorded_rounds *rounds,
                 struct tt_scenario scenario, uint64_t *seed)
{
    const struct tt_summary *all = &rounds->runs.summary;
    size_t count = scenario.rounds, *order = tt_allocate(rounds->count, sizeof *order);
    bool is_recorded = scenario.slowdown_of_one == RECORDED_SLOWDOWN;
    need_memory(order != NULL);
    if (!summary->runs.count)
        copy_entities(summary, all, 2 * count);
    for (size_t i = 0; i < rounds->count; i++) {
        size_t other = (size_t)(tt_simulate_uniform(seed) * (double)(i + 1));
        order[i] = order[other];
        order[other] = i;
    }
    for (size_t i = 0; i < count; i++) {
        size_t base = tt_simulate_uniform(seed) < 0.5 ? BASE : SAME;
        size_t new = is_recorded ? SLOWER : BASE + SAME - base;
        copy_run(summary, i, all, base * rounds->count + order[i]);
        copy_run(summary, count + i, all, new * rounds->count + order[i]);
        slow_down(summary, count + i, rounds->function,
                  is_recorded ? 1 : 1 + scenario.slowdown_of_one);
        slow_down(summary, count + i, NULL, 1 + scenario.slowdown_of_all);
    }
    if (scenario.has_wild_run) {
        size_t run = (size_t)(tt_simulate_uniform(seed) * 2 * (double)count);
        slow_down(summary, run, NULL, 2 + 2 * tt_simulate_uniform(seed));
    }
    free(order);
}
