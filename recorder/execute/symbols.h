/* Kernel names that stay the same from build to build. */
#ifndef GPUREC_EXECUTE_SYMBOLS_H
#define GPUREC_EXECUTE_SYMBOLS_H

/* nvcc puts a hash of the build's folder into the names of static kernels and of those in an
 * anonymous namespace. Returns the mangled name without it; the caller frees it. */
char *stable_symbol(const char *mangled);

#endif
