/* The names of printed times and rates. */
#include "played.h"

#include "drift/timing/captions.h"

typedef struct {
    const char *name, *output, *caption;
} Example;

static const Example examples[] = {
    {"sentence", "Naive kernel: 2.5 ms\n", "Naive kernel (line 1)"},
    {"second-value", "copy: in 2.5 ms, out 3.5 ms\n", "copy: in: out (line 1, value 2)"},
    {"words-after", "2.5 ms for the upload\n", "for the upload (line 1)"},
    {"no-words", "2.5 ms\n", "a time (line 1)"},
    {"heading", "Uniform bytes\n  atomics   3.9 GB/s\n", "Uniform bytes: atomics (line 2)"},
    {"table", "stride  ways     time\n------\n     0     1  21.7 us\n",
     "time, where stride is 0 and ways is 1 (line 3)"},
    {"markdown", "| size | time |\n|---|---|\n| 64 | 21.7 us |\n",
     "time, where size is 64 (line 3)"},
    {"table-with-a-gap", "stride  useful\n     1  22.5 GB/s\n\n     2  18.5 GB/s\n",
     "useful, where stride is 2 (line 4)"},
    {"sentence-after-a-table", "stride  useful\n     1  22.5 GB/s\n\nbest  18.5 GB/s\n",
     "best (line 4)"},
    {"two-headers", "       up       down\nsize   pinned   pinned\n   4   1.5 GB/s   2.5 GB/s\n",
     "down, pinned, where size is 4 (line 3, value 2)"},
};

static gboolean is_caption(void *key G_GNUC_UNUSED, void *caption, void *wanted) {
    g_test_message("%s", (char *)caption);
    return g_str_equal(caption, wanted);
}

static void test_caption(const void *data) {
    const Example *example = data;
    g_autoptr(Result) result = played_outputs("a", example->output);
    g_autoptr(GHashTable) captions = captions_of(result);
    g_assert_nonnull(g_hash_table_find(captions, is_caption, (void *)example->caption));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *path = g_strconcat("/captions/", examples[i].name, NULL);
        g_test_add_data_func(path, &examples[i], test_caption);
    }
    return g_test_run();
}
