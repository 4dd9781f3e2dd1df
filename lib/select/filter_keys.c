#include "select/filter_keys.h"

#define KEY(name, argument, type, member, help) \
    {name, argument, TT_FILTER_##type, offsetof(struct tt_filters, member)},

const struct tt_filter_key tt_filter_keys[] = {TT_SELECT_KEYS(KEY) TT_ROW_KEYS(KEY)
                                                   TT_STACK_KEYS(KEY){0}};

struct tt_str tt_filter_choice(const struct tt_filter_key *key, int choice)
{
    struct tt_str rest = tt_str_of(key->argument), word = {0};
    for (int i = 0; i <= choice; i++)
        tt_str_split(&rest, '|', &word);
    return word;
}

void tt_filters_set_metric(struct tt_filters *filters, const char *name)
{
    struct tt_str rest = tt_str_of(TT_METRIC_NAMES), known;
    filters->metric_name = name;
    filters->metric = TT_METRIC_WALL;
    for (enum tt_metric metric = 0; tt_str_split(&rest, '|', &known); metric++)
        if (tt_str_is(known, name))
            filters->metric = metric;
}

struct tt_mistake tt_parse_time_point(struct tt_str text, struct tt_time_point *point)
{
    point->base = tt_str_starts_with(text, "@") ? TT_TIME_ON_CLOCK : TT_TIME_FROM_START;
    if (point->base == TT_TIME_FROM_START)
        return tt_parse_duration(text, &point->ns);
    bool ok = tt_parse_integer(tt_str_after(text, 1), &point->ns);
    return (struct tt_mistake){ok ? NULL : "expected whole nanoseconds after the @", 1};
}
