/* Which results still count, and which of them decides for a cell. Nothing here does I/O.
 *
 * A result counts until a later one has looked at the same thing. Those that still count are the
 * cell's heads. The store keeps them with head_replaces as results arrive, in whatever order.
 * flows/standing.c then judges each head, fills in its last four fields, and asks heads_deciding.
 *
 * "Later" is never read off two machines' clocks. A run is later than those that its database held
 * when it began, which Run.seen records. Of two runs that knew nothing of each other, neither
 * replaces the other. */
#ifndef GPUREC_MODEL_HEADS_H
#define GPUREC_MODEL_HEADS_H

#include "model/result.h"

/* What a result looked at, as bits. The values are stored. */
enum {
    COVERS_RUN = 1,       /* it was neither skipped nor missing */
    COVERS_TRACE = 2,     /* the tracer saw its calls */
    COVERS_RESULTS = 4,   /* a trace was complete */
    COVERS_SANITIZER = 8, /* a sanitizer ran it to the end */
};

/* Owns its fields. */
typedef struct {
    Run *run;
    char *revision;
    unsigned coverage;
    bool unfinished; /* the run was to record the lesson, and has no result for it */

    bool settled;      /* an acceptance has made it obsolete */
    bool open;         /* held against today's baseline, it waits for a person */
    bool only_doubted; /* it is open for its doubts alone */
    unsigned needs;    /* the coverage that it takes to see what is open in it */
} Head;

void head_free(Head *head);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Head, head_free)

/* A revision is a hash of a lesson's identity and of the rules in its lesson.json that bear on a
 * verdict. `identity` is NULL for a lesson that can't be planned. The caller frees it. */
char *revision_of(const char *identity, const Rules *rules);
char *result_revision(const Result *result);
#define REVISION_MISSING "missing"

unsigned result_coverage(const Result *result);
/* The coverage that a later result must have to close this open one. */
unsigned result_needs(const Result *result);

/* Its origin, or for a run of format 1, one that stands for its card. The caller frees it. */
char *run_origin(const Run *run);
/* A new origin for runs of the database `database_id` on this device. The caller frees it. */
char *origin_for(const char *database_id, const Environment *device);

/* Whether `later` came after `earlier` and looked at all that it did. `now` is the time. */
bool head_replaces(const Head *later, const Head *earlier, gint64 now);

/* Whether it is open, and no later one of these Heads has looked at what is open in it. */
bool head_is_still_open(const GPtrArray *heads, const Head *head, gint64 now);
/* The one of these Heads that stands for the lesson at this revision: the newest that is open and
 * that no later one has closed, doubts coming last, or else the newest. NULL where there is none.
 * Borrowed. */
const Head *heads_deciding(const GPtrArray *heads, const char *revision, gint64 now);
/* A night that has not reached the lesson at this revision, or NULL. Borrowed. */
const Head *heads_unfinished(const GPtrArray *heads, const char *revision);

#endif
