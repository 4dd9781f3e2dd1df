/* Whether a trace's CPU samples can be trusted to say where the time went. */
#ifndef TT_RUNTIME_SAMPLE_QUALITY_H
#define TT_RUNTIME_SAMPLE_QUALITY_H

#include "model/trace.h"

/* Warns of too few samples, and of too few in functions. For a classified trace. */
void tt_check_sample_quality(struct tt_trace *trace);

#endif
