/* Keeps a result's doubts from night to night: raises those that no drift rule does, carries over
 * what is still open, and drops what an acceptance has cleared. Everything is borrowed.
 *
 * judge() ends with doubts_update. Call it again where a result has gained facts since. */
#ifndef GPUREC_FLOWS_DOUBTS_H
#define GPUREC_FLOWS_DOUBTS_H

#include "flows/judge.h"

void doubts_update(Result *result, const Precedents *precedents);

/* For a stored result, whose doubts may have been cleared since its night. */
bool doubts_drop_cleared(Store *store, Result *result, GError **error);

#endif
