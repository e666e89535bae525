/* Keeps a result's doubts from night to night: raises those that no drift rule does, carries over
 * what is still open, and drops what an acceptance has cleared. Everything is borrowed.
 *
 * judge() ends with doubts_update. It adds to the result's doubts and never takes one back, so call
 * it only when all the runs are made and measured. */
#ifndef GPUREC_FLOWS_DOUBTS_H
#define GPUREC_FLOWS_DOUBTS_H

#include "flows/judge.h"

void doubts_update(Result *result, const Precedents *precedents);

/* For a stored result, whose doubts may have been cleared since its night. */
bool doubts_drop_cleared(Store *store, Result *result, GError **error);

#endif
