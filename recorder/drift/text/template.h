/* A template: what a baseline's repeats have in common, line by line. */
#ifndef GPUREC_DRIFT_TEXT_TEMPLATE_H
#define GPUREC_DRIFT_TEXT_TEMPLATE_H

#include "drift/text/form.h"
#include "drift/text/output_diff.h"

typedef struct Template Template;

/* One line of the template against one of a page. A side that has no line is NULL, and `form` is
 * NULL for a line that takes no part in the comparison. All is borrowed. */
typedef struct {
    RowKind kind;
    const Form *form;
    const Line *before, *after;
} Pairing;

/* Learns from the baseline's samples, under tonight's rules. */
Template *template_learn(const Result *baseline, const Result *tonight);
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)

/* The caller frees the page. */
Page *template_read(const Template *template, GBytes *output);

const Leeway *template_leeway(const Template *template);

/* A Pairing for every line of the baseline's first page and of `page`. */
GArray *template_compare(const Template *template, const Page *page);

/* Whether a sample ended as its result did, so that its output speaks for the result. */
bool sample_is_typical(const Result *result, const Sample *sample);

#endif
