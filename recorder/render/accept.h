/* What `accept` and `review` say of the Standings that they took. */
#ifndef GPUREC_RENDER_ACCEPT_H
#define GPUREC_RENDER_ACCEPT_H

#include "model/overview.h"

/* "Accepted day04 on NVIDIA H200 (drift, run ID)." */
void print_accepted(const Standing *standing);
/* `accepted` are among `named`. Unless `all` were asked for, the others get a line too. */
void print_acceptance(const GPtrArray *named, GPtrArray *accepted, bool all);
/* A new reference. */
json_t *acceptance_json(const char *by, const GPtrArray *accepted);

#endif
