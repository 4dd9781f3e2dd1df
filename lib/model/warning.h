/* Whatever is dropped, guessed or repaired is counted here, in one line for each kind. */
#ifndef TT_MODEL_WARNING_H
#define TT_MODEL_WARNING_H

#include <stdint.h>

#include "base/error.h"

enum tt_severity {
    TT_NOTE,   /* ordinary in a healthy recording; only `info` shows it */
    TT_ADVICE, /* the numbers are right, but may not say what the user hopes */
    TT_DAMAGE, /* data was lost or guessed; an error under --strict */
};

enum tt_warning_code {
    TT_WARN_CUT_SHORT,
    TT_WARN_NOT_STOPPED,
    TT_WARN_DATA_LOST,
    TT_WARN_NAMES_LOST,
    TT_WARN_UNDEFINED_IDS,
    TT_WARN_BROKEN_EVENTS,
    TT_WARN_BROKEN_LINES,
    TT_WARN_TWO_COUNTS,
    TT_WARN_REPAIRED_EVENTS,
    TT_WARN_BROKEN_ARGS,
    TT_WARN_BROKEN_PROFILE,
    TT_WARN_UNKNOWN_CLOCK,
    TT_WARN_STRAY_ENDS,
    TT_WARN_OVERLAPS,
    TT_WARN_SPAN_CYCLES,
    TT_WARN_REPAIR_UNSURE,

    TT_WARN_FILES_SKIPPED,
    TT_WARN_FROM_RECORDER,
    TT_WARN_FAILED_RUN,
    TT_WARN_WARMUP_SHOWN,
    TT_WARN_INVALID_TEXT,
    TT_WARN_NO_EVENTS,
    TT_WARN_FEW_SAMPLES,
    TT_WARN_MOSTLY_IDLE,
    TT_WARN_SPARSE_SAMPLES,
    TT_WARN_UNSAMPLED_TIME,
    TT_WARN_UNFINISHED_TIME,
    TT_WARN_CUT_STACKS,
    TT_WARN_HIT_COUNTS_ONLY,
    TT_WARN_NO_TIMES,
    TT_WARN_OTHER_EVENTS,
    TT_WARN_NO_CPU_TIME,
    TT_WARN_NO_LINES,
    TT_WARN_UNKNOWN_LINES,
    TT_WARN_NO_SOURCE,
    TT_WARN_FOLDED,
    TT_WARN_NO_MATCH,
    TT_WARN_THROTTLING_DIFFERS,
    TT_WARN_UNUSED_BASELINE,
    TT_WARN_SAME_RUNS,
    TT_WARN_OLD_BASELINE,
    TT_WARN_MINUTES,
    TT_WARN_RENAMED,
    TT_WARN_NO_REQUESTS,
    TT_WARN_UNKNOWN_DURATIONS,
    TT_WARN_OTHER_RUN,
    TT_WARN_OUTSIDE_TURNS,
    TT_WARN_NO_TURNS,
    TT_WARN_BROKEN_SYMBOLS,
    TT_WARN_WRONG_SYMBOLS,
    TT_WARN_UNUSED_SYMBOLS,
    TT_WARN_SOURCE_DIFFERS,
    TT_WARN_STILL_MANGLED,
    TT_WARN_MANGLED_BASELINE,
    TT_WARN_NOT_CONVERTED,

    TT_NOTE_UNFINISHED,
    TT_NOTE_EARLY_ENDS,
    TT_NOTE_REPAIRED,
    TT_NOTE_AMBIGUOUS_ENDS,
    TT_NOTE_MERGED,
    TT_NOTE_MINIFLARE,
    TT_NOTE_LAUNCHERS,
    TT_NOTE_WARMUP,
    TT_NOTE_HEAP_PROFILES,
    TT_NOTE_SALVAGED,
    TT_NOTE_REPEATS,
    TT_NOTE_OTHER_PROFILES,
    TT_NOTE_NOT_READ,

    TT_WARNING_KINDS
};

struct tt_warning {
    int64_t count;
    char detail[1024]; /* of the first case */
};

struct tt_warnings {
    struct tt_warning of[TT_WARNING_KINDS];
};

struct tt_warning_text {
    char text[1536];
};

/* Adds `count` cases. The detail, which says where or why, is kept from the first call only. */
TT_PRINTF(4)
void tt_warn(struct tt_warnings *warnings, enum tt_warning_code code, int64_t count,
             const char *detail, ...);

static inline void tt_note(struct tt_warnings *warnings, enum tt_warning_code code, int64_t count)
{
    warnings->of[code].count += count;
}

/* The name that scripts see, such as "data-lost". */
const char *tt_warning_name(enum tt_warning_code code);

enum tt_severity tt_warning_severity(enum tt_warning_code code);

/* One line: how much, why, and what to do. It may quote the trace, so escape it for its medium. */
struct tt_warning_text tt_warning_message(const struct tt_warnings *warnings,
                                          enum tt_warning_code code);

bool tt_warnings_show_damage(const struct tt_warnings *warnings);

#endif
