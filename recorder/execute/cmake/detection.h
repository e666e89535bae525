/* What CMake has found out about the compilers. That takes longer than building most lessons, so
 * it is kept in the cache, and each new build folder starts with it. */
#ifndef GPUREC_EXECUTE_CMAKE_DETECTION_H
#define GPUREC_EXECUTE_CMAKE_DETECTION_H

#include "execute/builder.h"

/* The cache entry for the project in `source`; NULL where the project may choose its own compilers.
 * The caller frees it. */
char *detection_entry(const Builder *builder, const Recipe *recipe, const char *source,
                      const char *support);

/* Before configuring, and after it has succeeded. Both do nothing for a NULL entry. */
bool detection_recall(const char *entry, const char *build, GError **error);
bool detection_keep(const char *entry, const char *build, GError **error);

#endif
