/* What an old build can add to a result that was built anew. The timing baseline's gives a duel.
 * The baseline's gives the old values where they are gone, and the kernel in which a change begins.
 *
 * Call rival_consult once, on a result that has all its rounds. Everything is borrowed. */
#ifndef GPUREC_FLOWS_RECORD_RIVAL_H
#define GPUREC_FLOWS_RECORD_RIVAL_H

#include "flows/judge.h"
#include "flows/record/device.h"

/* Whether there are two builds to run. `baseline` may be NULL. */
bool rival_exists(const Result *result, const Result *baseline);

/* Runs the old build as far as that helps, and judges the result provisionally. `own` is the
 * result's program. Where `built` is NULL, the old build comes from the cache or from its stored
 * sources. */
bool rival_consult(Device *device, Result *result, const Program *own, Precedents *precedents,
                   const Product *built, GError **error);

#endif
