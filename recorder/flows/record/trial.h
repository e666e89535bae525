/* A trial: one lesson on its way from a build to a verdict.
 *
 * It goes in rounds of one plain and one traced run. A quiet lesson takes one round. Anything else
 * takes four, which confirm a difference and teach a future baseline what varies. */
#ifndef GPUREC_FLOWS_RECORD_TRIAL_H
#define GPUREC_FLOWS_RECORD_TRIAL_H

#include "flows/judge.h"
#include "flows/record/device.h"

/* Owns its fields. */
typedef struct {
    Result *result;
    Product product;
    Precedents precedents;
    Recipe *inspected; /* what --sanitize runs; NULL for none */
    int rounds;
    gint64 last_second; /* in which its last round ended */
    bool dueled, finished;
} Trial;

/* Takes `recipe` and `rules`, and what is in `product`, which is empty where nothing was built. */
Trial *trial_new(Run *run, const char *lesson, Recipe *recipe, Rules *rules, Product *product);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* Loads the baseline and the other results that its verdict rests on. */
bool trial_load_precedent(Trial *trial, const Device *device, Store *store, GError **error);

/* Microseconds until its next step may start. Programs seeded by the clock repeat themselves
 * within a second, so each round starts in a new one. */
gint64 trial_wait(const Trial *trial);

/* Runs a round or a duel, or sets `finished`. The result is judged by then. */
bool trial_step(Trial *trial, Device *device, Store *store, GError **error);

/* Ends a trial in which nothing is to run. It takes `reason`. */
void trial_end(Trial *trial, Status status, char *reason);

/* Runs `rival`, a build of `against`, and the trial's own by turns where times need settling. */
bool trial_duel(Trial *trial, Device *device, const Result *against, const Product *rival,
                GError **error);

#endif
