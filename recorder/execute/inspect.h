/* The --sanitize pass: compute-sanitizer on a GPU, AddressSanitizer on the host back end. */
#ifndef GPUREC_EXECUTE_INSPECT_H
#define GPUREC_EXECUTE_INSPECT_H

#include "execute/runner.h"

/* Adds an Inspection for each tool, which the array then owns. `sanitizer` is compute-sanitizer's
 * path, or NULL for a program that was built with AddressSanitizer. */
bool inspect(const Runner *runner, const Program *program, const char *sanitizer,
             GPtrArray *inspections, GError **error);

/* What one tool's printable output says. The caller owns it. */
Inspection *inspection_read(const char *tool, const char *output);

#endif
