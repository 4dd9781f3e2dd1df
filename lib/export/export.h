/* Writes a selection in the formats that other viewers open. */
#ifndef TT_EXPORT_EXPORT_H
#define TT_EXPORT_EXPORT_H

#include "io/output.h"
#include "select/selection.h"

enum tt_export_format {
    TT_EXPORT_JSON,
    TT_EXPORT_PERFETTO,
    TT_EXPORT_PPROF,
    TT_EXPORT_FOLDED,
    TT_EXPORT_SPEEDSCOPE,
    TT_EXPORT_FORMATS
};

/* In the order of the enum. */
#define TT_EXPORT_NAMES "json|perfetto|pprof|folded|speedscope"

/* Whether a format holds events in time. The others hold merged stacks. */
bool tt_export_is_timeline(enum tt_export_format format);
bool tt_export_is_binary(enum tt_export_format format);

/* What the trace must be read with. */
struct tt_needs tt_export_needs(enum tt_export_format format);

/* Warns, in the trace, of what the format cannot hold. False after filling the selection's error;
 * a failure to write is left in `out`. */
bool tt_export(struct tt_output *out, const struct tt_selection *selection,
               enum tt_export_format format);

#endif
