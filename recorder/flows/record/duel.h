/* A duel: an old build and a new one, run by turns on one card until their times are told apart or
 * found equal. Call duel_run once the result has its own samples, and judge the result after it. */
#ifndef GPUREC_FLOWS_RECORD_DUEL_H
#define GPUREC_FLOWS_RECORD_DUEL_H

#include "flows/record/device.h"

/* Replaces the result's duel. `own` is its program, and `rival` that of `against`. A run of its own
 * that does not pass goes among its samples. */
bool duel_run(Device *device, Result *result, const Program *own, const Result *against,
              const Program *rival, GError **error);

#endif
