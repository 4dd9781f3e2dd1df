/* The stages of tt_builder_finish(), in order. */
#ifndef TT_MODEL_STAGES_H
#define TT_MODEL_STAGES_H

#include "model/builder.h"

/* Joins the tracks of files that continue one another, such as rotated logs. */
void tt_join_files(struct tt_builder *builder);

/* Finds the parent of each linked span, in whichever file it was, and orders the list. */
void tt_link_spans(struct tt_trace *trace);

/* Puts each linked span on a track: its parent's if it nests there, and otherwise a free one. */
void tt_lay_out_spans(struct tt_trace *trace);

/* Turns the begins of sorted tracks into slices, and removes their ends and gaps. Leaves in each
 * event's `depth` how many begins were open when it was recorded. Skips those that are done. */
void tt_pair_tracks(struct tt_trace *trace, bool threads_too);

/* Makes the slices that were added as unfinished last until the recording ends. Leaves out those
 * that must have ended, as broken. */
void tt_extend_open_slices(struct tt_trace *trace);

/* Gives each event its depth, and moves a slice that cannot nest to a track of its own. Begins
 * and ends that close in order need neither. */
void tt_nest_tracks(struct tt_trace *trace);

#endif
