/* A template: what the runs of a baseline have in common, and what may differ from them.
 *
 * Each line of a run is ignored (by lesson.json), optional (optional_lines.h) or fixed
 * (fixed_lines.h); fixed lines that come in any order are sorted first (unordered_lines.h).
 *
 * Learn a template once, and hold each of tonight's outputs against it with pairing.h. It keeps its
 * own references to the baseline's bytes, and owns all its members. */
#ifndef GPUREC_DRIFT_TEXT_TEMPLATE_H
#define GPUREC_DRIFT_TEXT_TEMPLATE_H

#include "drift/text/fixed_lines.h"
#include "drift/text/optional_lines.h"
#include "model/result.h"

typedef struct {
    double tolerance;
    LineCache *cache;
    GPtrArray *outputs;      /* Output: the baseline's distinct ones, if any; the first is shown */
    Bitset *unfixed;         /* the offsets of the first one's ignored and optional lines */
    OptionalLines *optional; /* NULL where all runs have as many lines */
    GHashTable *unordered;   /* the formats of lines that come in any order */
    FixedLines *fixed;
} Template;

/* Learns from the baseline's samples, under tonight's rules. */
Template *template_learn(const Result *baseline, const Result *tonight);
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)

/* The offsets of the lines that lesson.json ignores. The caller frees them. */
Bitset *ignored_lines(const Output *output);

/* Whether a sample ended as its result did, so that its output speaks for the result. */
bool sample_is_typical(const Result *result, const Sample *sample);

#endif
