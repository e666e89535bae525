/* How much a `same` rests on. A lesson that prints only times and copies nothing back is the same
 * every night, whatever it computes, and a reviewer should see that. */
#ifndef GPUREC_FLOWS_REVIEW_THIN_H
#define GPUREC_FLOWS_REVIEW_THIN_H

#include "model/overview.h"
#include "store/store.h"

/* Sets `thin`, where the standing is the same and something was left uncompared. */
void standing_find_thin(Store *store, Standing *standing);

#endif
