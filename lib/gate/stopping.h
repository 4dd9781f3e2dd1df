/* When to stop recording rounds. Ask after each round, with all the rounds so far, and stop when
 * the verdicts are settled or time is up. Either way, report the comparison or check that was asked
 * about, unchanged: it has the verdicts that settled it.
 *
 * Each look is another chance of a false alarm, so a finding ends the recording only if it also
 * holds at a twentieth of the usual alpha (the rule of Haybittle and Peto). */
#ifndef TT_GATE_STOPPING_H
#define TT_GATE_STOPPING_H

#include "gate/evaluate.h"

/* Nothing is settled by fewer, since they may not have met the machine's noise yet. */
enum { TT_MIN_ROUNDS = 6 };

/* Settled when neither a row nor the overall time could hide growth by the least change. False when
 * memory runs out. */
bool tt_comparison_is_settled(const struct tt_comparison *comparison, bool *is_settled);

/* Settled when a limit on growth has failed, or none is unsure. Fails as tt_check_evaluate(). */
bool tt_check_is_settled(const struct tt_check *check, bool *is_settled, struct tt_error *err);

#endif
