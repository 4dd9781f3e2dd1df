/* Whether a trace's CPU samples can be trusted to say where the time went. */
#ifndef TT_RUNTIME_SAMPLES_H
#define TT_RUNTIME_SAMPLES_H

#include "model/trace.h"

/* Warns of too few samples, and of too few in functions. For a classified trace. */
void tt_judge_samples(struct tt_trace *trace);

#endif
