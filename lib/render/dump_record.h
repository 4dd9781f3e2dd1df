/* One line of a dump, and the functions that write it in each format. */
#ifndef TT_RENDER_DUMP_RECORD_H
#define TT_RENDER_DUMP_RECORD_H

#include "analyze/event_list.h"
#include "render/escape_cache.h"
#include "render/style.h"

enum { TT_RECORD_SAMPLE = TT_FLOW + 1 };

struct tt_record {
    int type;        /* a finished trace's enum tt_event_type, or TT_RECORD_SAMPLE */
    int64_t ts, dur; /* clipped to the window; `dur` is TT_NONE if the slice never ended */
    bool clipped;
    uint32_t frame, track, depth;
    const struct tt_detail *detail;
    double value;               /* of a counter */
    const struct tt_flow *flow; /* if the record is one */
    const tt_ids *stack;        /* a sample's frames, leaf first */

    /* If it stands for a run of slices. `dur` is then their sum. */
    struct {
        uint32_t length;
        bool has_several_names;
        int64_t span; /* from the start of the first to the end of the last */
    } run;
};

struct tt_record tt_record_of_event(const struct tt_selection *selection, struct tt_entry entry);

/* The record's stack is stored in `frames`. False when memory runs out. */
bool tt_record_of_sample(const struct tt_selection *selection, struct tt_entry entry,
                         tt_ids *frames, struct tt_record *record);

struct tt_dump_title {
    uint32_t string, width;
};

struct tt_dump {
    struct tt_output *out;
    const struct tt_trace *trace;
    struct tt_style style;
    const struct tt_dump_title *titles; /* by track */
    size_t title_width, time_width;
    struct tt_escape_cache names;  /* of events, categories and tracks */
    struct tt_escape_cache values; /* in arguments */
    struct tt_output scratch;
};

/* Fills `titles`, which starts zeroed, for the tracks of `entries`. Returns the greatest width. */
size_t tt_dump_titles(struct tt_trace *trace, const tt_entries *entries, struct tt_style style,
                      struct tt_dump_title *titles);

/* Fills `titles` in that way, and sets the widths of the columns. */
void tt_dump_text_layout(struct tt_dump *dump, struct tt_trace *trace, const tt_entries *entries,
                         struct tt_dump_title *titles);
void tt_dump_text_value(struct tt_output *out, struct tt_str text);
void tt_dump_text_header(struct tt_dump *dump);
void tt_dump_text(struct tt_dump *dump, const struct tt_record *record);
void tt_dump_jsonl(struct tt_dump *dump, const struct tt_record *record);
void tt_dump_csv_header(struct tt_dump *dump);
void tt_dump_csv(struct tt_dump *dump, const struct tt_record *record);

#endif
