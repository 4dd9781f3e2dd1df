#include "gate/align.h"

#include <stdint.h>

#include "base/vector.h"

enum step { SKIP_OLD, SKIP_NEW, PAIR };

/* Needleman and Wunsch's method. `best` has the best sum for each prefix of the new list. */
static void find_steps(const struct tt_alignment *alignment, double *best, uint8_t *steps)
{
    for (size_t old = 0; old < alignment->old_count; old++) {
        double before_both = 0;
        for (size_t new = 0; new < alignment->new_count; new ++) {
            double score = alignment->score(alignment->context, old, new);
            const double sums[] = {[SKIP_OLD] = best[new + 1],
                                   [SKIP_NEW] = best[new],
                                   [PAIR] = score > 0 ? before_both + score : 0};
            enum step step = sums[SKIP_NEW] > sums[SKIP_OLD] ? SKIP_NEW : SKIP_OLD;
            step = sums[PAIR] > sums[step] ? PAIR : step;
            *steps++ = (uint8_t)step;
            before_both = sums[SKIP_OLD];
            best[new + 1] = sums[step];
        }
    }
}

bool tt_align(struct tt_alignment alignment)
{
    double *best = tt_allocate(alignment.new_count + 1, sizeof *best);
    uint8_t *steps = tt_allocate(alignment.old_count + 1, alignment.new_count + 1);
    bool ok = best && steps;
    if (ok)
        find_steps(&alignment, best, steps);
    for (size_t old = alignment.old_count, new = alignment.new_count; ok &&old &&new;) {
        enum step step = steps[(old - 1) * alignment.new_count + new - 1];
        old -= step != SKIP_NEW;
        new -= step != SKIP_OLD;
        if (step == PAIR)
            alignment.pair(alignment.context, old, new);
    }
    free(best);
    free(steps);
    return ok;
}
