#include "analyze/chart/waterfall.h"

#include "analyze/chart/request_phases.h"
#include "analyze/requests.h"
#include "base/sort.h"
#include "select/walk.h"

struct builder {
    const struct tt_selection *selection;
    struct tt_waterfall *waterfall;
    tt_requests all;
    tt_request_activities activities;
    struct tt_thread_use use;
    uint32_t *rows; /* by index in `all`: its row, from 1, or 0 */

    /* The requests that pass the filters, by time. */
    tt_requests selected;
    tt_ids origins; /* the index of each in `all`, from 1 */
    tt_ids ranking;
    bool *chosen; /* by index, from 1 */
};

static int compare_starts(const void *a, const void *b, const void *context)
{
    const struct tt_request *items = context;
    return TT_COMPARE(items[*(const uint32_t *)a - 1].ts, items[*(const uint32_t *)b - 1].ts);
}

/* A caller that is left out passes its calls on to its own caller. */
static bool select_requests(struct builder *builder)
{
    const tt_requests *all = &builder->all;
    tt_ids *origins = &builder->origins;
    uint32_t *nearest = tt_allocate(all->count + 1, sizeof *nearest); /* that is selected */
    uint32_t *indexes = tt_allocate(all->count + 1, sizeof *indexes); /* in `selected` */
    bool ok = nearest && indexes;
    for (uint32_t index = 1; ok && index <= all->count; index++) {
        bool passes = tt_selection_has_request(builder->selection, &all->items[index - 1]);
        nearest[index] = passes ? index : nearest[all->items[index - 1].caller];
        ok = !passes || TT_PUSH(origins, index);
    }
    ok = ok && tt_sort(origins->items, origins->count, sizeof *origins->items, compare_starts,
                       all->items);
    for (uint32_t i = 0; ok && i < origins->count; i++) {
        struct tt_request request = all->items[origins->items[i] - 1];
        request.caller = indexes[nearest[request.caller]];
        indexes[origins->items[i]] = i + 1;
        ok = TT_PUSH(&builder->selected, request);
    }
    free(nearest);
    free(indexes);
    return ok;
}

/* Returns whether any was served. */
static bool count_requests(const tt_requests *requests, struct tt_waterfall *waterfall)
{
    bool is_server = false;
    waterfall->interval = (struct tt_interval){requests->items[0].ts, TT_NONE};
    for (size_t i = 0; i < requests->count; i++) {
        const struct tt_request *request = &requests->items[i];
        is_server |= !request->outgoing;
        waterfall->served += !request->caller;
        waterfall->failed += !request->caller && tt_request_failed(request);
        waterfall->interval.end = TT_MAX(waterfall->interval.end, request->seen_until);
    }
    return is_server;
}

static bool add_rows(struct builder *builder)
{
    struct tt_waterfall *waterfall = builder->waterfall;
    tt_ids order = {0}, depths = {0};
    bool ok = tt_nest_requests(&builder->selected, &order, &depths);
    for (size_t i = 0; ok && i < order.count; i++) {
        uint32_t at = order.items[i], origin = builder->origins.items[at];
        struct tt_request_row row = {builder->selected.items[at], depths.items[at],
                                     builder->use.threads[origin]};
        if (builder->chosen[at + 1]) {
            ok = TT_PUSH(&waterfall->rows, row);
            builder->rows[origin] = (uint32_t)waterfall->rows.count;
        } else if (builder->chosen[row.request.caller]) {
            uint32_t caller = builder->rows[builder->origins.items[row.request.caller - 1]];
            waterfall->rows.items[caller - 1].other_calls++;
        }
    }
    free(order.items);
    free(depths.items);
    return ok;
}

static bool add_phase(void *context, struct tt_request_activity phase)
{
    struct builder *builder = context;
    uint32_t row = builder->rows[phase.request];
    return !row || tt_row_add_phase(&builder->waterfall->rows.items[row - 1], phase);
}

static bool fill_rows(struct builder *builder)
{
    struct tt_waterfall *waterfall = builder->waterfall;
    bool ok = tt_each_phase(&builder->activities, builder->all.count, add_phase, builder);
    for (size_t i = 0; ok && i < waterfall->rows.count; i++)
        ok = tt_row_finish(&waterfall->rows.items[i], &builder->use);
    uint32_t first = builder->rows[builder->origins.items[builder->ranking.items[0] - 1]];
    if (first && waterfall->rows.items[first - 1].request.dur != TT_NONE)
        waterfall->slowest = &waterfall->rows.items[first - 1];
    return ok;
}

static bool list_others(const struct builder *builder, size_t limit)
{
    struct tt_waterfall *waterfall = builder->waterfall;
    waterfall->other_count = builder->selected.count - waterfall->rows.count;
    bool ok = true;
    for (size_t i = 0; ok && i < builder->ranking.count && waterfall->others.count < limit; i++) {
        uint32_t index = builder->ranking.items[i];
        ok = builder->chosen[index] ||
             TT_PUSH(&waterfall->others, builder->selected.items[index - 1]);
    }
    return ok;
}

static bool plot_others(const struct builder *builder, struct tt_interval bounds)
{
    TT_VECTOR(struct tt_plot_point) steps = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < builder->selected.count; i++) {
        const struct tt_request *request = &builder->selected.items[i];
        ok = request->caller || builder->chosen[i + 1] ||
             (TT_PUSH(&steps, (struct tt_plot_point){request->ts, 1}) &&
              TT_PUSH(&steps, (struct tt_plot_point){request->seen_until, -1}));
    }
    struct tt_plotter plotter = tt_plotter(&builder->waterfall->in_flight, bounds);
    double open = 0;
    ok = ok && tt_sort_by_key(steps.items, steps.count, sizeof *steps.items);
    for (size_t i = 0; ok && i < steps.count; i++) {
        open += steps.items[i].value;
        ok = tt_plotter_add(&plotter, (struct tt_plot_point){steps.items[i].ts, open});
    }
    free(steps.items);
    return ok && tt_plotter_finish(&plotter);
}

static bool build(struct builder *builder, struct tt_waterfall_limits limits,
                  struct tt_interval bounds)
{
    const tt_requests *selected = &builder->selected;
    builder->rows = tt_allocate(builder->all.count + 1, sizeof *builder->rows);
    builder->chosen = tt_allocate(selected->count + 1, sizeof *builder->chosen);
    return builder->rows && builder->chosen &&
           tt_thread_use_init(&builder->use, builder->selection->trace, &builder->all) &&
           tt_rank_requests(selected, &builder->ranking) &&
           tt_choose_requests(selected, &builder->ranking, limits.rows, builder->chosen) &&
           add_rows(builder) && fill_rows(builder) && list_others(builder, limits.others) &&
           plot_others(builder, bounds);
}

bool tt_waterfall(const struct tt_selection *selection, struct tt_waterfall_limits limits,
                  struct tt_interval bounds, struct tt_waterfall *waterfall)
{
    struct builder builder = {selection, waterfall};
    bool ok = tt_find_requests(selection->trace, &selection->filters->routes, &builder.all,
                               &builder.activities) &&
              select_requests(&builder);
    if (ok && builder.selected.count && count_requests(&builder.selected, waterfall))
        ok = build(&builder, limits, bounds);
    free(builder.all.items);
    free(builder.activities.items);
    tt_thread_use_release(&builder.use);
    free(builder.rows);
    free(builder.selected.items);
    free(builder.origins.items);
    free(builder.ranking.items);
    free(builder.chosen);
    return ok;
}

void tt_waterfall_release(struct tt_waterfall *waterfall)
{
    for (size_t i = 0; i < waterfall->rows.count; i++) {
        free(waterfall->rows.items[i].phases.items);
        free(waterfall->rows.items[i].turns.items);
    }
    free(waterfall->rows.items);
    free(waterfall->others.items);
    free(waterfall->in_flight.points.items);
}
