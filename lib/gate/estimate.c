#include "gate/estimate.h"

#include <string.h>

#include "base/vector.h"

/* A wild value is this many standard deviations from its side's median, and at least 15% from it.
 */
#define WILD_DEVIATIONS 3.5
#define MIN_WILD_DISTANCE 0.14
#define DEVIATION_PER_MAD 1.4826

/* The part of alpha for the second interval, which leaves the wild values out. */
#define PART_WITHOUT_WILD 0.1

/* The part of alpha for a false finding of growth. The rest is for one of shrinkage. */
#define PART_FOR_GROWTH 0.8

/* At most one in this many values of a side is left out. */
enum { VALUES_PER_WILD = 4 };

enum side { BASE, NEW };

struct spread {
    double medians[2]; /* by side; paired differences are compared with 0 */
    size_t counts[2];
    double wild_distance;
};

/* The t that is passed on one side with this part of `alpha`. */
static double critical(double alpha, double part, double df)
{
    return tt_student_critical(2 * alpha * part, df);
}

double tt_estimate_below_with(struct tt_estimate estimate, double factor)
{
    double df = (estimate.welch.df + 1) * factor - 1;
    return estimate.welch.error / sqrt(factor) * critical(estimate.alpha, PART_FOR_GROWTH, df);
}

bool tt_estimator_init(struct tt_estimator *estimator, size_t base_count, size_t new_count)
{
    size_t count = base_count + new_count;
    *estimator = (struct tt_estimator){base_count, count, tt_allocate(count, sizeof(bool)),
                                       tt_allocate(count, sizeof(double))};
    return estimator->is_wild_run && estimator->scratch;
}

void tt_estimator_release(struct tt_estimator *estimator)
{
    free(estimator->is_wild_run);
    free(estimator->scratch);
}

static enum side side_of(const struct tt_estimator *estimator, size_t run)
{
    return run < estimator->base_count ? BASE : NEW;
}

/* Packs the values that a side has into its part of the scratch array, which `series` may be. */
static struct tt_sample_values pack(struct tt_estimator *estimator, const double *series,
                                    enum side side)
{
    size_t first = side == BASE ? 0 : estimator->base_count, count = 0;
    for (size_t run = first; run < estimator->count && side_of(estimator, run) == side; run++)
        if (!isnan(series[run]))
            estimator->scratch[first + count++] = series[run];
    return (struct tt_sample_values){estimator->scratch + first, count};
}

/* The median of a few distances is too low, since the sides' medians were fitted to them. */
static struct spread spread_of(struct tt_estimator *estimator, const double *series)
{
    struct spread spread = {0};
    double *scratch = estimator->scratch;
    for (enum side side = estimator->base_count ? BASE : NEW; side <= NEW; side++) {
        spread.counts[side] = pack(estimator, series, side).count;
        spread.medians[side] =
            tt_median(scratch + (side == BASE ? 0 : estimator->base_count), spread.counts[side]);
    }
    size_t count = 0;
    for (size_t run = 0; run < estimator->count; run++)
        if (!isnan(series[run]))
            scratch[count++] = fabs(series[run] - spread.medians[side_of(estimator, run)]);
    double deviation = DEVIATION_PER_MAD * tt_median(scratch, count) * (1 + 1 / (double)count);
    spread.wild_distance = fmax(WILD_DEVIATIONS * deviation, MIN_WILD_DISTANCE);
    return spread;
}

void tt_estimator_find_wild_runs(struct tt_estimator *estimator, const double *totals)
{
    struct spread spread = spread_of(estimator, totals);
    for (size_t run = 0; run < estimator->count; run++)
        estimator->is_wild_run[run] =
            fabs(totals[run] - spread.medians[side_of(estimator, run)]) > spread.wild_distance;
}

/* The side's wildest value, or SIZE_MAX. A function that is inlined in some runs has two usual
 * values, and leaving out those that look like the other side would make a change of that. So such
 * a value stays, unless its whole run is wild. */
static size_t find_wildest(const struct tt_estimator *estimator, const double *series,
                           const struct spread *spread, enum side side)
{
    size_t wildest = SIZE_MAX;
    double furthest = spread->wild_distance;
    for (size_t run = 0; run < estimator->count; run++) {
        double distance = fabs(series[run] - spread->medians[side]);
        bool is_like_other = fabs(series[run] - spread->medians[!side]) <= spread->wild_distance;
        if (side_of(estimator, run) == side && distance > furthest &&
            (!is_like_other || estimator->is_wild_run[run])) {
            wildest = run;
            furthest = distance;
        }
    }
    return wildest;
}

/* Copies the series to the scratch array with NAN for the wild values, and says if there are any.
 */
static bool leave_out_wild(struct tt_estimator *estimator, const double *series)
{
    struct spread spread = spread_of(estimator, series);
    bool has_wild = false;
    memcpy(estimator->scratch, series, estimator->count * sizeof *series);
    for (enum side side = BASE; side <= NEW; side++) {
        for (size_t i = 0; i < spread.counts[side] / VALUES_PER_WILD; i++) {
            size_t run = find_wildest(estimator, estimator->scratch, &spread, side);
            if (run == SIZE_MAX)
                break;
            estimator->scratch[run] = NAN;
            has_wild = true;
        }
    }
    return has_wild;
}

static struct tt_estimate estimate_mean(struct tt_estimator *estimator, const double *series,
                                        double resolution, double alpha)
{
    struct tt_sample_values base = pack(estimator, series, BASE);
    struct tt_sample_values new = pack(estimator, series, NEW);
    if (new.count < 2 || (estimator->base_count && base.count < 2))
        return (struct tt_estimate){{NAN, NAN, NAN}, alpha, NAN, NAN};
    struct tt_welch welch = tt_welch(base, new);
    welch.error = fmax(welch.error, resolution * sqrt(2 / (double)new.count));
    return (struct tt_estimate){welch, alpha,
                                welch.error * critical(alpha, PART_FOR_GROWTH, welch.df),
                                welch.error * critical(alpha, 1 - PART_FOR_GROWTH, welch.df)};
}

struct tt_estimate tt_estimate(struct tt_estimator *estimator, const double *series,
                               double resolution, double alpha)
{
    struct tt_estimate all =
        estimate_mean(estimator, series, resolution, alpha * (1 - PART_WITHOUT_WILD));
    if (isnan(all.below) || !leave_out_wild(estimator, series))
        return all;
    struct tt_estimate usual =
        estimate_mean(estimator, estimator->scratch, resolution, alpha * PART_WITHOUT_WILD);
    return usual.below < all.below ? usual : all;
}
