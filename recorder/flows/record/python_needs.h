/* Telling a Python lesson that can't run here from one that fails. */
#ifndef GPUREC_FLOWS_RECORD_PYTHON_NEEDS_H
#define GPUREC_FLOWS_RECORD_PYTHON_NEEDS_H

#include "execute/runner.h"

/* Why the lesson is to be skipped, where every exception of this run was for want of a package, or
 * with `on_host`, of a GPU, or where pytest skipped every test. Else NULL. The caller frees it. */
char *python_unmet_need(const Program *program, const Sample *sample, bool on_host);

#endif
