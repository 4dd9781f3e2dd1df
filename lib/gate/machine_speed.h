/* How fast the machine was in each run, as the large functions show it. Dividing that out leaves a
 * function's own change with far less noise.
 *
 * Everything here is fitted to all runs alike, without regard to their side. So when nothing has
 * changed, the fit cannot favour either side. */
#ifndef TT_GATE_MACHINE_SPEED_H
#define TT_GATE_MACHINE_SPEED_H

#include "gate/compare.h"

enum { TT_MAX_REFERENCES = 24 };

struct tt_reference {
    const struct tt_entity *function; /* NULL for the sum of the small functions */
    double share;
    double *logs; /* of its self time in each run, less their mean */
};

/* A zeroed one has no references. */
struct tt_machine_speed {
    struct tt_reference references[TT_MAX_REFERENCES];
    size_t count, runs;
    double *memory; /* scratch space for each run, and then the references' logarithms */
};

/* False when memory runs out. Release it even then. */
bool tt_machine_speed_init(struct tt_machine_speed *speed, const struct tt_comparison *comparison,
                           bool capped);
void tt_machine_speed_release(struct tt_machine_speed *speed);

/* Whether there are enough references besides `tested`, which is NULL for a sum of small functions.
 */
bool tt_machine_speed_is_known(const struct tt_machine_speed *speed,
                               const struct tt_entity *tested);

/* Takes from the logarithms of a row's times what the other functions explain. `medians` gets the
 * median of their logarithms in each run. */
void tt_divide_out_speed(struct tt_machine_speed *speed, const struct tt_entity *tested,
                         double *logs, double *medians);

#endif
