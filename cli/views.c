#include "views.h"

#include <stdarg.h>
#include <stdio.h>

#include "render/escape.h"

const enum cli_group cli_view_groups[] = {CLI_GROUP_SELECT, CLI_GROUP_ROWS, CLI_GROUP_STACKS};

char *cli_views_format(struct cli_views *views, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = size ? tt_arena_allocate(&views->memory, size) : NULL;
    va_start(args, format);
    if (text)
        vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

static void spell_name(struct tt_output *out, const char *name)
{
    tt_write_format(out, "%s--%s", out->buffer.count ? " " : "", name);
}

static void spell_text(struct tt_output *out, const char *name, struct tt_str text)
{
    spell_name(out, name);
    tt_write_text(out, " '");
    tt_write_plain(out, text);
    tt_write_char(out, '\'');
}

static void spell_time(struct tt_output *out, const char *name, int64_t ns, bool on_clock)
{
    spell_name(out, name);
    tt_write_text(out, on_clock ? " @" : " ");
    tt_write_integer(out, ns);
    tt_write_text(out, on_clock ? "" : "ns");
}

static void spell_choice(struct tt_output *out, const struct cli_option *option, int choice)
{
    struct tt_str rest = tt_str_of(option->argument), word = {0};
    for (int i = 0; i <= choice; i++)
        tt_str_split(&rest, '|', &word);
    spell_text(out, option->name, word);
}

/* Writes nothing for an option that has its default. */
static void spell(struct tt_output *out, const struct cli_option *option, const void *member)
{
    const struct tt_time_point *point = member;
    const tt_texts *texts = member;
    const char *metric =
        option->value == CLI_METRIC ? ((const struct tt_filters *)member)->metric_name : NULL;
    if (option->value == CLI_FLAG && *(const bool *)member)
        spell_name(out, option->name);
    else if (option->value == CLI_TEXT && *(const char *const *)member)
        spell_text(out, option->name, tt_str_of(*(const char *const *)member));
    else if (option->value == CLI_CHOICE && *(const int *)member)
        spell_choice(out, option, *(const int *)member);
    else if (option->value == CLI_METRIC && metric && strcmp(metric, "wall") != 0)
        spell_text(out, option->name, tt_str_of(metric));
    else if (option->value == CLI_DURATION && *(const int64_t *)member)
        spell_time(out, option->name, *(const int64_t *)member, false);
    else if (option->value == CLI_TIME_POINT && point->base != TT_TIME_UNSET)
        spell_time(out, option->name, point->ns, point->base == TT_TIME_ON_CLOCK);
    for (size_t i = 0; option->value == CLI_TEXTS && i < texts->count; i++)
        spell_text(out, option->name, tt_str_of(texts->items[i]));
}

/* The option of a selection whose name comes next after `name`, or NULL. */
static const struct cli_option *option_after(const char *name)
{
    const struct cli_option *next = NULL;
    for (size_t i = 0; i < TT_COUNT(cli_view_groups); i++)
        for (const struct cli_option *at = cli_group_options(cli_view_groups[i]); at->name; at++)
            if (strcmp(at->name, name) > 0 && (!next || strcmp(at->name, next->name) < 0))
                next = at;
    return next;
}

/* Baseline files hold this text as a key, so it can never change: hence the order of the alphabet,
 * and not that of the tables. */
static const char *spell_all(struct cli_views *views, const struct cli_shared *shared)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    if (shared->as_recorded)
        spell_name(&out, "as-recorded");
    for (const struct cli_option *at = option_after(""); at; at = option_after(at->name))
        spell(&out, at, (const char *)shared + at->offset);
    const char *text =
        out.failure ? NULL : cli_views_format(views, "%.*s", TT_STR_ARGS(tt_output_text(&out)));
    tt_output_release(&out);
    return text;
}

static const struct tt_filters *copy_filters(struct tt_arena *memory, const struct tt_filters *from)
{
    struct tt_filters *copy = tt_arena_allocate(memory, sizeof *copy);
    const char **args = tt_arena_allocate(memory, (from->args.count + 1) * sizeof *args);
    if (!copy || !args)
        return NULL;
    *copy = *from;
    for (size_t i = 0; i < from->args.count; i++)
        args[i] = from->args.items[i];
    copy->args.items = args;
    return copy;
}

bool cli_views_add(struct cli_views *views, const struct cli_shared *shared, const char *origin,
                   uint32_t *index)
{
    struct tt_view view = {.options = spell_all(views, shared), .origin = origin};
    if (!view.options)
        return false;
    for (*index = 0; *index < views->list.count; ++*index)
        if (strcmp(views->list.items[*index].options, view.options) == 0)
            return true;
    view.filters = copy_filters(&views->memory, &shared->filters);
    return view.filters && TT_PUSH(&views->list, view);
}

void cli_views_release(struct cli_views *views)
{
    free(views->list.items);
    tt_arena_release(&views->memory);
}
