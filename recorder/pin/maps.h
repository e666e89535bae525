/* The file that an address is mapped from. It asks the kernel, which knows real paths, and not the
 * loader, whose locks are unsafe in a signal handler and after fork. Leaves errno as it was. */
#ifndef GPUREC_PIN_MAPS_H
#define GPUREC_PIN_MAPS_H

#include <stdbool.h>
#include <stddef.h>

/* Fills the caller's `path`, with "" if the memory is no file's. False if it can't tell. */
bool maps_find(const void *address, char *path, size_t size);

#endif
