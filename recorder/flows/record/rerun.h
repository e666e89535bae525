/* Running a recipe outside the record, to hold it against another: for `why`, `bisect` and --check.
 *
 *     before = rerun_recipe(device, "the old sources", old, rules, NULL, NULL, ...);
 *     after = rerun_recipe(device, "the new sources", new, rules, NULL, NULL, ...);
 *     rerun_judge(device, store, before->result, &before->product, after, ...);
 *
 * The caller frees the Trials. Nothing here writes to the store. */
#ifndef GPUREC_FLOWS_RECORD_RERUN_H
#define GPUREC_FLOWS_RECORD_RERUN_H

#include "flows/record/trial.h"

/* Runs it as often as a baseline is run. Results of one run are told apart by their titles. It
 * takes `rules`, and what is in `product`, or else builds. `pinned_like` is as for trial_pin_like,
 * or NULL. */
Trial *rerun_recipe(Device *device, const char *title, const Recipe *recipe, Rules *rules,
                    Product *product, const Result *pinned_like, GError **error);

/* Judges `after` against `before`. With `rival`, the build of `before`, times are settled in a
 * duel. */
bool rerun_judge(Device *device, Store *store, const Result *before, const Product *rival,
                 Trial *after, GError **error);

#endif
