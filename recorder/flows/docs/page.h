/* What the parts of `gpurec docs` share. */
#ifndef GPUREC_FLOWS_DOCS_PAGE_H
#define GPUREC_FLOWS_DOCS_PAGE_H

#include "flows/docs/docs.h"
#include "flows/standing.h"

typedef struct {
    const Lesson *lesson;
    GPtrArray
        *proofs; /* Standing: each GPU model on which it passes as it is now, with no open drift */
} Subject;

/* One file under review. */
typedef struct {
    const Course *course;
    Store *store;
    bool refresh;
    const char *path; /* from the course's root */
    GBytes *content;
    GPtrArray *places; /* StalePlace: those of every page so far */
    bool marked;       /* it has a Build line, a stamp or a region */
    GError *error;     /* the first from the store */
} Page;

void page_note(Page *page, int line, const char *kind, bool mendable, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* stamps.c. `cells` are the store's. The caller frees the subject. */
Subject *subject_load(const Lesson *lesson, const GPtrArray *cells, Store *store, GError **error);
void subject_free(Subject *subject);

/* "an NVIDIA H200". The caller frees it. */
char *model_with_article(const char *model);

/* Each notes the page's stale places, and returns what it should hold. The caller frees that. */
GBytes *page_with_stamps(Page *page, const Subject *subject, GError **error);
GBytes *page_with_regions(Page *page, const GPtrArray *subjects, GError **error);

#endif
