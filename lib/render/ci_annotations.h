/* Results about the lines of one file, in the forms that CI systems show. */
#ifndef TT_RENDER_CI_ANNOTATIONS_H
#define TT_RENDER_CI_ANNOTATIONS_H

#include "io/output.h"

enum tt_annotation_level {
    TT_ANNOTATION_ERROR,
    TT_ANNOTATION_WARNING,
    TT_ANNOTATION_NOTICE,
    TT_ANNOTATION_SKIPPED,
    TT_ANNOTATION_PASSED,
};

struct tt_annotation {
    enum tt_annotation_level level;
    uint32_t line; /* 0 for the whole file */
    const char *group, *title, *message;
};

struct tt_annotations {
    const char *path;
    const struct tt_annotation *items; /* the worst first */
    size_t count;
};

/* A test case for each. Only an error is a failure. It follows Jenkins' junit-10.xsd. */
void tt_write_junit(struct tt_output *out, const struct tt_annotations *annotations);

/* A workflow command for each of the first ten errors, warnings and notices, and a last line that
 * counts the errors and what was left out. */
void tt_write_github(struct tt_output *out, const struct tt_annotations *annotations);

#endif
