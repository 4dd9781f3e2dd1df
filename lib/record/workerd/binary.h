/* Finding the real workerd, and asking it what it can do. */
#ifndef TT_RECORD_WORKERD_BINARY_H
#define TT_RECORD_WORKERD_BINARY_H

#include <limits.h>
#include <stdbool.h>

struct tt_program_path {
    char text[PATH_MAX]; /* empty if there is none */
};

struct tt_program_path tt_own_program(void);

/* As a shell would find it, but never our own program. */
struct tt_program_path tt_find_other_program(const char *name);

/* Whether it is a script that runs Node, as the npm package's `workerd` may be. */
bool tt_is_node_script(const char *path);

struct tt_workerd_features {
    char version[32]; /* such as "2026-12-11", or empty */
    bool has_perfetto, has_wait_stacks;
};

struct tt_workerd_features tt_workerd_features(const char *path);

#endif
