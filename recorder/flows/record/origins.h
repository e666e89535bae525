/* Finding the kernel in which each changed result begins, by running the old build and the new one
 * once more and looking at memory after every launch.
 *
 * Call these on a result that has been judged against `baseline`, and judge it again afterwards.
 * They fill in the origins of its Differences. Everything is borrowed. */
#ifndef GPUREC_FLOWS_RECORD_ORIGINS_H
#define GPUREC_FLOWS_RECORD_ORIGINS_H

#include "flows/judge.h"
#include "flows/record/device.h"

/* Whether it has a changed result or file, and kernels that could be looked at. */
bool origins_are_due(const Result *result);

/* Takes them from an earlier night of the same two builds. False where some changes are new. */
bool origins_recall(Result *result, const Result *earlier);

/* A run that fails here only leaves the origins unknown. */
bool origins_find(Device *device, Result *result, const Program *own, const Result *baseline,
                  const Program *rival, GError **error);

/* Whether its results vary widely among its own runs, and nobody has been told where that begins.
 */
bool origins_of_race_are_due(const Result *result, const Precedents *precedents);
/* Does the same with two runs of its own build, for the Differences between its own runs. */
bool origins_find_race(Device *device, Result *result, const Program *own, GError **error);

#endif
