/* Which runs a lesson's transcripts tell of. A transcript's name may be any date, so this is how to
 * find a run, or the latest ones, without parsing years of nights. */
#ifndef GPUREC_FLOWS_TRANSCRIPT_INDEX_H
#define GPUREC_FLOWS_TRANSCRIPT_INDEX_H

#include <glib.h>

/* Owns its fields. */
typedef struct {
    char *run; /* its id, which starts with its true date and time */
    char *night;
    char *gpu;   /* its model; NULL for the host and for a build */
    guint place; /* among all entries, by night and then as in the file */
} IndexEntry;

/* An IndexEntry for each section, the latest run first. `evidence` is the lesson's folder of
 * transcripts, from the course's `root`. The caller frees the array. */
GPtrArray *transcript_index(const char *root, const char *evidence);

#endif
