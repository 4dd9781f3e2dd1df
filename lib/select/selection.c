#include "select/selection.h"

#include <stdio.h>

#include "model/args.h"
#include "runtime/own_code.h"
#include "runtime/route.h"
#include "select/match.h"
#include "select/scope.h"

struct tt_needs tt_filters_needs(const struct tt_filters *filters, struct tt_needs of_command)
{
    of_command.args |= filters->args.count > 0;
    of_command.requests |= filters->route || filters->by == TT_BY_ROUTE;
    of_command.waits |= filters->async && !filters->all_events;
    of_command.cpu_time |= filters->metric == TT_METRIC_CPU;
    /* A filter may look for an async slice, or leave nothing but those. */
    of_command.threads_only =
        of_command.call_tree_only && !filters->async && !tt_filters_narrow(filters);
    of_command.lines |= filters->by == TT_BY_LINE;
    if (filters->metric_name)
        of_command.metric = filters->metric_name;
    return of_command;
}

bool tt_filters_narrow(const struct tt_filters *filters)
{
    return filters->route || filters->worker || filters->category || filters->process ||
           filters->thread || filters->since.base || filters->until.base || filters->during ||
           filters->name || filters->args.count || filters->min_dur || filters->finished_only ||
           filters->focus || filters->ignore || filters->hide || filters->show || filters->mine ||
           filters->source || filters->metric;
}

bool tt_selection_succeeded(const struct tt_selection *selection, bool allocated)
{
    if (!allocated || selection->trace->out_of_memory)
        tt_fail_memory(selection->err);
    return selection->err->code == TT_OK;
}

struct frame_rule {
    struct tt_matcher matcher;
    bool on_match; /* whether it applies to the frames that match, or to the others */
    uint8_t clears, sets;
};

static bool apply_rule(struct tt_selection *selection, const struct frame_rule *rule)
{
    bool *matches = tt_match(selection->trace, rule->matcher, selection->err);
    for (size_t id = 0; matches && id < selection->trace->frames.count; id++)
        if (matches[id] == rule->on_match)
            selection->frames[id].bits =
                (uint8_t)((selection->frames[id].bits & ~rule->clears) | rule->sets);
    free(matches);
    return matches != NULL;
}

/* Requests, waits and counters are nobody's code, so they stay. */
static bool hide_foreign_frames(struct tt_selection *selection)
{
    struct tt_trace *trace = selection->trace;
    bool *stays = tt_find_own_frames(trace);
    if (!stays)
        return tt_fail_memory(selection->err);
    if (!memchr(stays, true, trace->frames.count) && trace->start != TT_NONE)
        tt_warn(&trace->warnings, TT_WARN_NO_MATCH, 1,
                "--mine; no function is known to be in a script of your own");
    for (size_t id = 1; id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        for (size_t i = 0; track->type != TT_TRACK_THREAD && i < track->events.count; i++)
            stays[track->events.items[i].frame] = true;
    }
    for (size_t id = 0; id < trace->frames.count; id++) {
        struct tt_stack_state *state = &selection->frames[id];
        if (!stays[id])
            state->visible = state->shown = state->is_self = false;
    }
    free(stays);
    return true;
}

static bool choose_frames(struct tt_selection *selection)
{
    const struct tt_filters *filters = selection->filters;
    const struct tt_trace *trace = selection->trace;
    const uint8_t chosen = TT_STATE_BITS(.shown = true, .is_self = true);
    const uint8_t visible = chosen | TT_STATE_BITS(.visible = true);
    const struct frame_rule rules[] = {
        {{"--category", filters->category, TT_MATCH_CATEGORY}, false, chosen},
        {{"--name", filters->name, TT_MATCH_NAME}, false, chosen},
        {{"--focus", filters->focus, TT_MATCH_NAME_OR_URL}, false, TT_STATE_BITS(.focused = true)},
        {{"--ignore", filters->ignore, TT_MATCH_NAME_OR_URL},
         true,
         0,
         TT_STATE_BITS(.ignored = true)},
        {{"--hide", filters->hide, TT_MATCH_NAME_OR_URL}, true, visible},
        {{"--show", filters->show, TT_MATCH_NAME_OR_URL}, false, visible},
    };
    for (size_t id = 0; id < trace->frames.count; id++) {
        const struct tt_frame *frame = &trace->frames.items[id];
        bool is_idle =
            !filters->idle && frame->kind == TT_KIND_IDLE && frame->type != TT_FRAME_EVENT;
        selection->frames[id].bits = visible | TT_STATE_BITS(.focused = true, .ignored = is_idle);
    }
    for (size_t i = 0; i < TT_COUNT(rules); i++)
        if (rules[i].matcher.text && !apply_rule(selection, &rules[i]))
            return false;
    return !filters->mine || hide_foreign_frames(selection);
}

static bool drop_tracks(struct tt_selection *selection, struct tt_matcher matcher)
{
    const struct tt_trace *trace = selection->trace;
    if (!matcher.text)
        return true;
    bool *matches = tt_match(selection->trace, matcher, selection->err);
    for (size_t id = 1; matches && id < trace->tracks.count; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        selection->tracks[id] &=
            matches[matcher.subject == TT_MATCH_THREAD ? track->thread : track->process];
    }
    free(matches);
    return matches != NULL;
}

static bool choose_tracks(struct tt_selection *selection)
{
    struct tt_trace *trace = selection->trace;
    bool hides_launchers = !selection->filters->process;
    int64_t hidden = 0;
    for (size_t id = 1; id < trace->tracks.count; id++)
        selection->tracks[id] =
            !hides_launchers ||
            !trace->processes.items[trace->tracks.items[id].process].is_launcher;
    for (size_t id = 1; hides_launchers && id < trace->processes.count; id++)
        hidden += trace->processes.items[id].is_launcher;
    trace->warnings.of[TT_NOTE_LAUNCHERS].count = hidden;
    return drop_tracks(selection, (struct tt_matcher){"--process", selection->filters->process,
                                                      TT_MATCH_PROCESS}) &&
           drop_tracks(selection, (struct tt_matcher){"--thread", selection->filters->thread,
                                                      TT_MATCH_THREAD});
}

static bool add_matching_slices(struct tt_selection *selection, const bool *frames, bool any_track)
{
    const struct tt_trace *trace = selection->trace;
    for (size_t id = 1; id < trace->tracks.count; id++) {
        const tt_events *events = &trace->tracks.items[id].events;
        for (size_t i = 0; (any_track || selection->tracks[id]) && i < events->count; i++) {
            const struct tt_event *event = &events->items[i];
            if (frames[event->frame] && event->type == TT_SLICE &&
                !tt_window_add(&selection->window, tt_event_interval(event)))
                return tt_fail_memory(selection->err);
        }
    }
    return true;
}

/* `--thread Worker --during click` means the click on whichever thread had it. */
static bool add_during(struct tt_selection *selection)
{
    struct tt_matcher matcher = {"--during", selection->filters->during, TT_MATCH_EVENT_NAME};
    bool *frames = tt_match(selection->trace, matcher, selection->err);
    bool ok = frames && add_matching_slices(selection, frames, false) &&
              (selection->window.parts.count || add_matching_slices(selection, frames, true));
    free(frames);
    return ok;
}

static int64_t time_of(const struct tt_trace *trace, struct tt_time_point point, int64_t if_unset)
{
    if (point.base == TT_TIME_UNSET || trace->start == TT_NONE)
        return if_unset;
    return point.base == TT_TIME_ON_CLOCK ? point.ns : tt_add(trace->start, point.ns);
}

/* A window that is given is taken as it is, unless it has only an end and that is after a warm-up.
 */
static size_t count_hidden_warmups(const struct tt_selection *selection, int64_t until)
{
    const struct tt_trace *trace = selection->trace;
    bool is_given = selection->filters->since.base || selection->filters->during;
    return is_given || !trace->warmups.count || until <= trace->warmups.items->end
               ? 0
               : trace->warmups.count;
}

static bool add_all_time(struct tt_selection *selection, size_t warmups)
{
    const struct tt_trace *trace = selection->trace;
    int64_t start = trace->start;
    for (size_t i = 0; i < warmups; start = trace->warmups.items[i++].end)
        if (!tt_window_add(&selection->window,
                           (struct tt_interval){start, trace->warmups.items[i].start}))
            return false;
    return tt_window_add(&selection->window, (struct tt_interval){start, tt_add(trace->end, 1)});
}

static bool choose_window(struct tt_selection *selection)
{
    const struct tt_filters *filters = selection->filters;
    struct tt_trace *trace = selection->trace;
    if (!filters->during && !filters->since.base && !filters->until.base && !trace->warmups.count)
        return true;
    if (trace->weights.are_untimed)
        return tt_fail(selection->err, TT_ERROR_USAGE,
                       "this profile has no times, so it has no time window either");
    struct tt_interval bounds = {time_of(trace, filters->since, -INT64_MAX),
                                 time_of(trace, filters->until, INT64_MAX)};
    if (bounds.start >= bounds.end)
        return tt_fail(selection->err, TT_ERROR_USAGE, "--since must come before --until");
    size_t warmups = count_hidden_warmups(selection, bounds.end);
    trace->warnings.of[TT_NOTE_WARMUP].count = (int64_t)warmups;
    bool ok = filters->during ? add_during(selection) : add_all_time(selection, warmups);
    return (ok && tt_window_close(&selection->window, bounds)) || tt_fail_memory(selection->err);
}

static bool compile_args(struct tt_selection *selection)
{
    const tt_texts *texts = &selection->filters->args;
    if (!TT_RESERVE(&selection->args, texts->count))
        return tt_fail_memory(selection->err);
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = texts->items[i], *equals = strchr(text, '=');
        if (!equals || equals == text)
            return tt_fail_pointing(selection->err, "--arg", "expected KEY=PATTERN", text,
                                    equals ? 0 : strlen(text));
        bool exact = tt_pool_find(&selection->trace->strings, tt_str_of(equals + 1));
        struct tt_arg_filter filter = {{text, (size_t)(equals - text)},
                                       tt_pattern_new("--arg", equals + 1, exact, selection->err)};
        if (!filter.value)
            return false;
        selection->args.items[selection->args.count++] = filter;
    }
    return true;
}

static struct tt_timeline_options choose_timeline(const struct tt_trace *trace,
                                                  const struct tt_filters *filters)
{
    struct tt_timeline_options options = {
        .events = filters->source != TT_SOURCE_SAMPLES && filters->metric != TT_METRIC_SAMPLES,
        .samples = filters->source != TT_SOURCE_SLICES &&
                   (filters->metric != TT_METRIC_CPU || trace->weights.metric),
        .idle = filters->idle,
    };
    for (size_t id = 1; id < trace->threads.count; id++)
        options.fold |=
            trace->threads.items[id].sampled_in_trace && options.samples && !filters->all_events;
    return options;
}

/* A trace holds one of its files' metrics: the one that was asked for when it was read. */
static bool check_metric(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    const char *asked = selection->filters->metric_name;
    struct tt_str held = tt_trace_text(trace, trace->weights.metric);
    if (selection->filters->metric == TT_METRIC_SAMPLES || (asked && tt_str_is(held, asked)))
        return true;
    if (held.len)
        return tt_fail(selection->err, TT_ERROR_USAGE,
                       "the metric '%s' cannot be mixed with another; give it to every rule, or on "
                       "the command line",
                       held.ptr);
    if (!asked || (!trace->weights.unit && tt_str_matches(tt_str_of(asked), "wall,cpu")))
        return true;

    char offered[200] = "";
    for (size_t i = 0, used = 0; i < trace->settings.count && used < sizeof offered; i++)
        if (tt_str_is(tt_trace_text(trace, trace->settings.items[i].name), TT_SETTING_METRIC))
            used += (size_t)snprintf(offered + used, sizeof offered - used, "%s|",
                                     tt_trace_text(trace, trace->settings.items[i].value).ptr);
    return tt_fail(selection->err, TT_ERROR_USAGE,
                   "--metric: '%s' is not one of %ssamples, or not in every file", asked,
                   *offered || trace->weights.unit ? offered : "wall|cpu|");
}

bool tt_selection_init(struct tt_selection *selection, struct tt_trace *trace,
                       const struct tt_filters *filters, struct tt_error *err)
{
    *selection = (struct tt_selection){
        .trace = trace,
        .filters = filters,
        .err = err,
        .frames = tt_allocate(trace->frames.count, sizeof *selection->frames),
        .frame_count = trace->frames.count,
        .looks_at_events = filters->min_dur || filters->args.count || filters->finished_only,
        .tracks = tt_allocate(trace->tracks.count, sizeof *selection->tracks),
        .timeline = choose_timeline(trace, filters),
    };
    if (!selection->frames || !selection->tracks)
        return tt_fail_memory(err);
    if (!selection->timeline.events && !selection->timeline.samples)
        return tt_fail(err, TT_ERROR_USAGE,
                       "--metric cpu needs slices and --metric samples needs samples, which "
                       "--source rules out");
    return tt_route_rules_check(&filters->routes, err) && check_metric(selection) &&
           choose_tracks(selection) && tt_choose_scope(selection) && choose_frames(selection) &&
           choose_window(selection) && compile_args(selection);
}

void tt_selection_release(struct tt_selection *selection)
{
    for (size_t i = 0; i < selection->args.count; i++)
        tt_pattern_free(selection->args.items[i].value);
    free(selection->args.items);
    free(selection->frames);
    free(selection->tracks);
    free(selection->scope.marks.items);
    free(selection->scope.requests.items);
    free(selection->scope.routes);
    tt_window_release(&selection->window);
    *selection = (struct tt_selection){0};
}

/* A container matches if anything in it does. */
static bool arg_matches(const struct tt_selection *selection, const struct tt_arg *arg,
                        const struct tt_pattern *pattern)
{
    const struct tt_trace *trace = selection->trace;
    if (tt_arg_is_container(arg)) {
        for (uint32_t id = arg->first; id; id = trace->args.items[id].next)
            if (arg_matches(selection, &trace->args.items[id], pattern))
                return true;
        return false;
    }
    struct tt_digits digits;
    return tt_pattern_matches(pattern, tt_arg_text(trace, arg, &digits));
}

bool tt_selection_admits(const struct tt_selection *selection, const struct tt_event *event)
{
    int64_t min_dur = selection->filters->min_dur;
    if (!event)
        return !min_dur && !selection->args.count;
    if (min_dur && (event->type != TT_SLICE || event->dur < min_dur))
        return false;
    for (size_t i = 0; i < selection->args.count; i++) {
        const struct tt_arg_filter *filter = &selection->args.items[i];
        const struct tt_arg *arg =
            tt_args_find(selection->trace, tt_event_args(selection->trace, event), filter->key);
        if (!arg || !arg_matches(selection, arg, filter->value))
            return false;
    }
    return true;
}

void tt_selection_explain_nothing(const struct tt_selection *selection)
{
    const struct tt_filters *filters = selection->filters;
    struct tt_trace *trace = selection->trace;
    struct tt_warnings *warnings = &trace->warnings;
    if (trace->start == TT_NONE || warnings->of[TT_WARN_NO_MATCH].count ||
        tt_explain_empty_scope(selection))
        return;
    bool names_frames = filters->name || filters->category || filters->focus || filters->show;
    if (selection->window.is_set && !selection->window.parts.count)
        tt_warn(warnings, TT_WARN_NO_MATCH, 1, "the time window is empty; the trace lasts %.3f ms",
                (double)tt_subtract(trace->end, trace->start) / 1e6);
    else if (selection->args.count)
        tt_warn_of_unmatched_arg(trace, "--arg", filters->args.items[0],
                                 selection->args.items[0].key);
    else if (names_frames && selection->timeline.fold)
        tt_warn(warnings, TT_WARN_NO_MATCH, 1,
                "no frame passes all the filters; --all-events shows the engine's inner slices, "
                "and --async the waits");
    else if (warnings->of[TT_NOTE_WARMUP].count && !tt_filters_narrow(filters))
        tt_warn(warnings, TT_WARN_NO_MATCH, 1,
                "nothing that this command counts comes after the warm-up; --since 0s shows it");
    else if (tt_filters_narrow(filters))
        tt_warn(warnings, TT_WARN_NO_MATCH, 1,
                "nothing that this command counts passes all the filters; `trace-tool info` shows "
                "what the trace holds, and rankings count waits only with --async");
}
