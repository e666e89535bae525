/* The evidence behind one finding about values or a picture, as the report shows it. */
#ifndef GPUREC_MODEL_EXHIBIT_H
#define GPUREC_MODEL_EXHIBIT_H

#include "model/result.h"

enum { PREVIEW_OLD, PREVIEW_NEW, PREVIEW_DIFFERENCE, PREVIEWS };

typedef struct {
    const Finding *finding;       /* borrowed from the result, as is `difference` */
    const Difference *difference; /* it has no profile where the values are no longer at hand */
    char *name;                   /* "copy 2 of 3 (4000 bytes, after scale)" */
    GBytes *previews[PREVIEWS];   /* PNGs; NULL but for a picture */
} Exhibit;

#endif
