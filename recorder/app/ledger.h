/* A ledger takes a night's finished results into the database, and then into transcripts.
 *
 * It saves them in batches, since a commit costs more than a trivial lesson. If the recorder dies
 * between the two steps, the next ledger for that database and device writes what is lacking. */
#ifndef GPUREC_APP_LEDGER_H
#define GPUREC_APP_LEDGER_H

#include "store/store.h"

typedef struct Ledger Ledger;

/* Called for each result once it is saved, with the Causes that came with it. */
typedef void (*Announce)(const Result *result, const GPtrArray *causes, void *context);

/* Waits for any other night on this database and device, and then sets the run's order.
 * Transcripts go under `root`. All is borrowed. */
Ledger *ledger_open(Store *store, const char *database, Run *run, const char *root,
                    Announce announce, void *context, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Takes the result. `baseline` is what it was judged against, or NULL. */
void ledger_add(Ledger *ledger, Result *result, const Result *baseline);

/* Saves what has waited long enough, or with `now` everything. */
bool ledger_save(Ledger *ledger, bool now, GError **error);

/* Saves everything, and fails if any transcript could not be written. */
bool ledger_close(Ledger *ledger, GError **error);

#endif
