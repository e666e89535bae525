/* Whether the course may be released. docs/review.md states the rules. */
#ifndef GPUREC_FLOWS_REVIEW_GATE_H
#define GPUREC_FLOWS_REVIEW_GATE_H

#include "flows/lessons.h"
#include "flows/review/standings.h"

/* Holds the course's Lessons against the Standings of all its cells, and sets `outdated` in those.
 * The caller frees the gate, before the standings. */
Gate *gate_check(const Workspace *workspace, const Survey *survey, GPtrArray *standings,
                 GError **error);
void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

#endif
