/* Turns preprocessed CUDA into C++ for the host back end.
 * kernels/host/include/gpurec_host/kernel.h shows what launches and kernels become. */
#ifndef GPUREC_HOSTCC_REWRITE_H
#define GPUREC_HOSTCC_REWRITE_H

#include <glib.h>
#include <stdbool.h>

/* Every line keeps its number. What is malformed is left as it is, for the compiler to explain.
 * Sets `has_ptx` to whether the program holds inline PTX. The caller frees the result. */
GString *rewrite_cuda(const char *text, size_t size, bool *has_ptx);

#endif
