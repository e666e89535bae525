/* What `gpurec docs` finds. */
#ifndef GPUREC_MODEL_STALE_PLACE_H
#define GPUREC_MODEL_STALE_PLACE_H

#include <stdbool.h>

/* A place that is not as it should be. Its strings are printable, and its own. */
typedef struct {
    char *path; /* from the course's root */
    int line;
    const char *kind; /* "stamp", "compile", "output", "snippet" or "marker" */
    char *reason;
    bool mendable; /* by `gpurec docs`; otherwise it takes a person, or a night on a GPU */
    bool mended;
} StalePlace;

#endif
