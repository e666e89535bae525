/* Finding the values behind a digest: in a value cache, or among those that results have kept.
 *
 *     finder = value_finder_new(store, folder);
 *     value_finder_add_kept(finder, result);           for each result that may hold some
 *     g_auto(OpenValues) values = {0};
 *     value_finder_open(finder, copy, &values);
 *
 * Values that are gone or damaged are simply not found. The finder borrows what it is given. */
#ifndef GPUREC_FLOWS_VALUES_FINDER_H
#define GPUREC_FLOWS_VALUES_FINDER_H

#include "drift/values/elements.h"
#include "store/store.h"

typedef struct ValueFinder ValueFinder;

/* `store` may be NULL. For a NULL `folder` it looks in this machine's value cache. */
ValueFinder *value_finder_new(Store *store, const char *folder);
void value_finder_free(ValueFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueFinder, value_finder_free)

void value_finder_add_kept(ValueFinder *finder, const Result *result);

typedef struct {
    ValueSource source;
    GBytes *kept; /* behind the source; else it reads a file */
} OpenValues;

void open_values_clear(OpenValues *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenValues, open_values_clear)

bool value_finder_open(const ValueFinder *finder, const Copy *copy, OpenValues *values);
/* All of them in memory, followed by an uncounted NUL; or NULL. The caller frees them. */
GBytes *value_finder_read(const ValueFinder *finder, const Copy *copy);
/* The summary that a result kept in their place, or NULL. The caller frees it. */
GBytes *value_finder_summary(const ValueFinder *finder, const Copy *copy);

#endif
