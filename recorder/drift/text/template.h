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
    Tolerance tolerance;
    bool pinned;  /* it was learned from pinned runs, whose times are made up */
    bool of_runs; /* and not from a file's versions, in which nothing is taken for ambient */
    LineCache *cache;
    GPtrArray *outputs;      /* Output: the baseline's distinct ones, if any; the first is shown */
    guint in_order;          /* how many of them come first, as they ran; traced ones follow */
    Bitset *unfixed;         /* the offsets of the first one's ignored and optional lines */
    OptionalLines *optional; /* NULL where all runs have as many lines */
    GHashTable *unordered;   /* the formats of lines that come in any order */
    FixedLines *fixed;
} Template;

/* The two sets of a result's runs whose outputs are compared, each with a template of its own. */
typedef enum { RUNS_PLAIN, RUNS_PINNED } Runs;
/* How a finding about pinned runs starts. */
#define PINNED_PREFIX "with pinned seeds, "

/* Whether a sample ended as its result did, so that its output speaks for the result. */
bool sample_is_typical(const Result *result, const Sample *sample);

/* What those runs printed (GBytes), in order, less any that ended otherwise than their result. The
 * caller frees the array, which borrows them. */
GPtrArray *outputs_of(const Result *result, Runs runs);

/* Whether `outputs`, which holds GBytes, has these very bytes. */
bool was_printed(const GPtrArray *outputs, GBytes *bytes);

/* Removes those of `left_out`, which may be NULL, from `outputs`. Both hold GBytes. */
void outputs_remove(GPtrArray *outputs, const GPtrArray *left_out);

/* It learns nothing from the outputs in `left_out`, which are those of odd_runs.h, or NULL. */
Template *template_learn(const Result *baseline, Runs runs, const Rules *rules,
                         const GPtrArray *left_out);
/* `texts` holds GBytes. */
Template *template_learn_texts(const GPtrArray *texts, const Rules *rules);
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)

/* The offsets of the lines that lesson.json ignores. The caller frees them. */
Bitset *ignored_lines(const Output *output);

#endif
