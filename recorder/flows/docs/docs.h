/* Keeps Verified stamps and the marked regions of READMEs in line with sources and evidence. */
#ifndef GPUREC_FLOWS_DOCS_DOCS_H
#define GPUREC_FLOWS_DOCS_DOCS_H

#include "lesson/course.h"
#include "store/store.h"

/* A place that is not as it should be. Its strings are printable, and its own. */
typedef struct {
    char *path; /* from the course's root */
    int line;
    const char *kind; /* "stamp", "compile", "output", "snippet" or "marker" */
    char *reason;
    bool mendable; /* by `gpurec docs`; otherwise it takes a person, or a night on a GPU */
} StalePlace;

typedef enum {
    DOCS_CHECK,   /* writes nothing; a course with no Build line, stamp or region is never stale */
    DOCS_MEND,    /* rewrites what is stale */
    DOCS_REFRESH, /* and what is true but comes from an earlier night than the latest */
} DocsMode;

/* The StalePlaces of these Lessons, as they were before any mending. The caller frees the array. */
GPtrArray *docs_update(const Course *course, const GPtrArray *lessons, Store *store, DocsMode mode,
                       GError **error);

/* "PATH:LINE: what is wrong". The caller frees it. */
char *stale_place_text(const StalePlace *place);

#endif
