/* Where the project is on each side of a comparison, so that its scripts can be named as a reviewer
 * knows them: src/cart.js, and not file:///tmp/checkout-7/src/cart.js. */
#ifndef TT_RENDER_PROJECT_H
#define TT_RENDER_PROJECT_H

#include "gate/summary.h"

/* The end of `url`, from its last node_modules, or else from below the first root that holds it. A
 * web URL loses its scheme, its query and a local host. No NUL follows the result. */
struct tt_str tt_short_path(struct tt_str url, const struct tt_str *roots, size_t root_count);

struct tt_project {
    const struct tt_summary *summary; /* borrowed */
    struct tt_side new;
    struct tt_project_roots {
        struct tt_str recorded, inferred; /* directories without their last slash, or empty */
    } base_roots, new_roots;
    char working_directory[4096];
    bool hides_directories; /* of scripts outside the project, for a result that gets shared */
};

void tt_project_init(struct tt_project *project, const struct tt_summary *summary,
                     struct tt_side base, struct tt_side new);

/* The short path of the entity's script. */
struct tt_str tt_project_path(const struct tt_project *project, const struct tt_entity *entity);

#endif
