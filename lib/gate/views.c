#include "gate/views.h"

#include "io/escape.h"
#include "select/filter_keys.h"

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

/* Writes nothing for a filter that has its default, so adding a filter changes no stored key. */
static void spell_filter(struct tt_output *out, const struct tt_filter_key *key, const void *member)
{
    const char *const *text = member;
    const tt_texts *texts = member;
    const struct tt_time_point *point = member;
    bool is_text = key->type == TT_FILTER_TEXT, is_metric = key->type == TT_FILTER_METRIC;
    if (key->type == TT_FILTER_FLAG && *(const bool *)member)
        spell_name(out, key->name);
    else if ((is_text && *text) || (is_metric && *text && strcmp(*text, "wall") != 0))
        spell_text(out, key->name, tt_str_of(*text));
    else if (key->type == TT_FILTER_CHOICE && *(const int *)member)
        spell_text(out, key->name, tt_filter_choice(key, *(const int *)member));
    else if (key->type == TT_FILTER_DURATION && *(const int64_t *)member)
        spell_time(out, key->name, *(const int64_t *)member, false);
    else if (key->type == TT_FILTER_TIME_POINT && point->base != TT_TIME_UNSET)
        spell_time(out, key->name, point->ns, point->base == TT_TIME_ON_CLOCK);
    for (size_t i = 0; key->type == TT_FILTER_TEXTS && i < texts->count; i++)
        spell_text(out, key->name, tt_str_of(texts->items[i]));
}

/* The key that follows `name` in alphabetical order, or NULL. */
static const struct tt_filter_key *key_after(const char *name)
{
    const struct tt_filter_key *next = NULL;
    for (const struct tt_filter_key *key = tt_filter_keys; key->name; key++)
        if (strcmp(key->name, name) > 0 && (!next || strcmp(key->name, next->name) < 0))
            next = key;
    return next;
}

/* Baseline files store this text as a key, so it must never change. The filters are in alphabetical
 * order, which does not depend on the order of their table. The caller frees the text. */
static char *spell_view(const struct tt_view *view)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    if (view->as_recorded)
        spell_name(&out, "as-recorded");
    for (const struct tt_filter_key *key = key_after(""); key; key = key_after(key->name))
        spell_filter(&out, key, (const char *)&view->filters + key->offset);
    tt_write_char(&out, '\0');
    if (!out.failure)
        return out.buffer.items;
    tt_output_release(&out);
    return NULL;
}

static bool selects_by_route(const struct tt_view *view)
{
    return strstr(view->options, "--route '") || strstr(view->options, "--by 'route'");
}

static bool spell_keys(struct tt_view *view)
{
    struct tt_view plain = *view;
    const struct tt_route_rules *rules = &view->filters.routes;
    plain.filters.routes = (struct tt_route_rules){0};
    view->options_without_routes = NULL;
    view->options = spell_view(view);
    if (!view->options || !(rules->exact || rules->patterns.count) || selects_by_route(view))
        return view->options != NULL;
    view->options_without_routes = spell_view(&plain);
    if (!view->options_without_routes)
        free(view->options);
    return view->options_without_routes != NULL;
}

bool tt_views_add(tt_views *views, struct tt_view view, uint32_t *index)
{
    if (!spell_keys(&view))
        return false;
    *index = 0;
    while (*index < views->count && strcmp(views->items[*index].options, view.options) != 0)
        ++*index;
    bool is_known = *index < views->count;
    if (is_known) {
        views->items[*index].is_compared |= view.is_compared;
        views->items[*index].compares_functions |= view.compares_functions;
        views->items[*index].skips_functions &= view.skips_functions;
        views->items[*index].skips_slices &= view.skips_slices;
    } else if (TT_PUSH(views, view)) {
        return true;
    }
    free(view.options);
    free(view.options_without_routes);
    return is_known;
}

struct tt_needs tt_views_needs(const tt_views *views)
{
    struct tt_needs needs = {.requests = true};
    for (size_t i = 0; i < views->count; i++)
        needs = tt_filters_needs(&views->items[i].filters, needs);
    return needs;
}

void tt_views_release(tt_views *views)
{
    for (size_t i = 0; i < views->count; i++) {
        free(views->items[i].options);
        free(views->items[i].options_without_routes);
    }
    free(views->items);
}
