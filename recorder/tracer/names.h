/* Kernel names. The driver's own strings die with their module; these last until exit. */
#ifndef GPUREC_TRACER_NAMES_H
#define GPUREC_TRACER_NAMES_H

/* The one stored copy of `name`, so that equal names are equal pointers. NULL for NULL, and when
 * memory runs out. Thread-safe. */
const char *names_intern(const char *name);

#endif
