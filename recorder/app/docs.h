/* Keeps Verified stamps and the marked regions of READMEs in line with sources and evidence. */
#ifndef GPUREC_APP_DOCS_H
#define GPUREC_APP_DOCS_H

#include "lesson/course.h"
#include "store/store.h"

/* One printable string (char *) for each stale place of these Lessons, "PATH:LINE: what is wrong".
 * Writes nothing. The caller frees the array. */
GPtrArray *docs_stale(const Course *course, const GPtrArray *lessons, Store *store, GError **error);

#endif
