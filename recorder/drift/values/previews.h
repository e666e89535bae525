/* Small PNGs of two versions of a picture, and of where they differ. */
#ifndef GPUREC_DRIFT_VALUES_PREVIEWS_H
#define GPUREC_DRIFT_VALUES_PREVIEWS_H

#include "model/exhibit.h"

/* Fills in `previews`, which the caller frees, unless either version is no picture. Pictures of
 * different shapes get no PREVIEW_DIFFERENCE. */
void previews_make(GBytes *before, GBytes *after, GBytes *previews[PREVIEWS]);

#endif
