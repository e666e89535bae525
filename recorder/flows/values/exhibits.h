/* The evidence that the report draws for a change in values or in a picture.
 *
 * The values themselves stay on the machine that made them. So a night stores a Profile for each
 * finding, and previews of a changed picture, and a report anywhere loads those. */
#ifndef GPUREC_FLOWS_VALUES_EXHIBITS_H
#define GPUREC_FLOWS_VALUES_EXHIBITS_H

#include "model/exhibit.h"
#include "store/store.h"

/* For a judged result that is about to be stored. `baseline` may be NULL, and `store` too. */
void exhibits_keep(Store *store, Result *result, const Result *baseline);

/* An Exhibit for each finding that has one, the largest first. What an older night did not store is
 * made anew where the values are at hand. The caller frees the array, before the result. */
GPtrArray *exhibits_load(Store *store, Result *result, const Result *baseline);

/* A preview is of one night's change, so a baseline has no use for it. */
bool exhibits_is_preview(const KeptValues *kept);

#endif
