/* Keeps Verified stamps and the marked regions of READMEs in line with sources and evidence. */
#ifndef GPUREC_FLOWS_DOCS_DOCS_H
#define GPUREC_FLOWS_DOCS_DOCS_H

#include "flows/checkout/checkout.h"
#include "model/stale_place.h"
#include "store/store.h"

typedef enum {
    DOCS_CHECK,   /* writes nothing; a course with no Build line, stamp or region is never stale */
    DOCS_MEND,    /* rewrites what is stale */
    DOCS_REFRESH, /* and what is true but comes from an earlier night than the latest */
} DocsMode;

/* The StalePlaces of these Lessons, as they were before any mending. The caller frees the array. */
GPtrArray *docs_update(const Course *course, const GPtrArray *lessons, Store *store,
                       const Checkout *checkout, DocsMode mode, GError **error);

#endif
