/* Folded stacks: each line has a stack, root first, and then its weight. */
#include "export/weighted_stacks.h"
#include "io/escape.h"
#include "render/units.h"

/* The format has no escape for its separator. */
static void write_name(struct tt_output *out, struct tt_str name)
{
    for (const char *separator; (separator = tt_str_find(name, ";"));) {
        size_t length = (size_t)(separator - name.ptr);
        tt_write_plain(out, (struct tt_str){name.ptr, length});
        tt_write_char(out, ':');
        name = tt_str_after(name, length + 1);
    }
    tt_write_plain(out, name);
}

static void count_losses(struct tt_export_profile *profile)
{
    for (size_t i = 0; i < profile->frames.count; i++) {
        uint32_t frame = profile->frames.items[i];
        profile->losses.of[TT_LOSS_LOCATIONS] += profile->trace->frames.items[frame].url != 0;
        profile->losses.of[TT_LOSS_SEMICOLONS] +=
            tt_str_find(tt_frame_name(profile->trace, frame), ";") != NULL;
    }
}

bool tt_write_folded(struct tt_output *out, struct tt_export_profile *profile)
{
    for (size_t i = 0; i < profile->leaves.count && !out->failure; i++) {
        const struct tt_node *leaf =
            tt_export_profile_read_stack(profile, profile->leaves.items[i]);
        if (!leaf->self)
            continue;
        if (profile->thread) {
            write_name(out, tt_frame_name(profile->trace, profile->thread));
            tt_write_char(out, ';');
        }
        for (size_t level = profile->stack.count; level > 0; level--) {
            write_name(out, tt_frame_name(profile->trace, profile->stack.items[level - 1]));
            tt_write_char(out, level > 1 ? ';' : ' ');
        }
        tt_write_scaled(out, leaf->self, profile->decimal_places);
        tt_write_char(out, '\n');
    }
    count_losses(profile);
    return true;
}
