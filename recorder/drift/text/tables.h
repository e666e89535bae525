/* What a line learns from its neighbours: in a table that varies, some cells agree by chance. */
#ifndef GPUREC_DRIFT_TEXT_TABLES_H
#define GPUREC_DRIFT_TEXT_TABLES_H

#include <glib.h>

/* Masks the cells, in an array of Forms, that were steady only by chance. */
void forms_mask_neighbours(GArray *forms);

#endif
