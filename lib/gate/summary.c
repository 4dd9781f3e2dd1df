#include "gate/summary.h"

#include "base/sort.h"
#include "gate/script_path.h"

#define HAS(measure) (1U << TT_MEASURE_##measure)
#define OF_DURATIONS (HAS(TOTAL) | HAS(COUNT) | HAS(P50) | HAS(P95) | HAS(P99) | HAS(MAX))

static const struct {
    const char *name;
    unsigned measures, shares;
} families[TT_FAMILIES] = {
    [TT_FAMILY_TRACE] = {"trace", HAS(TOTAL) | HAS(LONG_TASKS) | HAS(GC) | HAS(GC_PAUSE), HAS(GC)},
    [TT_FAMILY_FUNCTION] = {"function", HAS(SELF) | HAS(TOTAL), HAS(SELF) | HAS(TOTAL)},
    [TT_FAMILY_SLICE] = {"slice", OF_DURATIONS, 0},
    [TT_FAMILY_REQUEST] = {"request", OF_DURATIONS, 0},
    [TT_FAMILY_CALLER] = {"caller", HAS(SELF) | HAS(TOTAL), HAS(SELF) | HAS(TOTAL)},
};

const char *tt_family_name(enum tt_family family)
{
    return families[family].name;
}

const char *tt_measure_name(enum tt_measure measure)
{
    static const char *const names[TT_MEASURES] = {
        "self", "total", "count", "p50", "p95", "p99", "max", "long_tasks", "gc", "gc_pause"};
    return names[measure];
}

bool tt_family_has(enum tt_family family, enum tt_measure measure)
{
    return families[family].measures >> measure & 1;
}

bool tt_measure_counts(enum tt_measure measure)
{
    return measure == TT_MEASURE_COUNT || measure == TT_MEASURE_LONG_TASKS;
}

bool tt_has_share(enum tt_family family, enum tt_measure measure)
{
    return families[family].shares >> measure & 1;
}

void tt_summary_release(struct tt_summary *summary)
{
    for (size_t i = 0; i < summary->subjects.count; i++)
        free(summary->subjects.items[i].runs.items);
    free(summary->subjects.items);
    free(summary->runs.items);
    free(summary->units.items);
    tt_pool_release(&summary->strings);
    tt_map_release(&summary->places);
}

uint32_t tt_summary_intern(struct tt_summary *summary, struct tt_str text)
{
    uint32_t id = 0;
    if (tt_pool_intern(&summary->strings, text, &id))
        return id;
    summary->out_of_memory = true;
    return 0;
}

uint32_t tt_summary_script(struct tt_summary *summary, struct tt_str url)
{
    struct tt_output path = {.descriptor = TT_TO_MEMORY};
    tt_write_script_path(&path, url);
    summary->out_of_memory |= path.failure != 0;
    uint32_t script = tt_summary_intern(summary, tt_output_text(&path));
    tt_output_release(&path);
    return script;
}

void tt_summary_set_unit(struct tt_summary *summary, uint32_t view, struct tt_str unit)
{
    if (TT_EXTEND(&summary->units, (size_t)view + 1))
        summary->units.items[view] = tt_summary_intern(summary, unit);
    else
        summary->out_of_memory = true;
}

const char *tt_summary_unit(const struct tt_summary *summary, uint32_t view,
                            enum tt_measure measure)
{
    if (tt_measure_counts(measure))
        return "count";
    return tt_summary_text(summary, view < summary->units.count ? summary->units.items[view] : 0)
        .ptr;
}

static struct tt_key key_of(struct tt_identity is)
{
    return (struct tt_key){(uint64_t)is.view << 32 | is.family, (uint64_t)is.name << 32 | is.script,
                           (uint64_t)is.caller << 32 | is.line};
}

const struct tt_subject *tt_summary_find(const struct tt_summary *summary, struct tt_identity is)
{
    uint32_t place = tt_map_get(&summary->places, key_of(is));
    return place ? &summary->subjects.items[place - 1] : NULL;
}

struct tt_subject *tt_summary_subject(struct tt_summary *summary, struct tt_identity is)
{
    uint32_t place = tt_map_get(&summary->places, key_of(is));
    if (place)
        return &summary->subjects.items[place - 1];
    if (TT_PUSH(&summary->subjects, (struct tt_subject){is}) &&
        tt_map_put(&summary->places, key_of(is), (uint32_t)summary->subjects.count))
        return &TT_LAST(&summary->subjects);
    summary->out_of_memory = true;
    return NULL;
}

struct tt_figures *tt_summary_figures(struct tt_summary *summary, struct tt_subject *subject,
                                      size_t run)
{
    if (!subject || !TT_EXTEND(&subject->runs, run + 1)) {
        summary->out_of_memory = true;
        return NULL;
    }
    subject->runs.items[run].is_present = true;
    return &subject->runs.items[run];
}

int tt_subject_compare(const struct tt_summary *summary, const struct tt_subject *a,
                       const struct tt_subject *b)
{
    const uint32_t texts[][2] = {
        {a->is.name, b->is.name}, {a->is.script, b->is.script}, {a->is.caller, b->is.caller}};
    for (size_t i = 0; i < TT_COUNT(texts); i++)
        if (texts[i][0] != texts[i][1])
            return tt_str_compare(tt_summary_text(summary, texts[i][0]),
                                  tt_summary_text(summary, texts[i][1]));
    return TT_COMPARE(a->is.line, b->is.line);
}

bool tt_subject_is_present(const struct tt_subject *subject, struct tt_side side)
{
    for (size_t run = side.first; run < TT_MIN(side.first + side.count, subject->runs.count); run++)
        if (subject->runs.items[run].is_present)
            return true;
    return false;
}

int64_t tt_subject_figure(const struct tt_subject *subject, size_t run, enum tt_measure measure)
{
    if (tt_subject_is_present(subject, (struct tt_side){run, 1}))
        return subject->runs.items[run].of[measure];
    return measure <= TT_MEASURE_COUNT ? 0 : TT_NONE;
}

int64_t tt_summary_whole(const struct tt_summary *summary, uint32_t view, size_t run)
{
    const struct tt_subject *trace =
        tt_summary_find(summary, (struct tt_identity){view, TT_FAMILY_TRACE});
    return trace ? tt_subject_figure(trace, run, TT_MEASURE_TOTAL) : 0;
}

bool tt_summary_mixes_throttling(const struct tt_summary *summary)
{
    for (size_t i = 1; i < summary->runs.count; i++)
        if (summary->runs.items[i].throttling != summary->runs.items[0].throttling)
            return true;
    return false;
}
