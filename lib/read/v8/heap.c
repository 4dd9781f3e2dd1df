/* A sampling heap profile: the old form of a CPU profile, with bytes in place of hit counts. */
#include "model/profile_builder.h"
#include "read/v8/profile.h"

void tt_v8_profile_attach_heap(struct tt_v8_profile *profile, struct tt_builder *builder)
{
    struct tt_profile_builder profile_builder = {builder};
    uint32_t thread = tt_profile_builder_thread(&profile_builder, 0);
    tt_profile_builder_offer(&profile_builder, tt_str_of("bytes"));
    tt_profile_builder_set_unit(&profile_builder, tt_str_of("bytes"));
    tt_call_graph_resolve(&profile->graph, builder);
    for (size_t i = 0; i < profile->hits.count; i++) {
        struct tt_v8_hits hits = profile->hits.items[i];
        uint32_t stack = tt_call_graph_sampled(&profile->graph, builder, hits.node_id);
        tt_profile_builder_add(&profile_builder, thread,
                               (struct tt_sample){TT_NONE, hits.count, stack, 0});
    }
    tt_profile_builder_end(&profile_builder);
}
