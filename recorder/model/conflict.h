/* A file that git could not merge. Owns its fields. */
#ifndef GPUREC_MODEL_CONFLICT_H
#define GPUREC_MODEL_CONFLICT_H

#include <stdbool.h>

typedef struct {
    char *path; /* from the course's root */
    bool settled;
    char *outcome; /* what was done, or why nothing was */
} Conflict;

#endif
