/* A saver takes a night's finished results into the database, and then into transcripts.
 *
 * It saves them in batches, since a commit costs more than a trivial lesson. If the recorder dies
 * between the two steps, the next saver for that database and device writes what is lacking. */
#ifndef GPUREC_FLOWS_RECORD_SAVER_H
#define GPUREC_FLOWS_RECORD_SAVER_H

#include "store/store.h"

typedef struct Saver Saver;

/* Called for each result once it is saved, with the Causes that came with it. */
typedef void (*Announce)(const Result *result, const GPtrArray *causes, void *context);

/* Waits for any other night on this database and device, and then records that the run has
 * begun and is to record these PlannedLessons.
 * Transcripts go under `root`; with none, the store is private and nothing is locked. All is
 * borrowed. */
Saver *saver_open(Store *store, const char *database, Run *run, const GPtrArray *planned,
                  const char *root, Announce announce, void *context, GError **error);
void saver_free(Saver *saver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Saver, saver_free)

/* Takes the result. `baseline` is what it was judged against, or NULL. */
void saver_add(Saver *saver, Result *result, const Result *baseline);

/* Saves what has waited long enough, or with `now` everything. */
bool saver_save(Saver *saver, bool now, GError **error);

/* Saves everything, and fails if any transcript could not be written. */
bool saver_close(Saver *saver, GError **error);

#endif
