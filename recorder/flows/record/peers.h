/* A student's check: a result with no baseline on this model, held against other models' baselines.
 *
 * Only what means the same on two devices is compared: the status, the output and the values, with
 * the same arguments and within rounding. Times, builds and launches are not. */
#ifndef GPUREC_FLOWS_RECORD_PEERS_H
#define GPUREC_FLOWS_RECORD_PEERS_H

#include "flows/record/trial.h"

/* For a finished trial of `lesson`. Sets the result's `agreement`, and where it agrees or differs,
 * its verdict and findings. `cells` are all the store's Cells. It may run the other model's
 * sources. */
bool peers_compare(Device *device, Store *store, const GPtrArray *cells, const Lesson *lesson,
                   Trial *trial, GError **error);

#endif
