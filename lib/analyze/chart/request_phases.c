#include "analyze/chart/request_phases.h"

static int64_t length_of(const struct tt_request_phase *phase)
{
    return tt_subtract(phase->interval.end, phase->interval.start);
}

static int64_t phases_end(const struct tt_request_row *row)
{
    return row->phases.count ? TT_LAST(&row->phases).interval.end : row->request.ts;
}

/* The phase starts where the last one ends. */
static bool extend(struct tt_request_row *row, int64_t until, enum tt_request_part part,
                   uint32_t subject)
{
    struct tt_request_phase phase = {{phases_end(row), TT_MIN(until, row->request.seen_until)},
                                     part,
                                     .causes.subject.id = subject};
    struct tt_request_phase *last = row->phases.count ? &TT_LAST(&row->phases) : NULL;
    if (length_of(&phase) <= 0)
        return true;
    if (!last || last->part != part || last->causes.subject.id != subject)
        return TT_PUSH(&row->phases, phase);
    last->interval.end = phase.interval.end;
    return true;
}

/* An outgoing request does nothing but wait for its answer. */
static bool fill_gap(struct tt_request_row *row, int64_t until)
{
    return extend(row, until, row->request.outgoing ? TT_REQUEST_FETCH : TT_REQUEST_UNKNOWN, 0);
}

static bool add_turn(struct tt_request_row *row, struct tt_interval turn)
{
    if (!row->turns.count || TT_LAST(&row->turns).end != turn.start)
        return TT_PUSH(&row->turns, turn);
    TT_LAST(&row->turns).end = turn.end;
    return true;
}

bool tt_row_add_phase(struct tt_request_row *row, struct tt_request_activity phase)
{
    return fill_gap(row, phase.interval.start) &&
           extend(row, phase.interval.end, phase.part, phase.subject) &&
           (phase.part != TT_REQUEST_CPU || add_turn(row, phase.interval));
}

static bool find_causes(const struct tt_thread_use *use, uint32_t thread,
                        const struct tt_request_phase *phases, size_t count,
                        enum tt_request_part part, struct tt_causes *causes)
{
    struct tt_time_sums subjects = {0}, owners = {0}, functions = {0};
    bool asks_thread = part == TT_REQUEST_QUEUE || part == TT_REQUEST_UNKNOWN, ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const struct tt_request_phase *phase = &phases[i];
        ok =
            phase->part != part ||
            (asks_thread ? tt_sum_turns(use, thread, phase->interval, &owners) &&
                               tt_sum_functions(use, thread, phase->interval, &functions)
                         : tt_time_sums_add(&subjects, phase->causes.subject.id, length_of(phase)));
    }
    *causes = (struct tt_causes){0};
    tt_time_sums_finish(&subjects, &causes->subject, 1);
    tt_time_sums_finish(&owners, &causes->owner, 1);
    tt_time_sums_finish(&functions, &causes->function, 1);
    return ok;
}

/* In Node, turns are only as fine as the samples, but the request knows its own CPU time. */
static void sum_parts(struct tt_request_row *row)
{
    for (size_t i = 0; i < row->phases.count; i++) {
        const struct tt_request_phase *phase = &row->phases.items[i];
        row->parts[phase->part] = tt_add(row->parts[phase->part], length_of(phase));
    }
    int64_t unknown = tt_request_length(&row->request);
    for (int part = 0; part < TT_REQUEST_UNKNOWN; part++) {
        if (part < TT_REQUEST_PARTS && row->request.parts[part] != TT_NONE)
            row->parts[part] = row->request.parts[part];
        unknown = tt_subtract(unknown, row->parts[part]);
    }
    row->parts[TT_REQUEST_UNKNOWN] = TT_MAX(unknown, 0);
}

/* The phases can be longer than their part, for the same reason. */
static void limit_causes(struct tt_causes *causes, int64_t time)
{
    causes->owner.time = TT_MIN(causes->owner.time, time);
    causes->function.time = TT_MIN(causes->function.time, time);
}

static bool find_functions(struct tt_request_row *row, const struct tt_thread_use *use)
{
    struct tt_time_sums functions = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < row->turns.count; i++)
        ok = tt_sum_functions(use, row->thread, row->turns.items[i], &functions);
    tt_time_sums_finish(&functions, row->functions, TT_ROW_FUNCTIONS);
    return ok;
}

bool tt_row_finish(struct tt_request_row *row, const struct tt_thread_use *use)
{
    bool ok = fill_gap(row, row->request.seen_until);
    struct tt_request_phase *phases = row->phases.items;
    sum_parts(row);
    for (enum tt_request_part part = 0; ok && part < TT_ACTIVITY_PARTS; part++) {
        ok = find_causes(use, row->thread, phases, row->phases.count, part, &row->causes[part]);
        limit_causes(&row->causes[part], row->parts[part]);
    }
    for (size_t i = 0; ok && i < row->phases.count; i++)
        ok = find_causes(use, row->thread, &phases[i], 1, phases[i].part, &phases[i].causes);
    return ok && find_functions(row, use);
}
