#include "gate/series.h"

/* The run of the summary that is at this place in a series. */
static size_t run_at(const struct tt_comparison *how, size_t place)
{
    return place < how->base.count ? how->base.first + place
                                   : how->new.first + place - how->base.count;
}

int64_t tt_capped_interval(const struct tt_comparison *comparison)
{
    const struct tt_query *query = &comparison->query;
    const struct tt_summary *summary = comparison->summary;
    if (query->kind > TT_ENTITY_FUNCTION || query->measure > TT_MEASURE_TOTAL ||
        strcmp(tt_summary_unit(summary, query->view, query->measure), "ns") != 0)
        return 0;
    int64_t longest = 0;
    for (size_t i = 0; i < comparison->base.count + comparison->new.count; i++) {
        int64_t interval = summary->runs.items[run_at(comparison, i)].sample_interval;
        if (!interval)
            return 0;
        longest = TT_MAX(longest, interval);
    }
    return longest;
}

static double value_of(const struct tt_entity *entity, size_t run, enum tt_measure measure,
                       bool capped)
{
    int64_t value = tt_entity_value(entity, run, measure);
    if (capped && run < entity->runs.count)
        value = tt_entity_capped(entity, run)[measure];
    return value == TT_NONE ? NAN : (double)value;
}

static void read_values(const struct tt_comparison *comparison, struct tt_members members,
                        bool capped, double *values)
{
    const struct tt_query *query = &comparison->query;
    struct tt_entity_key key = {query->view, TT_ENTITY_TRACE};
    const struct tt_entity *trace =
        query->as_share ? tt_summary_find(comparison->summary, key) : NULL;
    /* Total times overlap, so they cannot be added up. */
    enum tt_measure measure = members.count > 1 ? TT_MEASURE_SELF : query->measure;
    for (size_t i = 0; i < comparison->base.count + comparison->new.count; i++) {
        size_t run = run_at(comparison, i);
        double sum = 0, whole = trace ? value_of(trace, run, TT_MEASURE_TOTAL, capped) : 1;
        for (size_t member = 0; member < members.count; member++)
            sum += value_of(members.items[member], run, measure, capped);
        values[i] = whole != 0 ? sum / whole : NAN;
    }
}

static double median_of_known(double *values, size_t count)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[known++] = values[i];
    return tt_median(values, known);
}

struct tt_medians tt_series_medians(const struct tt_comparison *comparison,
                                    struct tt_members members, bool capped, double *scratch)
{
    size_t base_count = comparison->base.count;
    read_values(comparison, members, capped, scratch);
    return (struct tt_medians){median_of_known(scratch, base_count),
                               median_of_known(scratch + base_count, comparison->new.count)};
}

struct tt_medians tt_series_logs(const struct tt_comparison *comparison, struct tt_members members,
                                 bool capped, double *logs)
{
    struct tt_medians medians = tt_series_medians(comparison, members, capped, logs);
    double offset = tt_series_offset(medians);
    read_values(comparison, members, capped, logs);
    for (size_t i = 0; i < comparison->base.count + comparison->new.count; i++)
        logs[i] = log((logs[i] < 0 ? 0 : logs[i]) + offset);
    return medians;
}
