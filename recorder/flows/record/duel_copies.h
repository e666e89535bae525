/* Bounds the copies that a duel keeps. Its twenty traces could each hold as many as a trace may,
 * and a result must fit in memory, in a bundle's JSON too. */
#ifndef GPUREC_FLOWS_RECORD_DUEL_COPIES_H
#define GPUREC_FLOWS_RECORD_DUEL_COPIES_H

#include "model/result.h"

/* Call it once `sample` has joined the result's duel. Past the budget, the sample's trace keeps its
 * kernels and their times, loses its copies, and is marked as incomplete. */
void duel_limit_copies(const Result *result, Sample *sample);

#endif
