/* A trial: one lesson on its way from a build to a verdict.
 *
 * It goes in rounds of one plain and one traced run. A quiet lesson takes one round. Anything else
 * takes four, which confirm a difference and teach a future baseline what varies.
 *
 *     trial = trial_new(...); trial_load_precedent(trial, ...);
 *     until trial->finished:
 *         where trial->shared.kinds is set, give `shared` to side_by_side_run, or leave it undone
 *         sleep for trial_wait(trial); trial_step(trial, ...); */
#ifndef GPUREC_FLOWS_RECORD_TRIAL_H
#define GPUREC_FLOWS_RECORD_TRIAL_H

#include "flows/judge.h"
#include "flows/record/sanitizing.h"
#include "flows/record/side_by_side.h"

/* Owns its fields. */
typedef struct {
    Result *result;
    Product product;
    Precedents precedents;
    Result
        *repeats; /* an earlier night with four rounds of the failure that is expected; or NULL */
    Sanitizing sanitizing;
    bool may_share,
        may_share_pass; /* the caller sets these where it can run lessons side by side */
    SharedRuns shared;

    int rounds;
    bool in_round;          /* the plain run is made, and the traced one is not */
    bool all_rounds;        /* whatever the first shows */
    GStrv wrong_in_company; /* the findings of a run side by side that was dropped; or NULL */
    bool raced_in_company;  /* on a first night, the dropped runs' results varied widely */
    gint64 last_second;     /* in which its last plain run ended; 0 where it need not wait */
    bool finished;
} Trial;

/* Takes `recipe` and `rules`, and what is in `product`, which is empty where nothing was built. */
Trial *trial_new(Run *run, const char *lesson, Recipe *recipe, Rules *rules, Product *product);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* Loads the baseline and the other results that its verdict rests on. */
bool trial_load_precedent(Trial *trial, const Device *device, Store *store, GError **error);

/* Leaves its seeds alone where those of `baseline` were, so that the two can be compared. */
void trial_pin_like(Trial *trial, const Result *baseline);

/* Microseconds until its next step may start. A script that is seeded by the clock repeats itself
 * within a second, so each of its rounds starts in a new one. */
gint64 trial_wait(const Trial *trial);

/* Runs a round, or settles what the rounds left open and sets `finished`. */
bool trial_step(Trial *trial, Device *device, GError **error);

/* Ends a trial in which nothing is to run. It takes `reason`. */
void trial_end(Trial *trial, Status status, char *reason);

/* Borrows from the trial. */
Program trial_program(const Trial *trial);

#endif
