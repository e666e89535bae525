/* What a lesson's committed transcripts tell of the nights since its baseline. A clone has the
 * baseline's file and no database, and must still know of a bad night, or of a good one after an
 * edit.
 *
 * Only nights of the checkout's sources count, and only those that were judged against today's
 * baseline or that failed. The caller clears the result. */
#ifndef GPUREC_FLOWS_LATER_NIGHTS_H
#define GPUREC_FLOWS_LATER_NIGHTS_H

#include "flows/checkout/checkout.h"
#include "flows/sections.h"

/* Owns its fields, and each may be NULL. */
typedef struct {
    Section *open; /* the latest that waits for a person, is not closed, and that the store lacks */
    Section *quiet; /* the latest that does not */
} LaterNights;

/* Both are NULL for a cell that has no baseline, and unless checkout_is_shared. `checkout` may be
 * NULL. */
LaterNights later_nights(const Checkout *checkout, const Course *course, Store *store,
                         const Cell *cell);
void later_nights_clear(LaterNights *nights);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaterNights, later_nights_clear)

/* A lesson that has never passed on a model has no baseline file to tell of that model. For each
 * GPU model outside the set `known`, this has the lesson's latest Section, of any sources, if that
 * is open. The caller frees the array. */
GPtrArray *open_nights_elsewhere(const Checkout *checkout, const Course *course, Store *store,
                                 const Lesson *lesson, GHashTable *known);

#endif
