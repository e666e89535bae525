/* The whole course at a glance: the matrix, open cells grouped by cause, and the gate. */
#ifndef GPUREC_APP_OVERVIEW_H
#define GPUREC_APP_OVERVIEW_H

#include "app/desk.h"

/* Of these Cells and of the course's lessons. The caller frees it. */
Overview *overview_load(const Desk *desk, const GPtrArray *cells, GError **error);
void overview_free(Overview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overview, overview_free)

#endif
