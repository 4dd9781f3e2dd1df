/* Rewrites workerd's thread: slices that span an await go to tracks of their own, and each turn
 * gets a slice. An end closes the top of the thread's stack or, if that is empty, something
 * awaited. */
#include <inttypes.h>

#include "runtime/event_args.h"
#include "runtime/workerd/end_matcher.h"
#include "runtime/workerd/slice_roles.h"
#include "runtime/workerd/workerd.h"

/* Turns are back-dated on another clock, so the thread's events may seem this much earlier. */
enum { CLOCK_SKEW_NS = 100000 };

/* Indexes are those of the matcher's `awaited`. */
struct repair {
    struct tt_trace *trace;
    uint32_t thread_track;
    struct tt_workerd_evidence evidence;
    struct tt_slice_roles roles;
    struct tt_end_matcher matcher;
    struct tt_id_map turn_frames; /* by Worker */

    size_t depth;
    const struct tt_stated_slice *turn; /* that is open */
    size_t depth_at_turn;
    int64_t now; /* of the latest sign that the thread was at work */

    struct tt_map requests; /* the latest with each flow */
    size_t requests_seen;
    uint32_t connection, alarm; /* that has just begun, and awaits what goes inside it */
    uint32_t first_since_gap;
    bool had_gap;
    bool skips_end; /* the next is that of a request that returned at once */
    int64_t moved, forced_ends;
};

TT_INLINE void add_to_thread(struct repair *repair, struct tt_event event)
{
    repair->now = event.ts = TT_MAX(event.ts, repair->now);
    tt_track_add(repair->trace, repair->thread_track, &event);
}

static void end_turn(struct repair *repair, int64_t ts)
{
    add_to_thread(repair, (struct tt_event){.ts = ts, .type = TT_END});
    repair->turn = NULL;
}

static uint32_t turn_frame(struct repair *repair, uint32_t worker)
{
    struct tt_trace *trace = repair->trace;
    uint32_t frame = tt_id_map_get(&repair->turn_frames, worker);
    if (frame)
        return frame;
    uint32_t name = tt_workerd_turn_name(trace, worker);
    frame = tt_trace_frame(
        trace, (struct tt_frame){name, tt_trace_intern(trace, tt_str_of(TT_WORKERD_TURNS))});
    tt_trace_allocated(trace, frame && tt_id_map_put(&repair->turn_frames, worker, frame));
    return frame;
}

/* A pause in the events is a wait of the event loop, or else JavaScript that left no event. */
TT_INLINE void notice_pause(struct repair *repair, int64_t ts)
{
    if (!repair->depth && !repair->turn && ts > tt_add(repair->now, TT_WORKERD_SLACK_NS))
        tt_end_matcher_wait(&repair->matcher);
}

static const struct tt_stated_slice *next_turn(const struct repair *repair)
{
    const struct tt_stated_slices *turns = &repair->evidence.turns;
    return turns->next < turns->list.count ? &turns->list.items[turns->next] : NULL;
}

/* A turn does not end while a slice that began in it is open. */
static bool can_end_turn(const struct repair *repair)
{
    return repair->turn && repair->depth == repair->depth_at_turn;
}

static void begin_next_turn(struct repair *repair, int64_t ts)
{
    const struct tt_stated_slice *turn = next_turn(repair);
    if (repair->turn)
        end_turn(repair, TT_MIN(repair->turn->interval.end, ts));
    notice_pause(repair, ts);
    add_to_thread(repair, (struct tt_event){ts, .frame = turn_frame(repair, turn->worker),
                                            .detail = turn->detail, .type = TT_BEGIN});
    repair->turn = turn;
    repair->depth_at_turn = repair->depth;
    repair->evidence.turns.next++;
}

TT_INLINE void add_turns_until(struct repair *repair, int64_t ts)
{
    while (next_turn(repair) && next_turn(repair)->interval.start <= ts &&
           (!repair->turn || can_end_turn(repair)))
        begin_next_turn(repair, next_turn(repair)->interval.start);
    if (can_end_turn(repair) && repair->turn->interval.end < ts)
        end_turn(repair, repair->turn->interval.end);
}

/* Slices that are open when the event loop has the thread lost their ends to something unknown. */
static void empty_stack(struct repair *repair)
{
    while (repair->depth) {
        if (can_end_turn(repair))
            end_turn(repair, repair->now);
        add_to_thread(repair, (struct tt_event){.ts = repair->now, .type = TT_END});
        repair->depth--;
        repair->forced_ends++;
    }
}

/* 0 when memory runs out. */
static uint32_t add_awaited(struct repair *repair, struct tt_str name)
{
    struct tt_trace *trace = repair->trace;
    const struct tt_track *thread = &trace->tracks.items[repair->thread_track];
    struct tt_track track = {
        .end_ts = TT_NONE,
        .name = tt_trace_intern(trace, name),
        .parent = repair->thread_track,
        .process = thread->process,
        .thread = thread->thread,
        .run = thread->run,
    };
    struct tt_awaited awaited = {TT_TRACE_ADD(trace, tracks, track), .deadline = TT_NONE,
                                 .context_end = TT_NONE};
    return tt_trace_allocated(trace, awaited.track && TT_PUSH(&repair->matcher.awaited, awaited))
               ? (uint32_t)repair->matcher.awaited.count
               : 0;
}

/* A connection may lead to something other than a Worker, such as a directory of files. */
static void forget_latest(struct repair *repair)
{
    if (repair->connection)
        tt_end_matcher_expect(&repair->matcher, repair->connection, TT_ENDS_SOMETIME, repair->now);
    if (repair->alarm)
        tt_end_matcher_expect(&repair->matcher, repair->alarm, TT_ENDS_SOMETIME, repair->now);
    repair->connection = repair->alarm = 0;
}

/* The slice in its context begins straight after a request's or an alarm's. */
static int64_t claim_context(struct repair *repair, struct tt_awaited *awaited,
                             struct tt_stated_slices *slices, int64_t ts)
{
    const struct tt_stated_slice *own = tt_claim_slice_after(slices, ts);
    repair->trace->tracks.items[awaited->track].worker = own ? own->worker : 0;
    return own ? own->interval.end : TT_NONE;
}

/* A request begins straight after its connection's slice. One from a binding has none. */
static void begin_request(struct repair *repair, uint32_t index, int64_t ts)
{
    struct tt_awaited *request = tt_awaited_at(&repair->matcher, index);
    const struct tt_stated_slice *connection =
        tt_claim_slice_before(&repair->evidence.connections, ts);
    request->is_request = true;
    request->context_end = claim_context(repair, request, &repair->evidence.fetches, ts);
    if (connection) {
        request->deadline = connection->interval.end;
        tt_end_matcher_wait(&repair->matcher);
    }
    if (repair->roles.requests_return_at_once) {
        repair->skips_end = request->has_implied_end = true;
        request->outer = --request->open;
    }
    if (!repair->roles.has_last_stage.items[repair->requests_seen++] && request->open) {
        request->deadline = connection ? request->deadline : request->context_end;
        tt_end_matcher_expect(&repair->matcher, index, TT_ENDS_SOMETIME, ts);
    }
}

/* What a slice that spans an await belongs to, which may be new. 0 when memory runs out. */
static uint32_t find_awaited(struct repair *repair, const struct tt_event *begin,
                             enum tt_slice_role role)
{
    struct tt_key flow = {.a = tt_request_flow(repair->trace, begin)->id};
    bool is_stage = tt_slice_is_stage(role);
    uint32_t index = is_stage ? tt_map_get(&repair->requests, flow) : 0;
    if (role == TT_SLICE_REQUEST || role == TT_SLICE_IN_ALARM) {
        uint32_t *outer = role == TT_SLICE_REQUEST ? &repair->connection : &repair->alarm;
        index = *outer;
        *outer = 0;
    }
    tt_end_matcher_interrupt(&repair->matcher, is_stage ? index : 0);
    forget_latest(repair);
    bool is_new = !index || !tt_awaited_at(&repair->matcher, index)->open;
    if (is_new)
        index = add_awaited(repair, role <= TT_SLICE_REQUEST
                                        ? tt_str_of("request")
                                        : tt_frame_name(repair->trace, begin->frame));
    if (index && is_new && is_stage) { /* its request began in a gap, and will end all the same */
        struct tt_awaited *request = tt_awaited_at(&repair->matcher, index);
        request->open = request->outer = 1;
    }
    if (role == TT_SLICE_REQUEST || (is_stage && is_new))
        tt_trace_allocated(repair->trace, tt_map_put(&repair->requests, flow, index));
    return index;
}

static void begin_awaited(struct repair *repair, const struct tt_event *begin,
                          enum tt_slice_role role)
{
    enum { ALARM_SLACK_NS = 1000000 };
    struct tt_end_matcher *matcher = &repair->matcher;
    uint32_t index = find_awaited(repair, begin, role);
    if (!index)
        return;
    struct tt_awaited *awaited = tt_awaited_at(matcher, index);
    tt_track_add(repair->trace, awaited->track, begin);
    awaited->open++;
    awaited->outer += role >= TT_SLICE_CONNECTION;
    repair->moved++;
    if (role == TT_SLICE_REQUEST) {
        begin_request(repair, index, begin->ts);
    } else if (role == TT_SLICE_CONNECTION) {
        tt_end_matcher_wait(matcher);
        repair->connection = index;
    } else if (role == TT_SLICE_ALARM) {
        int64_t end = claim_context(repair, awaited, &repair->evidence.alarms, begin->ts);
        awaited->deadline = end == TT_NONE ? TT_NONE : tt_add(end, ALARM_SLACK_NS);
        repair->alarm = index;
    } else if (role == TT_SLICE_MIDDLE_STAGE || role == TT_SLICE_LAST_STAGE) {
        tt_end_matcher_expect(
            matcher, index, role == TT_SLICE_LAST_STAGE ? TT_ENDS_SOON : TT_ENDS_STAGES, begin->ts);
    } else if (role != TT_SLICE_EARLY_STAGE) {
        bool is_server =
            role == TT_SLICE_SERVER || (role == TT_SLICE_OTHER_AWAITED && !repair->requests_seen);
        tt_end_matcher_expect(matcher, index, is_server ? TT_ENDS_WITH_SERVER : TT_ENDS_SOMETIME,
                              begin->ts);
    }
}

/* Such a request ends with its connection or, if it has none, with its last stage. */
static void end_returned_request(struct repair *repair, const struct tt_event *stage)
{
    struct tt_key flow = {.a = tt_request_flow(repair->trace, stage)->id};
    uint32_t index = tt_map_get(&repair->requests, flow);
    if (!index || !tt_trace_allocated(repair->trace, tt_map_put(&repair->requests, flow, 0)))
        return;
    const struct tt_awaited *request = tt_awaited_at(&repair->matcher, index);
    if (request->open)
        tt_end_matcher_expect(&repair->matcher, index, TT_ENDS_SOON, stage->ts);
    else
        tt_track_add(repair->trace, request->track, &(struct tt_event){stage->ts, .type = TT_END});
}

static void handle_begin(struct repair *repair, const struct tt_event *begin)
{
    enum tt_slice_role role = repair->roles.of_frame[begin->frame];
    if (repair->depth && tt_slice_is_outermost(role)) {
        empty_stack(repair);
        add_turns_until(repair, begin->ts);
    }
    if (repair->roles.requests_return_at_once && tt_slice_is_stage(role)) {
        if (role == TT_SLICE_LAST_STAGE)
            end_returned_request(repair, begin);
        role = TT_SLICE_CALLBACK;
    }
    if (tt_slice_is_awaited(role)) {
        begin_awaited(repair, begin, role);
        return;
    }
    if (role == TT_SLICE_CALLBACK)
        tt_end_matcher_interrupt(&repair->matcher, 0);
    if (role == TT_SLICE_DISPATCH && !repair->turn && repair->evidence.turns.list.count)
        tt_end_matcher_wait(&repair->matcher);
    if (role == TT_SLICE_START_UP)
        tt_trace_set_owner(
            repair->trace, begin->detail,
            (struct tt_owner){.worker = tt_event_string(repair->trace, begin, "name")});
    add_to_thread(repair, *begin);
    repair->depth++;
}

static void handle_end(struct repair *repair, const struct tt_event *end, size_t left)
{
    if (!repair->depth && repair->skips_end) {
        repair->skips_end = false;
        return;
    }
    if (!repair->depth) {
        forget_latest(repair);
        tt_end_matcher_end(&repair->matcher, end, left);
        return;
    }
    if (can_end_turn(repair)) {
        end_turn(repair, end->ts);
        repair->evidence.turns.next--; /* it goes on outside the slice that ends here */
    }
    add_to_thread(repair, *end);
    repair->depth--;
}

static void handle_gap(struct repair *repair, const struct tt_event *gap)
{
    struct tt_end_matcher *matcher = &repair->matcher;
    tt_end_matcher_reset(matcher, gap->ts);
    for (; repair->first_since_gap < matcher->awaited.count; repair->first_since_gap++)
        tt_track_add(repair->trace, matcher->awaited.items[repair->first_since_gap].track, gap);
    tt_map_release(&repair->requests);
    add_to_thread(repair, *gap);
    repair->depth = repair->connection = repair->alarm = 0;
    repair->turn = NULL;
    repair->skips_end = false;
    repair->had_gap = true;
}

static void warn_if_unsure(const struct repair *repair)
{
    const struct tt_end_matcher *matcher = &repair->matcher;
    struct tt_warnings *warnings = &repair->trace->warnings;
    bool finished =
        !warnings->of[TT_WARN_CUT_SHORT].count && !warnings->of[TT_WARN_NOT_STOPPED].count;
    /* Around a gap, and after an end went to the wrong slice, some are bound to be left over. */
    bool should_add_up =
        repair->moved && !repair->had_gap && !repair->roles.lost_names && !matcher->unknown_ends;
    int64_t stray = should_add_up ? matcher->stray_ends + repair->forced_ends : 0, left_open = 0;
    for (size_t i = 0; should_add_up && finished && i < matcher->awaited.count; i++)
        left_open += matcher->awaited.items[i].is_request && matcher->awaited.items[i].open;
    tt_note(warnings, TT_NOTE_REPAIRED, repair->moved);
    tt_note(warnings, TT_NOTE_EARLY_ENDS, matcher->stray_ends);
    tt_note(warnings, TT_NOTE_AMBIGUOUS_ENDS, matcher->unknown_ends);
    if (stray || left_open)
        tt_warn(warnings, TT_WARN_REPAIR_UNSURE, stray + left_open,
                "stray ends: %" PRId64 ", requests left open: %" PRId64, stray, left_open);
}

/* A slice that seems to begin just before a turn and to go on into it began in that turn. */
static bool reaches_next_turn(const struct repair *repair, const struct tt_event *begin,
                              size_t left)
{
    enum { MOST_EVENTS = 32 };
    const struct tt_stated_slice *turn = next_turn(repair);
    if (!turn || turn->interval.start > tt_add(begin->ts, CLOCK_SKEW_NS) ||
        (repair->turn && !can_end_turn(repair)))
        return false;
    for (size_t i = 0, open = 0; i < TT_MIN(left, MOST_EVENTS); i++) {
        if (begin[i].ts > turn->interval.start)
            return open;
        open += begin[i].type == TT_BEGIN &&
                !tt_slice_is_awaited(repair->roles.of_frame[begin[i].frame]);
        if (!open || (begin[i].type == TT_END && !--open))
            break;
    }
    return false;
}

static void rewrite_thread(struct repair *repair, const tt_events *events)
{
    for (size_t i = 0; i < events->count && !repair->trace->out_of_memory; i++) {
        const struct tt_event *event = &events->items[i];
        add_turns_until(repair, event->ts);
        if (event->type == TT_BEGIN && reaches_next_turn(repair, event, events->count - i))
            begin_next_turn(repair, event->ts);
        notice_pause(repair, event->ts);
        if (event->type == TT_BEGIN)
            handle_begin(repair, event);
        else if (event->type == TT_END)
            handle_end(repair, event, events->count - i);
        else if (event->type == TT_GAP)
            handle_gap(repair, event);
        else
            add_to_thread(repair, *event);
        repair->now = TT_MAX(repair->now, event->ts);
    }
    add_turns_until(repair, INT64_MAX);
    if (!repair->trace->out_of_memory)
        tt_end_matcher_reset(&repair->matcher, INT64_MAX);
    warn_if_unsure(repair);
}

static void repair_thread(struct tt_trace *trace, uint32_t id, const tt_track_ranges *runs)
{
    struct repair repair = {trace, id, .matcher = {trace}, .now = TT_NONE};
    size_t first_new_track = trace->tracks.count;
    struct tt_track *track = &trace->tracks.items[id];
    const struct tt_track as_read = *track;
    tt_events events = tt_track_remove_events(trace, track);
    tt_workerd_find_evidence(trace, &as_read, runs->items[as_read.run], &repair.evidence);
    /* Room for about all of them at once is mostly on huge pages, which are cheaper. */
    size_t slices = events.count / 2 + repair.evidence.turns.list.count;
    if (tt_events_reserve(trace, &trace->tracks.items[id].events, slices) &&
        tt_trace_allocated(
            trace, tt_find_slice_roles(trace, &events, repair.evidence.turns, &repair.roles)))
        rewrite_thread(&repair, &events);

    trace->threads.items[as_read.thread].runs_workers = true;
    trace->tracks.items[id].end_ts = as_read.end_ts;
    for (size_t new = first_new_track; new < trace->tracks.count; new ++)
        trace->tracks.items[new].end_ts = as_read.end_ts;
    tt_events_release(trace, &events);
    tt_workerd_evidence_release(&repair.evidence);
    tt_end_matcher_release(&repair.matcher);
    tt_id_map_release(&repair.turn_frames);
    tt_map_release(&repair.requests);
    free(repair.roles.of_frame);
    free(repair.roles.has_last_stage.items);
}

/* A file that we exported has its turns already, and nothing on the thread that spans an await. */
static bool needs_repair(const struct tt_trace *trace, const struct tt_track *track)
{
    uint32_t own = tt_pool_find(&trace->strings, tt_str_of("workerd"));
    uint32_t turns = tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_TURNS));
    bool found = false;
    for (size_t i = 0; i < track->events.count && (turns || !found); i++) {
        const struct tt_frame *frame = &trace->frames.items[track->events.items[i].frame];
        if (turns && frame->category == turns)
            return false;
        found |= (own && frame->category == own) || frame->traits & TT_TRAIT_KEEPS_FLOWS;
    }
    return found;
}

static void repair_threads(struct tt_trace *trace)
{
    if (!tt_pool_find(&trace->strings, tt_str_of("workerd")) &&
        !tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_REQUEST)) &&
        !trace->warnings.of[TT_WARN_NAMES_LOST].count)
        return;
    tt_workerd_name_workers(trace);
    tt_track_ranges runs = {0};
    tt_trace_allocated(trace, tt_workerd_find_runs(trace, &runs));
    for (size_t id = 1; id < trace->threads.count && !trace->out_of_memory; id++)
        if (needs_repair(trace, &trace->tracks.items[trace->threads.items[id].track]))
            repair_thread(trace, trace->threads.items[id].track, &runs);
    free(runs.items);
}

const struct tt_pairing_policy tt_workerd_policy = {tt_slice_needs_flows, repair_threads};
