/* Which lessons get a sanitizer pass, and making it.
 *
 * On a GPU each build gets one routine pass, within a time budget, and later nights carry its
 * verdict. --sanitize asks for a strict pass, on any device and every night.
 *
 *     sanitizing_plan(&plan, ...);       before the lesson runs
 *     if (sanitizing_is_due(&plan, result))
 *         sanitizing_run(&plan, ...);    after it ran
 *     sanitizing_clear(&plan); */
#ifndef GPUREC_FLOWS_RECORD_SANITIZING_H
#define GPUREC_FLOWS_RECORD_SANITIZING_H

#include "execute/inspect.h"
#include "flows/judge.h"
#include "flows/record/device.h"
#include "lesson/lesson.h"

typedef struct {
    Recipe *recipe; /* owned: what to run; NULL for no pass */
    bool routine;
} Sanitizing;

/* Where the pass of an earlier night stands for tonight's build, `result` gets it. */
void sanitizing_plan(Sanitizing *plan, const Device *device, const Lesson *lesson, Result *result,
                     const Precedents *precedents);
void sanitizing_clear(Sanitizing *plan);

bool sanitizing_is_due(const Sanitizing *plan, const Result *result);
/* For a caller that makes the routine pass itself, side by side with others. */
SanitizerPass sanitizing_pass(const Sanitizing *plan, const Device *device, const Result *result);

/* Makes the pass, or what of it could not finish side by side, and finds the lines of what it
 * reports. `product` is the lesson's usual build. */
bool sanitizing_run(const Sanitizing *plan, Device *device, const Product *product, Result *result,
                    GError **error);

#endif
