/* For readers of profiles that list whole stacks, each with a weight: time, bytes or a count. */
#ifndef TT_MODEL_PROFILE_BUILDER_H
#define TT_MODEL_PROFILE_BUILDER_H

#include "model/builder.h"

/* Set the builder and zero the rest. */
struct tt_profile_builder {
    struct tt_builder *builder;
    struct tt_map stacks;  /* by parent and frame */
    uint32_t recent[4096]; /* stacks again: quicker to look up */
};

/* Says what the current file's weights are, unless they are nanoseconds. */
void tt_profile_builder_set_unit(struct tt_profile_builder *profile_builder, struct tt_str unit);

/* Records a metric that the file has, and says whether it is the one that the user asked for. */
bool tt_profile_builder_offer(struct tt_profile_builder *profile_builder, struct tt_str metric);

/* The stack of `frame` called from `parent`, which is 0 for none. Adds it if it is new. */
uint32_t tt_profile_builder_stack(struct tt_profile_builder *profile_builder, uint32_t parent,
                                  uint32_t frame);

/* The same for a whole stack, given its leaf first. An empty one is "(unknown)". */
uint32_t tt_profile_builder_stack_from_leaf(struct tt_profile_builder *profile_builder,
                                            const tt_ids *frames);

/* A thread for a file that names none: it is called `label`, or if that is 0 after the file. */
uint32_t tt_profile_builder_thread(struct tt_profile_builder *profile_builder, uint32_t label);

/* `dur` is the weight, and `ts` is TT_NONE if the file has no times. The thread must come from
 * tt_builder_new_thread(), since joining two files' threads would cut weights short. */
void tt_profile_builder_add(struct tt_profile_builder *profile_builder, uint32_t thread,
                            struct tt_sample sample);

/* The same for a weight that is not whole, given in millionths. */
void tt_profile_builder_add_millionths(struct tt_profile_builder *profile_builder, uint32_t thread,
                                       struct tt_sample sample);

/* Puts the file's samples in order, and releases the profile builder. */
void tt_profile_builder_end(struct tt_profile_builder *profile_builder);

#endif
