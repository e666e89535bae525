/* A CUDA toolkit: where its parts are, and what it can build. It owns its fields. */
#ifndef GPUREC_MODEL_TOOLKIT_H
#define GPUREC_MODEL_TOOLKIT_H

#include <glib.h>

/* Paths are absolute, and NULL where the toolkit lacks that part. */
typedef struct {
    char *nvcc;
    char *home;          /* what CUDA_HOME would name; nvcc may be a wrapper outside it */
    char *version;       /* "13.0.88" */
    char *host_compiler; /* the one that nvcc uses: "gcc 12.2.0" */
    GArray *targets;     /* int, ascending: 75 for sm_75 */
    char *include;       /* the folder of cuda.h */
    char *libraries;     /* the folder of libcudart, and of cuBLAS and the like */
    char *cupti_include; /* the folder of cupti.h */
    char *cupti_library; /* the file */
    char *sanitizer;     /* compute-sanitizer */
} Toolkit;

void toolkit_free(Toolkit *toolkit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolkit, toolkit_free)

#endif
