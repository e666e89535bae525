/* The CUDA toolkit, the host compiler and the operating system. */
#ifndef GPUREC_PROBE_TOOLKIT_H
#define GPUREC_PROBE_TOOLKIT_H

#include "base/error.h"
#include "model/run.h"

/* Paths are absolute, and NULL where the toolkit lacks that part. */
typedef struct {
    char *nvcc;
    char *version;       /* "13.0.88" */
    char *host_compiler; /* the one that nvcc uses: "gcc 12.2.0" */
    GArray *targets;     /* int, ascending: 75 for sm_75 */
    char *include;       /* the folder of cuda.h */
    char *libraries;     /* the folder of libcudart, and of cuBLAS and the like */
    char *cupti_include; /* the folder of cupti.h */
    char *cupti_library; /* the file */
    char *sanitizer;     /* compute-sanitizer */
} Toolkit;

/* Uses `nvcc` where it is not NULL (an input error if it is no nvcc). Otherwise it looks in
 * $GPUREC_NVCC, PATH, $CUDA_HOME, $CUDA_PATH and /usr/local/cuda; none is the machine's error. */
Toolkit *toolkit_find(const char *nvcc, GError **error);
void toolkit_free(Toolkit *toolkit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolkit, toolkit_free)

/* "gcc 12.2.0" for the C++ compiler of the host back end; NULL with none. The caller frees it. */
char *toolkit_host_backend_compiler(void);

/* Fills in `os` and `variables`, with no user name, host name or absolute path in them. */
void describe_system(Environment *environment);

/* The variables that affect builds and runs, NULL-terminated. Those of builds change its key. */
extern const char *const build_variables[];
extern const char *const run_variables[];

#endif
