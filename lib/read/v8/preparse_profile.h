/* The fast path for a profile, written as V8 writes it. Call frames are most of the nodes' text,
 * and there are few that differ, so each is parsed once and then known by its text. */
#ifndef TT_READ_V8_PREPARSE_PROFILE_H
#define TT_READ_V8_PREPARSE_PROFILE_H

#include "io/read_ahead.h"

enum { TT_V8_PREPARSED_NODE = 'n', TT_V8_PREPARSED_NUMBERS = '0' };

/* Each record covers the comma after its last item. */

struct tt_v8_plain_node {
    struct tt_preparsed header;
    uint32_t id, hit_count;
    uint32_t call_frame; /* the id of its text */
    uint32_t child_count;
    uint32_t child_ids[];
};

struct tt_v8_numbers {
    struct tt_preparsed header;
    uint32_t count;
    uint32_t values[];
};

/* Preparses the node at `at`, if it is plain. Returns how far it got: `at` if no node starts there.
 */
const char *tt_v8_preparse_node(struct tt_preparse_block *block, const char *at);

/* Preparses the runs of small whole numbers from `at` to the end of the block. */
void tt_v8_preparse_numbers(struct tt_preparse_block *block, const char *at);

#endif
