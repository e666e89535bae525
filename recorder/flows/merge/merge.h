/* Merging bundles into a course's database and transcripts. store/bundle.h writes and checks them.
 * Structs own their fields. */
#ifndef GPUREC_FLOWS_MERGE_MERGE_H
#define GPUREC_FLOWS_MERGE_MERGE_H

#include "lesson/course.h"
#include "store/bundle.h"

typedef struct {
    const char *const *bundles; /* paths */
    const Course *course;       /* NULL: write no transcripts */
    const char *evidence;       /* write them under this folder instead of the course's root */
} MergeRequest;

/* A cell whose baseline was another one before the merge. */
typedef struct {
    char *from;   /* a run's id */
    Decision *to; /* the decision that holds now */
} BaselineMove;

typedef struct {
    BundleCounts added;
    gint64 first_baselines;  /* cells that had none */
    GPtrArray *moves;        /* BaselineMove */
    gint64 sections;         /* appended to transcripts */
    gint64 homeless_results; /* with no section, since the course lacks their lesson's folder */
} Merge;

/* Imports all of the bundles or none, then appends the sections that transcripts lack. Where only
 * that last step fails, both `*merge` and `error` are set, and merging again finishes it. */
bool merge_bundles(Store *store, const MergeRequest *request, Merge **merge, GError **error);

void merge_free(Merge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merge, merge_free)

/* One sentence with no newline. The caller frees it. */
char *baseline_move_text(const BaselineMove *move);

/* "2 runs, 42 results and 1 decision". The caller frees it. */
char *bundle_counts_text(const BundleCounts *counts);

/* As schemas/import.schema.json describes it. A new reference. */
json_t *merge_json(const Merge *merge);

#endif
