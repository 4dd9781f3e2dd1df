#include "gate/machine_speed.h"

#include "gate/series.h"

enum { MIN_REFERENCES = 3 };

/* A function needs this share of the run, on both sides, to be a reference. */
#define MIN_SHARE 0.01

/* No reference counts as further from the median than this many typical deviations. */
#define MAX_DEVIATIONS 2

/* How far from 1 a slope is expected to be, as a standard deviation. */
#define SLOPE_DEVIATION 0.15

/* Keeps a weight finite where runs have no noise. */
#define MIN_VARIANCE 1e-12

/* Keeps the largest, in order. */
static void add_reference(struct tt_machine_speed *speed, const struct tt_entity *function,
                          struct tt_medians shares)
{
    if (!(shares.base >= MIN_SHARE && shares.new >= MIN_SHARE))
        return;
    struct tt_reference reference = {function, shares.base + shares.new};
    size_t at = speed->count;
    for (; at && speed->references[at - 1].share < reference.share; at--)
        if (at < TT_MAX_REFERENCES)
            speed->references[at] = speed->references[at - 1];
    if (at < TT_MAX_REFERENCES)
        speed->references[at] = reference;
    speed->count = TT_MIN(speed->count + 1, TT_MAX_REFERENCES);
}

typedef TT_VECTOR(const struct tt_entity *) entity_list;

static struct tt_members members_of(const struct tt_reference *reference, const entity_list *small)
{
    return reference->function ? (struct tt_members){&reference->function, 1}
                               : (struct tt_members){small->items, small->count};
}

/* In a flat profile, the small functions together are the best reference. */
static bool choose_references(struct tt_machine_speed *speed, struct tt_comparison how, bool capped,
                              entity_list *small)
{
    how.query.as_share = true;
    for (size_t i = 0; i < how.summary->entities.count; i++) {
        const struct tt_entity *entity = &how.summary->entities.items[i];
        if (!tt_query_covers(how.summary, &how.query, entity))
            continue;
        struct tt_medians shares =
            tt_series_medians(&how, (struct tt_members){&entity, 1}, capped, speed->memory);
        add_reference(speed, entity, shares);
        if (fmax(shares.base, shares.new) < MIN_SHARE && !TT_PUSH(small, entity))
            return false;
    }
    struct tt_members rest = {small->items, small->count};
    add_reference(speed, NULL, tt_series_medians(&how, rest, capped, speed->memory));
    return true;
}

static void subtract_mean(double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    for (size_t i = 0; i < count; i++)
        values[i] -= sum / (double)count;
}

bool tt_machine_speed_init(struct tt_machine_speed *speed, const struct tt_comparison *comparison,
                           bool capped)
{
    struct tt_comparison how = *comparison;
    size_t runs = how.base.count + how.new.count;
    *speed = (struct tt_machine_speed){
        .runs = runs, .memory = tt_allocate(runs, (1 + TT_MAX_REFERENCES) * sizeof(double))};
    entity_list small = {0};
    how.query = (struct tt_query){how.query.view, TT_ENTITY_FUNCTION, TT_MEASURE_SELF};
    bool ok = speed->memory && choose_references(speed, how, capped, &small);
    for (size_t i = 0; ok && i < speed->count; i++) {
        struct tt_reference *reference = &speed->references[i];
        reference->logs = speed->memory + (1 + i) * runs;
        tt_series_logs(&how, members_of(reference, &small), capped, reference->logs);
        subtract_mean(reference->logs, runs);
    }
    free(small.items);
    return ok;
}

void tt_machine_speed_release(struct tt_machine_speed *speed)
{
    free(speed->memory);
}

/* The references for one row. */
struct others {
    const double *logs[TT_MAX_REFERENCES];
    double weights[TT_MAX_REFERENCES];
    size_t count, runs;
    double deviation; /* of a typical one from their median */
};

static struct others others_of(const struct tt_machine_speed *speed, const struct tt_entity *tested)
{
    struct others others = {.runs = speed->runs};
    for (size_t i = 0; i < speed->count; i++)
        if (speed->references[i].function != tested)
            others.logs[others.count++] = speed->references[i].logs;
    return others;
}

bool tt_machine_speed_is_known(const struct tt_machine_speed *speed, const struct tt_entity *tested)
{
    return others_of(speed, tested).count >= MIN_REFERENCES;
}

static double median_in_run(const struct others *others, size_t run)
{
    double values[TT_MAX_REFERENCES];
    for (size_t i = 0; i < others->count; i++)
        values[i] = others->logs[i][run];
    return tt_median(values, others->count);
}

static double mean_square_distance(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum / (double)count + MIN_VARIANCE;
}

/* A reference counts for less if it strays from the others, because it is noisy or its code has
 * changed. It counts for more if it moves with the row: a busy machine slows code that waits for
 * memory by more than code that computes. */
static void weigh(struct others *others, const double *logs, const double *medians)
{
    double strays[TT_MAX_REFERENCES] = {0};
    for (size_t i = 0; i < others->count; i++)
        others->weights[i] = strays[i] =
            mean_square_distance(others->logs[i], medians, others->runs);
    double typical = tt_median(others->weights, others->count);
    others->deviation = sqrt(typical);
    for (size_t i = 0; i < others->count; i++) {
        double distance = mean_square_distance(others->logs[i], logs, others->runs);
        others->weights[i] = pow(fmax(strays[i], typical) * distance, -2);
    }
}

/* One step from the median towards the weighted mean, as in Huber's estimator. */
static double mean_in_run(const struct others *others, size_t run, double median)
{
    double bound = MAX_DEVIATIONS * others->deviation, sum = 0, weights = 0;
    for (size_t i = 0; i < others->count; i++) {
        sum += others->weights[i] * fmin(fmax(others->logs[i][run] - median, -bound), bound);
        weights += others->weights[i];
    }
    return median + sum / weights;
}

/* How strongly the row follows the machine: by least squares, drawn towards 1 as far as the runs
 * leave it in doubt (a ridge regression). */
static double fit_slope(const double *logs, const double *slowness, size_t runs)
{
    double products = 0, squares = 0;
    double ridge = mean_square_distance(logs, slowness, runs) / (SLOPE_DEVIATION * SLOPE_DEVIATION);
    for (size_t run = 0; run < runs; run++) {
        products += slowness[run] * logs[run];
        squares += slowness[run] * slowness[run];
    }
    return (products + ridge) / (squares + ridge);
}

void tt_divide_out_speed(struct tt_machine_speed *speed, const struct tt_entity *tested,
                         double *logs, double *medians)
{
    double *slowness = speed->memory;
    struct others others = others_of(speed, tested);
    subtract_mean(logs, speed->runs);
    for (size_t run = 0; run < speed->runs; run++)
        medians[run] = median_in_run(&others, run);
    weigh(&others, logs, medians);
    for (size_t run = 0; run < speed->runs; run++)
        slowness[run] = mean_in_run(&others, run, medians[run]);
    double slope = fit_slope(logs, slowness, speed->runs);
    for (size_t run = 0; run < speed->runs; run++)
        logs[run] -= slope * slowness[run];
}
