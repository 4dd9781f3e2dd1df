#include "export/export.h"

#include "analyze/call_tree.h"
#include "export/nested_events.h"
#include "export/weighted_stacks.h"

/* Each has one of the two functions. */
static const struct {
    bool (*write_timeline)(struct tt_output *out, struct tt_export_timeline *timeline);
    bool (*write_profile)(struct tt_output *out, struct tt_export_profile *profile);
    bool is_binary;
} writers[TT_EXPORT_FORMATS] = {
    [TT_EXPORT_JSON] = {.write_timeline = tt_write_trace_events},
    [TT_EXPORT_PERFETTO] = {.write_timeline = tt_write_perfetto, .is_binary = true},
    [TT_EXPORT_PPROF] = {.write_profile = tt_write_pprof, .is_binary = true},
    [TT_EXPORT_FOLDED] = {.write_profile = tt_write_folded},
    [TT_EXPORT_SPEEDSCOPE] = {.write_profile = tt_write_speedscope},
};

bool tt_export_is_timeline(enum tt_export_format format)
{
    return writers[format].write_timeline != NULL;
}

bool tt_export_is_binary(enum tt_export_format format)
{
    return writers[format].is_binary;
}

struct tt_needs tt_export_needs(enum tt_export_format format)
{
    bool all = tt_export_is_timeline(format);
    return (struct tt_needs){
        .args = all, .flows = true, .cpu_time = all, .attached_counters = all, .stacks = all};
}

static bool export_timeline(struct tt_output *out, const struct tt_selection *selection,
                            enum tt_export_format format)
{
    const char *unit = tt_selection_unit(selection);
    if (strcmp(unit, "ns") != 0)
        return tt_fail(selection->err, TT_ERROR_USAGE,
                       "a timeline holds time, and this profile measures %s; "
                       "use --to pprof, folded or speedscope",
                       unit);
    struct tt_export_timeline timeline;
    bool ok = tt_export_timeline_init(&timeline, selection) &&
              writers[format].write_timeline(out, &timeline);
    tt_losses_report(&timeline.losses, &selection->trace->warnings);
    tt_export_timeline_release(&timeline);
    return tt_selection_succeeded(selection, ok);
}

static bool export_profile(struct tt_output *out, const struct tt_selection *selection,
                           enum tt_export_format format)
{
    struct tt_export_profile profile;
    bool ok =
        tt_export_profile_init(&profile, selection) && writers[format].write_profile(out, &profile);
    tt_losses_report(&profile.losses, &selection->trace->warnings);
    tt_export_profile_release(&profile);
    return tt_selection_succeeded(selection, ok);
}

bool tt_export(struct tt_output *out, const struct tt_selection *selection,
               enum tt_export_format format)
{
    return tt_export_is_timeline(format) ? export_timeline(out, selection, format)
                                         : export_profile(out, selection, format);
}
