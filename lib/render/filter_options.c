#include "render/filter_options.h"

#include <inttypes.h>

#include "io/escape.h"
#include "select/filter_keys.h"

static bool has_option(const char *command, const char *name)
{
    for (struct tt_str rest = tt_str_of(command), word; tt_str_split(&rest, ' ', &word);)
        if (tt_str_starts_with(word, "--") && tt_str_is(tt_str_after(word, strlen("--")), name))
            return true;
    return false;
}

static void write_text(struct tt_output *out, const char *name, struct tt_str text)
{
    tt_write_format(out, " --%s ", name);
    tt_write_shell_word(out, text);
}

/* In the largest unit that keeps it exact. */
static void write_duration(struct tt_output *out, const char *name, int64_t ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; unit + 1 < TT_COUNT(units) && ns % 1000 == 0; unit++)
        ns /= 1000;
    tt_write_format(out, " --%s %" PRId64 "%s", name, ns, units[unit]);
}

static void write_time_point(struct tt_output *out, const char *name,
                             const struct tt_time_point *point)
{
    if (point->base == TT_TIME_ON_CLOCK)
        tt_write_format(out, " --%s @%" PRId64, name, point->ns);
    else if (point->base == TT_TIME_FROM_START)
        write_duration(out, name, point->ns);
}

static void write_filter(struct tt_output *out, const struct tt_filter_key *key, const void *member)
{
    const char *const *text = member;
    const tt_texts *texts = member;
    if (key->type == TT_FILTER_FLAG && *(const bool *)member)
        tt_write_format(out, " --%s", key->name);
    else if ((key->type == TT_FILTER_TEXT || key->type == TT_FILTER_METRIC) && *text)
        write_text(out, key->name, tt_str_of(*text));
    else if (key->type == TT_FILTER_CHOICE && *(const int *)member)
        write_text(out, key->name, tt_filter_choice(key, *(const int *)member));
    else if (key->type == TT_FILTER_DURATION && *(const int64_t *)member)
        write_duration(out, key->name, *(const int64_t *)member);
    else if (key->type == TT_FILTER_TIME_POINT)
        write_time_point(out, key->name, member);
    for (size_t i = 0; key->type == TT_FILTER_TEXTS && i < texts->count; i++)
        write_text(out, key->name, tt_str_of(texts->items[i]));
}

void tt_write_filter_options(struct tt_output *out, const struct tt_filters *filters,
                             const char *command)
{
    for (const struct tt_filter_key *key = tt_filter_keys; key->name; key++)
        if (key->type == TT_FILTER_TEXTS || !has_option(command, key->name))
            write_filter(out, key, (const char *)filters + key->offset);
}
