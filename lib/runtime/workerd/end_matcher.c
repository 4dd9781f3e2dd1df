#include "runtime/workerd/end_matcher.h"

#include "model/track.h"

/* Ends that lie closer together than this are as good as one another. */
enum { SAME_TIME_NS = 1000000 };

struct tt_end_group {
    uint32_t awaited;
    uint32_t keep; /* how many of its slices stay open */
    uint32_t ends; /* how many it needed when it came to last */
    int64_t since, ended_at;
    bool in_doubt;
};

static struct tt_end_group *group_at(const struct tt_end_matcher *matcher, uint32_t index)
{
    return &matcher->groups.items[index - 1];
}

static struct tt_awaited *awaited_of(const struct tt_end_matcher *matcher, uint32_t group)
{
    return tt_awaited_at(matcher, group_at(matcher, group)->awaited);
}

static bool is_open(const struct tt_end_matcher *matcher, uint32_t group)
{
    return awaited_of(matcher, group)->open > group_at(matcher, group)->keep;
}

static void add_lasting(struct tt_end_matcher *matcher, uint32_t group)
{
    matcher->lasting_ends += group_at(matcher, group)->ends = awaited_of(matcher, group)->open;
    tt_trace_allocated(matcher->trace, TT_PUSH(&matcher->lasting, group));
}

void tt_end_matcher_expect(struct tt_end_matcher *matcher, uint32_t awaited,
                           enum tt_expected_end when, int64_t ts)
{
    const struct tt_awaited *record = tt_awaited_at(matcher, awaited);
    struct tt_end_group group = {awaited, when == TT_ENDS_STAGES ? record->outer : 0, .since = ts};
    group.in_doubt =
        when == TT_ENDS_SOMETIME && record->deadline != TT_NONE; /* so the deadline counts */
    if (!tt_trace_allocated(matcher->trace, TT_PUSH(&matcher->groups, group)))
        return;
    uint32_t index = (uint32_t)matcher->groups.count;
    if (when != TT_ENDS_STAGES && record->deadline != TT_NONE)
        tt_trace_allocated(matcher->trace,
                           tt_priority_queue_push(&matcher->stated, record->deadline, index));
    else if (when == TT_ENDS_SOMETIME)
        add_lasting(matcher, index);
    else
        tt_trace_allocated(matcher->trace, when == TT_ENDS_WITH_SERVER
                                               ? TT_PUSH(&matcher->server, index)
                                               : TT_PUSH(&matcher->recent, index));
}

static void close_one(struct tt_end_matcher *matcher, uint32_t group, struct tt_event end)
{
    struct tt_awaited *awaited = awaited_of(matcher, group);
    if (awaited->deadline != TT_NONE)
        end.ts = TT_MAX(TT_MIN(end.ts, awaited->deadline), group_at(matcher, group)->since);
    if (group_at(matcher, group)->in_doubt && awaited->deadline != TT_NONE &&
        awaited->deadline != INT64_MAX)
        end.ts = TT_MAX(end.ts, awaited->deadline);
    if (awaited->has_implied_end)
        tt_track_add(matcher->trace, awaited->track, &(struct tt_event){end.ts, .type = TT_END});
    tt_track_add(matcher->trace, awaited->track, &end);
    awaited->has_implied_end = false;
    awaited->open--;
    group_at(matcher, group)->ended_at = end.ts;
}

static void close_all(struct tt_end_matcher *matcher, uint32_t group, int64_t ts)
{
    while (is_open(matcher, group))
        close_one(matcher, group, (struct tt_event){.ts = ts, .type = TT_END});
}

/* Puts in doubt each guess since `ts`, since one of them took an end that was not its own. */
static bool doubt_guesses_since(struct tt_end_matcher *matcher, int64_t ts)
{
    tt_ids *guessed = &matcher->guessed;
    size_t before = guessed->count;
    for (; guessed->count && group_at(matcher, TT_LAST(guessed))->ended_at >= ts; guessed->count--)
        group_at(matcher, TT_LAST(guessed))->in_doubt = true;
    return guessed->count < before;
}

static void close_overdue(struct tt_end_matcher *matcher, int64_t ts)
{
    while (matcher->stated.count && matcher->stated.items[0].key < ts) {
        uint32_t group = (uint32_t)tt_priority_queue_pop(&matcher->stated);
        if (is_open(matcher, group) &&
            doubt_guesses_since(matcher, group_at(matcher, group)->since))
            matcher->unknown_ends++; /* the true ends of that guess are yet to come */
        close_all(matcher, group, INT64_MAX);
    }
}

/* Whether all that last end in this run of ends, in which case their order does not matter. */
static bool all_lasting_end(const struct tt_end_matcher *matcher, const struct tt_event *end,
                            size_t left)
{
    const struct tt_event *last =
        matcher->lasting_ends <= left ? end + matcher->lasting_ends - 1 : NULL;
    return last && last->type == TT_END && tt_subtract(last->ts, end->ts) < SAME_TIME_NS;
}

static uint32_t choose_lasting(struct tt_end_matcher *matcher, const struct tt_event *end,
                               size_t left)
{
    if (matcher->lasting.count > 1 && !all_lasting_end(matcher, end, left))
        matcher->last_in_doubt = (uint32_t)matcher->groups.count;
    uint32_t group = matcher->lasting.items[--matcher->lasting.count];
    matcher->lasting_ends -= group_at(matcher, group)->ends;
    group_at(matcher, group)->in_doubt |= group <= matcher->last_in_doubt;
    return group;
}

/* 0 if nothing is open. */
static uint32_t choose_group(struct tt_end_matcher *matcher, const struct tt_event *end,
                             size_t left)
{
    tt_priority_queue *queue = &matcher->stated;
    uint32_t stated = queue->count ? (uint32_t)queue->items[0].value : 0;
    uint32_t recent = matcher->first_recent < matcher->recent.count
                          ? matcher->recent.items[matcher->first_recent]
                          : 0;
    bool is_due = stated && queue->items[0].key <= tt_add(end->ts, TT_WORKERD_SLACK_NS);
    bool is_recent = stated > matcher->last_before_wait;
    if (recent && !(is_due && is_recent && stated < recent)) {
        matcher->first_recent++;
        return recent;
    }
    if (matcher->lasting.count && !is_due && !is_recent)
        return choose_lasting(matcher, end, left);
    if (matcher->lasting.count && !is_due) { /* a busy thread may have held up its connection */
        matcher->last_in_doubt = (uint32_t)matcher->groups.count;
        group_at(matcher, stated)->in_doubt = true;
    }
    if (stated && (is_due || is_recent || !matcher->server.count))
        return (uint32_t)tt_priority_queue_pop(queue);
    return matcher->server.count ? matcher->server.items[--matcher->server.count] : 0;
}

void tt_end_matcher_end(struct tt_end_matcher *matcher, const struct tt_event *end, size_t left)
{
    while (!matcher->closing || !is_open(matcher, matcher->closing)) {
        close_overdue(matcher, end->ts);
        uint32_t group = matcher->closing = choose_group(matcher, end, left);
        if (!group) {
            matcher->stray_ends++;
            return;
        }
        if (awaited_of(matcher, group)->deadline == TT_NONE && !group_at(matcher, group)->keep)
            tt_trace_allocated(matcher->trace, TT_PUSH(&matcher->guessed, group));
    }
    close_one(matcher, matcher->closing, *end);
}

void tt_end_matcher_interrupt(struct tt_end_matcher *matcher, uint32_t awaited)
{
    uint32_t group = matcher->closing;
    matcher->closing = 0;
    /* A request can throw after what looked like its last stage. */
    if (group && group_at(matcher, group)->awaited != awaited)
        close_all(matcher, group, group_at(matcher, group)->ended_at);
}

void tt_end_matcher_wait(struct tt_end_matcher *matcher)
{
    tt_ids *recent = &matcher->recent;
    bool were_overtaken =
        matcher->first_recent < recent->count &&
        doubt_guesses_since(matcher,
                            group_at(matcher, recent->items[matcher->first_recent])->since);
    for (size_t i = matcher->first_recent; i < recent->count; i++) {
        group_at(matcher, recent->items[i])->in_doubt = were_overtaken;
        add_lasting(matcher, recent->items[i]);
    }
    matcher->first_recent = recent->count = 0;
    matcher->last_before_wait = (uint32_t)matcher->groups.count;
}

/* Takes back the ends of a group. A gap in their place leaves its slices unfinished. */
static void withdraw_ends(struct tt_end_matcher *matcher, uint32_t group)
{
    const struct tt_awaited *awaited = awaited_of(matcher, group);
    struct tt_track *track = &matcher->trace->tracks.items[awaited->track];
    size_t ends = 0;
    tt_track_unpair(matcher->trace, track);
    for (; track->events.count && TT_LAST(&track->events).type == TT_END; ends++)
        track->events.count--;
    bool is_stated = awaited->context_end >= group_at(matcher, group)->since &&
                     awaited->context_end != INT64_MAX;
    struct tt_event end = {.ts = is_stated ? awaited->context_end
                                           : group_at(matcher, group)->ended_at,
                           .type = is_stated ? TT_END : TT_GAP};
    while (ends--)
        tt_track_add(matcher->trace, awaited->track, &end);
    matcher->unknown_ends++;
}

void tt_end_matcher_reset(struct tt_end_matcher *matcher, int64_t ts)
{
    close_overdue(matcher, ts);
    for (uint32_t group = 1; group <= matcher->groups.count; group++) {
        const struct tt_awaited *awaited = awaited_of(matcher, group);
        if (group_at(matcher, group)->in_doubt && !group_at(matcher, group)->keep &&
            !awaited->open && awaited->deadline == TT_NONE)
            withdraw_ends(matcher, group);
    }
    matcher->groups.count = matcher->stated.count = matcher->recent.count = matcher->first_recent =
        0;
    matcher->lasting.count = matcher->lasting_ends = matcher->server.count =
        matcher->guessed.count = 0;
    matcher->closing = matcher->last_before_wait = matcher->last_in_doubt = 0;
}

void tt_end_matcher_release(struct tt_end_matcher *matcher)
{
    free(matcher->awaited.items);
    free(matcher->groups.items);
    free(matcher->stated.items);
    free(matcher->recent.items);
    free(matcher->lasting.items);
    free(matcher->server.items);
    free(matcher->guessed.items);
}
