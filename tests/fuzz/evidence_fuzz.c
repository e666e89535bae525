/* What git brings into evidence/: splitting a transcript loses no text, and a baseline file that is
 * read can be written and read again. */
#include "base/each.h"
#include "flows/sections.h"
#include "store/baseline_json.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static size_t count_signs(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += g_ascii_isgraph(text[i]);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) input = g_bytes_new(data, size);
    g_autoptr(GPtrArray) sections = sections_split(input, "2026-12-25");
    size_t signs = 0;
    EACH (const Section, section, sections)
        signs += count_signs(section->text, strlen(section->text));
    g_assert_cmpuint(signs, ==, count_signs((const char *)data, size));

    g_autoptr(BaselineFile) file = NULL, again = NULL;
    if (!baseline_file_parse("input", input, &file, NULL) || !file)
        return 0;
    g_autofree char *text = baseline_file_text(file);
    g_autoptr(GBytes) written = g_bytes_new_static(text, strlen(text));
    g_assert_true(baseline_file_parse("output", written, &again, NULL) && again);
    return 0;
}
