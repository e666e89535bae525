/* All that the report's pages show of one lesson. Structs own their fields unless they say
 * otherwise. */
#ifndef GPUREC_MODEL_LESSON_VIEW_H
#define GPUREC_MODEL_LESSON_VIEW_H

#include "model/exhibit.h"
#include "model/overview.h"

typedef struct {
    const Standing *standing; /* borrowed; its outputs and sources are loaded */
    Result *baseline; /* of a quiet result, whose standing has none: it shows what was masked */
    GBytes *output; /* held apart, since making a diff drops long outputs; NULL if it did not run */
    Timeline *timeline;
    GPtrArray *exhibits; /* Exhibit */
    char *transcript;    /* its section, as on its night; NULL where the record lacks the output */
    char *rerun, *why, *bisect; /* commands for a result that is wrong; each may be NULL */
} CellView;

typedef struct {
    const char *name;
    GPtrArray *cells; /* CellView, in the order of the matrix's columns */
    /* Timing: every series of any model, with a caption as its label. Kernels come first, in the
     * order of their launches, and then printed values. */
    GPtrArray *series;
    GPtrArray *comparisons; /* one Comparison, or none with fewer than two GPU models */
    GPtrArray *apart;       /* for each of its groups, an array of Exhibits */
} LessonView;

#endif
