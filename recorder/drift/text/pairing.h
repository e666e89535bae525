/* One output held against a template: which of its lines stands for which of the baseline's, and
 * whether it fits.
 *
 *     g_autoptr(Pairing) pairing = pairing_new(template, bytes);
 *     pairing_visit(pairing, visit, data);
 *
 * The pairs are made one at a time, on each visit. A Pairing borrows the template, and owns the
 * rest of its members. */
#ifndef GPUREC_DRIFT_TEXT_PAIRING_H
#define GPUREC_DRIFT_TEXT_PAIRING_H

#include "drift/text/template.h"
#include "model/diff.h"

typedef struct {
    const Template *template;
    Output *output;
    Allowance allowance;

    /* The rest is private. */
    Bitset *unfixed; /* the offsets of the output's ignored and optional lines */
    Bitset *lost;    /* those of the baseline's optional lines that it should have */
    LineList *fixed; /* its other lines */
    GArray *matches; /* Match, of the template's fixed lines with those */
} Pairing;

/* A line of the baseline's first run against one of the output. Either side may have none. */
typedef struct {
    RowKind kind;
    Place before, after;
    guint index; /* where it has both sides: of `before` among the template's fixed lines */
} LinePair;

Pairing *pairing_new(const Template *template, GBytes *bytes);
void pairing_free(Pairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

typedef void PairVisitor(const Pairing *pairing, const LinePair *pair, void *data);

/* Every line of both sides is in one pair. */
void pairing_visit(const Pairing *pairing, PairVisitor *visit, void *data);

#endif
