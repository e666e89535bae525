/* A quiet result closes an open one only if it looked in the same place. */
#ifndef GPUREC_FLOWS_UNANSWERED_H
#define GPUREC_FLOWS_UNANSWERED_H

#include "store/store.h"

/* The ids (char *), newest first, of the runs in which the same sources were open on this model and
 * which `latest` says nothing about: another card's last word that night, and a failure that only
 * the tracer saw where no traced run has followed. The caller frees the array. */
GPtrArray *unanswered_runs(Store *store, const Result *latest, GError **error);

#endif
