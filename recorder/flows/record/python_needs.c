#include "flows/record/python_needs.h"

#include "assess/exceptions.h"
#include "base/each.h"
#include "base/text.h"
#include "execute/python_build.h"

#include <string.h>

static char *excuse(const Program *program, const char *exception, bool on_host) {
    static GRegex *no_gpu;
    for (char **name = program->product->inventory.absent; name && *name; name++) {
        g_autofree char *words = g_strdup_printf("No module named '%s'", *name);
        if (strstr(exception, words))
            return absent_packages_reason(*name);
    }
    text_regex(
        &no_gpu,
        "(?i)not compiled with CUDA|no NVIDIA driver|No CUDA GPUs|\\b0 active drivers|"
        "InsufficientDriver|NoDevice|NO_DEVICE|CudaSupportError|CUDA_HOME|libcuda\\.so|"
        "(?:unknown|initialize) backend:? '?(?:gpu|cuda)|'CUDA' backend|"
        "dummy base class|\\b(?:CUDA|GPU)(?: device| GPU)?(?: is)? (?:not available|required)|"
        "\\b(?:requires|needs|no) (?:an? )?(?:CUDA|GPU)\\b");
    return on_host && g_regex_match(no_gpu, exception, 0, NULL)
               ? g_strconcat("it needs a GPU: ", exception, NULL)
               : NULL;
}

char *python_unmet_need(const Program *program, const Sample *sample, bool on_host) {
    if (!program->recipe->python || sample->outcome.ending != ENDING_EXITED ||
        !sample->outcome.code)
        return NULL;
    g_autofree char *output = text_without_colours(sample->outcome.output);
    g_autoptr(GPtrArray) exceptions = exceptions_read(output);
    g_autofree char *reason = NULL;
    EACH (const char, exception, exceptions) {
        g_free(reason);
        if (!(reason = excuse(program, exception, on_host)))
            break;
    }
    return g_steal_pointer(&reason);
}
