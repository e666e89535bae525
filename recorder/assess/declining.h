/* Whether a lesson declined to run. It has then proved nothing, even where it exits 0. */
#ifndef GPUREC_ASSESS_DECLINING_H
#define GPUREC_ASSESS_DECLINING_H

#include "assess/reading.h"

/* Why a program that exited with `code` declined, or NULL. The caller frees it. */
char *declined_reason(const Reading *reading, int code);

#endif
