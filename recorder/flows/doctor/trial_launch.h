/* Builds a program that launches one kernel and copies its result, and runs it on a GPU as a night
 * would: once plain, and once traced. CUPTI can refuse where the tracer compiles. */
#ifndef GPUREC_FLOWS_DOCTOR_TRIAL_LAUNCH_H
#define GPUREC_FLOWS_DOCTOR_TRIAL_LAUNCH_H

#include "base/error.h"
#include "model/run.h"
#include "model/toolkit.h"

/* `tracer` is the library's path. Fails unless the trace holds the launch and the copy; the message
 * then reads "cause; remedy". `*timed` tells whether the launch has a duration. */
bool trial_launch(const Toolkit *toolkit, const char *tracer, const Environment *gpu, bool *timed,
                  GError **error);

#endif
