#include "base/each.h"
#include "lesson/header.h"
#include "lesson/settings.h"
#include "source/symbols.h"

#include <string.h>

static GBytes *bytes_of(const char *text) {
    return g_bytes_new(text, strlen(text));
}

static void test_stamp_lines(void) {
    g_autoptr(GBytes) source = bytes_of("// Day 4\n"
                                        "// run: twice, to warm up\n"
                                        "//\n"
                                        "//   Verified 2026-08-30 on a T4,   driver\n"
                                        "//   1.0. Transcript:\n"
                                        "//   evidence/run-2026-08-30.txt\n"
                                        "// Verified by reading it.\n"
                                        "int a;\n"
                                        "// Build: nvcc\n");
    g_autoptr(Header) header = header_read(source);
    g_assert_cmpstr(g_bytes_get_data(header->canonical, NULL), ==,
                    "// Day 4\n// run: twice, to warm up\n// Verified by reading it.\nint a;\n"
                    "// Build: nvcc\n");
    g_assert_cmpstr(header->stamps->pdata[0], ==,
                    "Verified 2026-08-30 on a T4, driver 1.0. Transcript: "
                    "evidence/run-2026-08-30.txt");
    g_assert_cmpint(header->stamp_after_line, ==, 2);
    g_assert_cmpint(header->stamp_lines, ==, 4);
    g_assert_null(header->build);
    g_assert_null(header->run);
}

static void test_stamping_keeps_what_is_built(void) {
    static const char *const pieces[] = {"//\n",
                                         "// Text\n",
                                         "\n",
                                         "/*\n",
                                         " * Text\n",
                                         " */\n",
                                         " *\n",
                                         "/* One line */\n",
                                         "// a \\\n",
                                         "int a;\n",
                                         "// Text\r\n",
                                         "*/ int b;\n",
                                         "// end",
                                         "// Build: nvcc a.cu\n",
                                         "//  -O3\n",
                                         "// Verified 2020-01-01 on a T4.\n",
                                         " * Verified 2020-01-01 on a T4,\n",
                                         "// driver 1. Transcript: a.txt\n"};
    g_autoptr(GPtrArray) stamps = g_ptr_array_new();
    g_ptr_array_add(stamps, "Verified 2026-01-01 on a card whose name is long enough for the stamp "
                            "to take two lines. Transcript: evidence/a b/run.txt");
    g_ptr_array_add(stamps, "Verified 2026-01-02 on a T4. Transcript: evidence/run.txt");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 0, 8); count > 0; count--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(GBytes) source = bytes_of(text->str);
        g_autoptr(GBytes) stamped = header_restamp(source, stamps);
        g_autoptr(Header) before = header_read(source);
        g_autoptr(Header) after = header_read(stamped);
        if (!g_bytes_equal(before->canonical, after->canonical) || after->stamps->len != 2 ||
            g_strcmp0(before->build, after->build) != 0)
            g_error("stamping changed:\n%s", text->str);
        g_assert_cmpstr(after->stamps->pdata[0], ==, stamps->pdata[0]);
    }
}

static void test_definitions(void) {
    g_autoptr(Scan) scan = scan_source("const char *text = R\"(int main() {)\";\n"
                                       "SHADER(void main() { });\n"
                                       "extern \"C\" { void exported(int a, int b) {\n"
                                       "#ifdef A\n if (a) {\n#else\n if (b) {\n#endif\n } } }\n"
                                       "static int hidden = 1'000;\n"
                                       "__global__ void __launch_bounds__(32) kernel() {}\n"
                                       "template <class T> T Box<T>::get() const { return '}'; }\n"
                                       "int declared(int = 2);\n");
    g_assert_false(scan->has_main);
    g_autoptr(Symbols) symbols = symbols_read(scan);
    g_autoptr(GString) found = g_string_new(NULL);
    EACH (Definition, definition, symbols->definitions)
        if (!g_str_equal(definition->name, "SHADER"))
            g_string_append_printf(found, "%s%s ", definition->local ? "-" : "", definition->key);
    g_assert_cmpstr(found->str, ==, "::text/-1 ::exported/1 -::hidden/-1 ::kernel/0 Box::get/0 ");
    g_assert_true(g_hash_table_contains(symbols->declared, "declared"));
}

static Rules *rules_on(const char *model) {
    g_autoptr(GBytes) text = bytes_of(
        "{\"timeout\": 5, \"skip\": \"slow\", \"expect\": {\"errors\": [700]}, \"models\": {"
        "\"*h100*\": {\"timeout\": 9, \"skip\": false, \"expect\": {\"failure\": true}},"
        "\"*PCIe\": {\"timeout\": 11, \"min_compute\": \"8.6\"}}}");
    g_autoptr(json_t) lesson = settings_parse(SETTINGS_LESSON, "lesson.json", text, NULL);
    g_autoptr(json_t) merged = settings_for_model(lesson, model);
    Rules *rules = rules_new();
    settings_apply(merged, rules);
    return rules;
}

static void test_model_overrides(void) {
    g_autoptr(Rules) host = rules_on("host");
    g_assert_cmpfloat(host->timeout_seconds, ==, 5);
    g_assert_cmpstr(host->skip, ==, "slow");
    g_autoptr(Rules) card = rules_on("NVIDIA H100 PCIe");
    g_assert_cmpfloat(card->timeout_seconds, ==, 11);
    g_assert_cmpint(card->min_compute, ==, 86);
    g_assert_null(card->skip);
    g_assert_true(card->expect_failure);
    g_assert_cmpint(g_array_index(card->expect_errors, int, 0), ==, 700);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/header/stamp-lines", test_stamp_lines);
    g_test_add_func("/header/stamping-keeps-what-is-built", test_stamping_keeps_what_is_built);
    g_test_add_func("/symbols/definitions", test_definitions);
    g_test_add_func("/settings/model-overrides", test_model_overrides);
    return g_test_run();
}
