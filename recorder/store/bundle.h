/* Bundles: runs, with their sources and decisions, as checksummed JSON Lines. docs/database.md
 * gives the format. A bundle that is cut, altered, newer, too large or invalid is an input error
 * that names the file. Whatever a function returns belongs to the caller. */
#ifndef GPUREC_STORE_BUNDLE_H
#define GPUREC_STORE_BUNDLE_H

#include "model/merge.h"
#include "store/store.h"

/* The results that any of the first four fields choose, or all where none is set. Each comes with
 * its run, its sources and the decisions that name it. */
typedef struct {
    bool baselines;          /* all that an empty database needs to reach the same verdicts */
    bool latest;             /* the latest result of each cell, and others that still count */
    const char *const *runs; /* ids, as store_find_run takes them */
    const char *since;       /* a date: the nights from then on, and what was decided since */
    const char *model;       /* keeps only the models that `matches` this glob; NULL keeps all */
    bool (*matches)(const char *glob, const char *model); /* model_matches */
    GHashTable *lessons; /* keeps only the lessons with these ids; NULL keeps all */
} Selection;

/* Replaces `path` all at once. The same facts give the same bytes. `counts` may be NULL. */
bool bundle_export(Store *store, const Selection *selection, const char *path, BundleCounts *counts,
                   GError **error);

/* A bundle of just these Decisions and their results. `omitted` has the hashes of the contents to
 * leave out, each with the summary (GBytes) that stands in for it, or NULL. */
GBytes *bundle_of_decisions(Store *store, const GPtrArray *decisions, GHashTable *omitted,
                            GError **error);

/* Checks the whole bundle, with no database, and returns its Runs, oldest first. */
GPtrArray *bundle_runs(const char *path, GError **error);

/* Adds what the store lacks, and adds that to `added`. The caller has begun a transaction, and
 * rolls it back on failure. `seen`, unless NULL, borrows each result in turn, new or not. */
bool bundle_import(Store *store, const char *path, BundleCounts *added,
                   void (*seen)(const Result *result, void *data), void *data, GError **error);
/* The same from memory. `name` is for messages. */
bool bundle_import_bytes(Store *store, const char *name, GBytes *content, GError **error);

#endif
