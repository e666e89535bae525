#include "flows/record/python_needs.h"

#include "assess/exceptions.h"
#include "base/each.h"
#include "base/text.h"
#include "execute/python_build.h"

#include <string.h>

enum { MESSAGE_WIDTH = 200, PYTEST_FOUND_NO_TEST = 5 };

/* `message` is an exception, or the words with which the lesson gave up. */
static char *excuse(const Program *program, const char *message, bool on_host) {
    static GRegex *no_gpu;
    const Inventory *inventory = &program->product->inventory;
    GStrv absent =
        inventory_is_of_old_python(inventory) ? program->recipe->imports : inventory->absent;
    for (char **name = absent; name && *name; name++) {
        g_autofree char *words = g_strdup_printf("No module named '%s'", *name);
        if (strstr(message, words))
            return absent_packages_reason(*name);
    }
    if (strstr(message, "Ninja is required to load"))
        return g_strdup("PyTorch builds its extension with ninja, which this machine lacks");
    text_regex(
        &no_gpu,
        "(?i)not compiled with CUDA|no NVIDIA driver|No CUDA GPUs|\\b0 active drivers|"
        "InsufficientDriver|NoDevice|NO_DEVICE|CudaSupportError|CUDA_HOME|libcuda\\.so|"
        "(?:unknown|initialize) backend:? '?(?:gpu|cuda)|'CUDA' backend|"
        "assert [\\w.]*cuda\\.is_available\\(|Command '(?:nvidia-smi|nvcc .* status 127)|"
        "dummy base class|\\b(?:CUDA|GPU)(?: device| GPU)?(?: is)? (?:not available|required)|"
        "\\b(?:requires|needs|no) (?:an? )?(?:CUDA|GPU)\\b");
    return on_host && g_regex_match(no_gpu, message, 0, NULL)
               ? g_strconcat("it needs a GPU: ", message, NULL)
               : NULL;
}

/* pytest's own words for why it ran no test, or NULL. */
static char *skipped_by_pytest(const char *output) {
    static GRegex *summary;
    g_autofree char *why = text_capture(&summary,
                                        "(?m)^SKIPPED \\[\\d+\\] \\S+ (.*)\\n(?:SKIPPED .*\\n)*+"
                                        "\\d+ skipped(?:, \\d+ warnings?)? in .*\\s*\\z",
                                        output);
    if (!why)
        return NULL;
    g_autofree char *excerpt = text_excerpt(why, MESSAGE_WIDTH);
    return g_strconcat("pytest skipped every test: ", excerpt, NULL);
}

char *python_unmet_need(const Program *program, const Sample *sample, bool on_host) {
    int code = sample->outcome.code;
    if (!program->recipe->python || sample->outcome.ending != ENDING_EXITED)
        return NULL;
    g_autofree char *output = g_strchomp(text_without_colours(sample->outcome.output));
    if (!code || code == PYTEST_FOUND_NO_TEST)
        return skipped_by_pytest(output);
    g_autoptr(GPtrArray) messages = exceptions_read(output);
    if (!messages->len && !strchr(output, '\n')) /* as from sys.exit("It needs a GPU") */
        g_ptr_array_add(messages, text_excerpt(output, MESSAGE_WIDTH));
    g_autofree char *reason = NULL;
    EACH (const char, message, messages) {
        g_free(reason);
        if (!(reason = excuse(program, message, on_host)))
            break;
    }
    return g_steal_pointer(&reason);
}
