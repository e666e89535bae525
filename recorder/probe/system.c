#include "base/text.h"
#include "probe/toolkit.h"

#include <sys/utsname.h>

const char *const build_variables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "PTXAS_FLAGS",
    "CUDAFE_FLAGS",       "NVVM_FLAGS",        "OCG_FLAGS",  "NVLINK_FLAGS",
    "INCLUDES",           "LIBRARIES",         "CPATH",      "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",      NULL};

const char *const run_variables[] = {"CUDA_LAUNCH_BLOCKING",
                                     "CUDA_MODULE_LOADING",
                                     "CUDA_DEVICE_MAX_CONNECTIONS",
                                     "CUDA_FORCE_PTX_JIT",
                                     "CUDA_DISABLE_PTX_JIT",
                                     "CUDA_CACHE_DISABLE",
                                     "CUDA_MANAGED_FORCE_DEVICE_ALLOC",
                                     "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE",
                                     "CUBLAS_WORKSPACE_CONFIG",
                                     "NVIDIA_TF32_OVERRIDE",
                                     "OMP_NUM_THREADS",
                                     NULL};

/* Even the last part of a path can be a user's name, so none of it stays. */
static char *without_paths(const char *value) {
    static GRegex *slot;
    GRegex *path = text_regex(&slot, "^/.*"
                                     "|(?<=[\"']|[\"']-[ILB])/[^\"']*"
                                     "|(?<=[\\s=:,@]|-[ILB]|-isystem)/(\\\\.|[^\\s:,])*");
    g_autofree char *text = text_printable(value, -1);
    return g_regex_replace_literal(path, text, -1, 0, "<path>", 0, NULL);
}

static void add_variables(json_t *variables, const char *const *names) {
    for (; *names; names++) {
        const char *value = g_getenv(*names);
        g_autofree char *shown = value && *value ? without_paths(value) : NULL;
        if (shown)
            json_object_set_new(variables, *names, json_string(shown));
    }
}

void describe_system(Environment *environment) {
    struct utsname kernel = {0};
    uname(&kernel);
    g_autofree char *name = g_get_os_info(G_OS_INFO_KEY_NAME);
    g_autofree char *version = g_get_os_info(G_OS_INFO_KEY_VERSION_ID);
    g_autofree char *os =
        g_strdup_printf("%s%s%s, %s %s %s", name ? name : kernel.sysname, version ? " " : "",
                        version ? version : "", kernel.sysname, kernel.release, kernel.machine);
    g_free(environment->os);
    environment->os = text_printable(os, -1);
    add_variables(environment->variables, build_variables);
    add_variables(environment->variables, run_variables);
}
