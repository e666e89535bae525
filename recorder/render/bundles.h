/* What `export` and `import` say. The caller frees what is returned. */
#ifndef GPUREC_RENDER_BUNDLES_H
#define GPUREC_RENDER_BUNDLES_H

#include "model/merge.h"

json_t *export_json(const char *path, const BundleCounts *counts);
void print_export(const char *path, const BundleCounts *counts);
json_t *merge_json(const Merge *merge);
void print_merge(const Merge *merge, const char *database, const char *lessons_folder);
/* One sentence with no newline. */
char *baseline_move_text(const BaselineMove *move);

#endif
