/* Works out what one file of a course should hold, for `gpurec docs`. Such a file is a page: a
 * lesson's source with its "Verified" stamps (stamps.c), or a README with marked regions
 * (readme.c). Only flows/docs/ uses this header; other code calls docs.h.
 *
 * For each folder, docs.c does this:
 *
 *     subject = subject_load(..., lesson, cells, ...);         for each lesson in the folder
 *     Page page = {.path = ..., .content = ..., ...};          a new one for each file
 *     wanted = page_with_stamps(&page, subject);               for a source
 *     wanted = page_with_regions(&page, subjects, error);      for the README
 *
 * Nothing here writes a file. The caller does, where `wanted` differs from `page.content`. */
#ifndef GPUREC_FLOWS_DOCS_PAGE_H
#define GPUREC_FLOWS_DOCS_PAGE_H

#include "flows/docs/docs.h"
#include "flows/standing.h"

/* A lesson that a page speaks of, with the results that the page may quote. */
typedef struct {
    const Lesson *lesson; /* borrowed */
    /* Standing, owned: one for each GPU model on which the lesson, as it is now, passed with
     * nothing open. */
    GPtrArray *proofs;
    /* Run, owned: for each proof, the night to stamp. Where the database lacks that night and a
     * transcript tells of it, the proof is the baseline that it agreed with. */
    GPtrArray *nights;
    GPtrArray *refuted; /* char *, owned: the models on which something is open */
    bool recorded; /* the database has a GPU night of the lesson that no baseline file brought */
} Subject;

/* Owns nothing. The caller fills in all but the last two fields. */
typedef struct {
    const Course *course;
    Store *store;
    bool refresh;      /* quote the latest night even where the page is still true */
    const char *path;  /* from the course's root */
    GBytes *content;   /* as it is on disk */
    GPtrArray *places; /* StalePlace: one list for all pages, which page_note adds to */
    bool marked;       /* set if the page has a Build line, a stamp or a region */
    GError *error;     /* the store's first error, until page_with_regions hands it on */
} Page;

/* Notes a stale place, with the reason that the user will read. `kind` is not copied, so pass a
 * literal. model/stale_place.h explains it and `mendable`. */
void page_note(Page *page, int line, const char *kind, bool mendable, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* `cells` are the lesson's Cells. The caller frees the subject. */
Subject *subject_load(const Course *course, const Checkout *checkout, const Lesson *lesson,
                      const GPtrArray *cells, Store *store, GError **error);
void subject_free(Subject *subject);

/* Turns "NVIDIA H200" into "an NVIDIA H200", safe to put in a comment. The caller frees it. */
char *model_with_article(const char *model);

/* Each notes the page's stale places, and returns the whole file as it should be, which the caller
 * unrefs. `subjects` holds a Subject for each lesson in the README's folder. */
GBytes *page_with_stamps(Page *page, const Subject *subject);
GBytes *page_with_regions(Page *page, const GPtrArray *subjects, GError **error);

#endif
