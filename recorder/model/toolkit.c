#include "model/toolkit.h"

void toolkit_free(Toolkit *toolkit) {
    if (!toolkit)
        return;
    g_free(toolkit->nvcc);
    g_free(toolkit->home);
    g_free(toolkit->version);
    g_free(toolkit->host_compiler);
    g_array_unref(toolkit->targets);
    g_free(toolkit->include);
    g_free(toolkit->libraries);
    g_free(toolkit->cupti_include);
    g_free(toolkit->cupti_library);
    g_free(toolkit->sanitizer);
    g_free(toolkit);
}
