/* Adds to a trace what the manifests of its recordings say, and its files do not. */
#ifndef TT_LOAD_ANNOTATE_H
#define TT_LOAD_ANNOTATE_H

#include "load/paths.h"
#include "model/builder.h"

/* Set the builder and zero the rest. */
struct tt_annotator {
    struct tt_builder *builder;
    TT_VECTOR(struct tt_annotated_file) files;
};

/* For the file of a recording that the builder has just read, and not yet ended. */
void tt_annotate_file(struct tt_annotator *annotator, const struct tt_path *path);

/* Once all files are read: names processes, marks launchers, and adds sources and warnings. */
void tt_annotate_trace(const struct tt_annotator *annotator);

/* Repeats what went wrong while it was recorded. tt_annotate_trace() does this too. */
void tt_warn_of_recording(struct tt_warnings *warnings, const struct tt_recording *recording);

/* Once profiles are on the trace's clock. */
void tt_annotate_warmups(const struct tt_annotator *annotator);

#endif
