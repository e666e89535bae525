/* A baseline file: the baseline of one lesson on one model, as git carries it. It has a part for
 * people, a log of decisions, and a record with all that judging needs. Structs own their fields.
 */
#ifndef GPUREC_MODEL_BASELINE_FILE_H
#define GPUREC_MODEL_BASELINE_FILE_H

#include "model/run.h"

typedef struct {
    char *lesson; /* its name when the file was written */
    char *lesson_id, *model;
    /* For people: the baseline's night and status, and the start of what it printed. */
    char *night, *status;
    GStrv output;
    /* Decision, oldest first: the adoption, acceptances, undoings, and the retiming that holds.
     * Each has only what store/layout.h lists for a log, and the file's lesson_id and model. */
    GPtrArray *log;
    GBytes *record;      /* deflated: a bundle of the decisions that hold, with their results */
    gint64 record_bytes; /* once inflated */
} BaselineFile;

BaselineFile *baseline_file_new(void);
void baseline_file_free(BaselineFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BaselineFile, baseline_file_free)

/* Copies the decision into its place in the log, unless it is there. */
void baseline_file_log(BaselineFile *file, const Decision *decision);
/* Whether these are the decisions that hold in it. `retiming` may be NULL. */
bool baseline_file_holds(const BaselineFile *file, const Decision *holder,
                         const Decision *retiming);

/* All of these borrow from the array of Decisions, and the first three may return NULL. */

const Decision *decisions_find(const GPtrArray *decisions, const Decision *like);
/* The latest acceptance that is not undone, or else the earliest adoption. */
const Decision *decisions_holder(const GPtrArray *decisions);
const Decision *decisions_retiming(const GPtrArray *decisions);
/* The undoing of this acceptance, or NULL. */
const Decision *decisions_undoing(const GPtrArray *decisions, const Decision *acceptance);

/* "baseline-nvidia-h200.json". The caller frees it. */
char *baseline_file_name(const char *model);
bool is_baseline_file_name(const char *name);

#endif
