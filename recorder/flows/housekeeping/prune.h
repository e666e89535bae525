/* Thinning out the transcripts of quiet nights. The database keeps every night.
 *
 *     paths = prune_list(course, store, checkout, lessons, days, ...);      show them, and ask
 *     prune_remove(course, paths, ...);
 *
 * The nights that were removed are listed in each lesson's evidence/pruned.txt, so that git tells
 * every clone not to write them again. Paths are from the course's root. */
#ifndef GPUREC_FLOWS_HOUSEKEEPING_PRUNE_H
#define GPUREC_FLOWS_HOUSEKEEPING_PRUNE_H

#include "flows/checkout/checkout.h"

#define PRUNED_LIST "pruned.txt"

/* The transcripts (char *) of these Lessons that are over `days` old and that nothing needs. The
 * caller frees the array. */
GPtrArray *prune_list(const Course *course, Store *store, const Checkout *checkout,
                      const GPtrArray *lessons, int days, GError **error);
bool prune_remove(const Course *course, const GPtrArray *paths, GError **error);

/* Whether the result is of a quiet night whose transcript was pruned. */
bool prune_covers(const char *root, const Result *result);

/* A list with the nights of both texts, either of which may be NULL. The caller frees it. */
char *pruned_lists_merge(const char *one, const char *other);

#endif
