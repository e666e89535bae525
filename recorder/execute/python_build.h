/* The part of building that a Python lesson has: finding out whether this Python can run it. */
#ifndef GPUREC_EXECUTE_PYTHON_BUILD_H
#define GPUREC_EXECUTE_PYTHON_BUILD_H

#include "execute/builder.h"

/* Fills in the product's `inventory`, and where the lesson can go no further, its status and
 * reason. The versions become part of its key. */
bool python_check(const Builder *builder, const Recipe *recipe, Product *product, GError **error);

/* The caller frees it. */
char *absent_packages_reason(const char *names);

#endif
