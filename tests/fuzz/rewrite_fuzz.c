/* Whatever the rewriter is given, it ends and every line keeps its number. */
#include "hostcc/rewrite.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static size_t count_newlines(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == '\n';
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool has_ptx = false;
    const char *text = (const char *)data;
    g_autoptr(GString) result = rewrite_cuda(text, size, &has_ptx);
    g_assert_cmpuint(count_newlines(result->str, result->len), ==, count_newlines(text, size));
    return 0;
}
