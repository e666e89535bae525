/* Merging bundles into a course's database and transcripts. store/bundle.h writes and checks them.
 * Structs own their fields. */
#ifndef GPUREC_FLOWS_MERGE_MERGE_H
#define GPUREC_FLOWS_MERGE_MERGE_H

#include "flows/checkout/checkout.h"
#include "store/bundle.h"

typedef struct {
    const char *const *bundles; /* paths */
    const Course *course;       /* NULL: write no transcripts */
    const char *evidence;       /* write them under this folder instead of the course's root */
    Checkout *checkout;         /* may be NULL */
} MergeRequest;

/* Imports all of the bundles or none, then appends the sections that transcripts lack and writes
 * baseline files beside them. Where only that writing fails, both `*merge` and `error` are set, and
 * merging again finishes it. */
bool merge_bundles(Store *store, const MergeRequest *request, Merge **merge, GError **error);

void merge_free(Merge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merge, merge_free)

#endif
