/* No output can leave its region, and a page with nothing to replace keeps every byte. */
#include "base/text.h"
#include "flows/docs/regions.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) input = g_bytes_new(data, size);
    g_autoptr(GPtrArray) found = regions_read(input);
    g_autoptr(GBytes) same = regions_write(input, found);
    g_assert_true(g_bytes_equal(same, input));

    static const char empty[] = "<!-- gpurec:output -->\n<!-- /gpurec -->\n";
    g_autoptr(GBytes) page = g_bytes_new_static(empty, sizeof empty - 1);
    g_autoptr(GPtrArray) regions = regions_read(page);
    g_autofree char *output = text_of_bytes(input);
    Region *region = regions->pdata[0];
    region->replacement = fenced("text", output);
    g_autoptr(GBytes) filled = regions_write(page, regions);
    g_autoptr(GPtrArray) again = regions_read(filled);
    g_assert_cmpuint(again->len, ==, 1);
    g_assert_cmpstr(((Region *)again->pdata[0])->text, ==, region->replacement);
    return 0;
}
