/* What `accept` and `review` print once they have stored a decision. Arguments are borrowed. */
#ifndef GPUREC_RENDER_ACCEPT_H
#define GPUREC_RENDER_ACCEPT_H

#include "model/overview.h"

/* One line, for `review`: "Accepted day04 on NVIDIA H200 (passed, run ID)." */
void print_accepted(const Standing *standing, bool clears_doubts);

/* For `accept`: a line for each result that it took, that it left open, or that was named and
 * needs no decision. */
void print_acceptance(const Acceptance *acceptance);

/* The document of `accept --json`, as a new reference. `by` is who accepted. */
json_t *acceptance_json(const Acceptance *acceptance, const char *by);

#endif
