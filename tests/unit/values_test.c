#include "drift/values/compare.h"
#include "drift/values/files.h"
#include "drift/values/summary.h"

#include <math.h>
#include <stb_image_write.h>
#include <string.h>

static Difference *compare(ValueType type, const void *before, const void *after, size_t size,
                           const Rules *rules) {
    g_autoptr(GBytes) old = g_bytes_new(before, size), new = g_bytes_new(after, size);
    g_autoptr(Rules) defaults = rules_new();
    ValueSource a = value_source_of(old), b = value_source_of(new);
    return values_compare(&a, &b, type, rules ? rules : defaults);
}

static Size size_between(ValueType type, const void *before, const void *after, size_t size) {
    g_autoptr(Difference) difference = compare(type, before, after, size, NULL);
    return difference_size(difference);
}

static void test_floats(void) {
    static const struct {
        float old[4], new[4];
        Size size;
    } cases[] = {
        {{1, 2, 3, 4}, {1, 2, 3, 4.0000005F}, SIZE_ROUNDING},
        {{1, 2, 3, 4}, {1, 2, 3, 4.001F}, SIZE_LARGE},
        {{1, 1, 1, 1e-9F}, {1, 1, 1, 3e-9F}, SIZE_ROUNDING},
        {{1e9F, 1, 1, 1}, {1e9F, 1, 2, 1}, SIZE_LARGE},
        {{1, 2, 3, 0}, {1, 2, 3, -0.0F}, SIZE_ROUNDING},
        {{7e-41F, 1e-37F, 0, 0}, {0, 0, 0, 0}, SIZE_ROUNDING},
        {{1e-20F, 0, 0, 0}, {0, 0, 0, 0}, SIZE_LARGE},
        {{1, 2, 3, 4}, {1, 2, 3, NAN}, SIZE_LARGE},
        {{1, 2, 3, INFINITY}, {1, 2, 3, -INFINITY}, SIZE_LARGE},
        {{0, 0, 0, 0}, {0, 0, 1e-9F, 0}, SIZE_LARGE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("case %zu", i);
        g_assert_cmpint(size_between(TYPE_F32, cases[i].old, cases[i].new, sizeof cases[i].old), ==,
                        cases[i].size);
    }
}

static void test_the_limit_follows_the_type(void) {
    const guint16 one = 0x3c00, next = 0x3c01, far = 0x3c10;
    g_assert_cmpint(size_between(TYPE_F16, &one, &next, 2), ==, SIZE_ROUNDING);
    g_assert_cmpint(size_between(TYPE_F16, &one, &far, 2), ==, SIZE_LARGE);
    g_assert_cmpint(size_between(TYPE_U16, &one, &next, 2), ==, SIZE_LARGE);
    g_assert_cmpint(size_between(TYPE_F64, &(double){1}, &(double){1 + 1e-15}, 8), ==,
                    SIZE_ROUNDING);
    g_assert_cmpint(size_between(TYPE_F64, &(double){1}, &(double){1 + 1e-7}, 8), ==, SIZE_LARGE);
}

static void test_wide_integers_are_exact(void) {
    const guint64 old = G_MAXUINT64, new = G_MAXUINT64 - 1;
    g_autoptr(Difference) difference = compare(TYPE_U64, &old, &new, sizeof old, NULL);
    g_assert_cmpfloat(difference->figures->max_abs, ==, 1);
    g_assert_cmpstr(difference->figures->first_new, ==, "18446744073709551614");
}

static void test_types_are_inferred_with_care(void) {
    const float floats[] = {0.1F, 2.7F, -3.3F, 4.9F}, moved[] = {0.1F, 2.7F, -3.3F, 5};
    const double doubles[] = {1, 2}, other[] = {1, 3};
    const int counts[] = {1, 2, 3, 4}, recounted[] = {1, 2, 3, 5};
    g_autoptr(Difference) f32 = compare(TYPE_BYTES, floats, moved, 16, NULL);
    g_autoptr(Difference) f64 = compare(TYPE_BYTES, doubles, other, 16, NULL);
    g_autoptr(Difference) bytes = compare(TYPE_BYTES, counts, recounted, 16, NULL);
    g_assert_true(f32->inferred && f32->figures->type == TYPE_F32);
    g_assert_true(f64->inferred && f64->figures->type == TYPE_F64);
    g_assert_cmpint(bytes->figures->type, ==, TYPE_BYTES);
    g_assert_cmpint(difference_size(bytes), ==, SIZE_UNKNOWN);
}

static bool is_tolerated(ValueType type, const void *old, const void *new) {
    g_autoptr(Rules) rules = rules_new();
    rules->tolerance = 1e-5;
    rules->absolute_tolerance = 1e-8;
    g_autoptr(Difference) difference = compare(type, old, new, 4, rules);
    return difference_is_tolerated(difference);
}

static void test_tolerance(void) {
    g_assert_true(is_tolerated(TYPE_F32, &(float){100}, &(float){100.0005F}));
    g_assert_true(is_tolerated(TYPE_F32, &(float){0}, &(float){3e-9F}));
    g_assert_false(is_tolerated(TYPE_F32, &(float){0}, &(float){3e-8F}));
    g_assert_false(is_tolerated(TYPE_F32, &(float){100}, &(float){NAN}));
    g_assert_false(is_tolerated(TYPE_I32, &(int){1000000}, &(int){1000001}));
}

static void test_an_integer_among_floats(void) {
    struct {
        float values[255];
        int count;
    } old = {.count = 255}, new;
    for (int i = 0; i < old.count; i++)
        old.values[i] = 0.1F * (float)i;
    new = old;
    new.count = 17;
    g_autoptr(Rules) rules = rules_new();
    rules->absolute_tolerance = 1e-8;
    g_autoptr(Difference) difference = compare(TYPE_BYTES, &old, &new, sizeof old, rules);
    g_assert_true(difference->inferred && !difference_is_tolerated(difference));
    g_assert_cmpint(difference_size(difference), ==, SIZE_LARGE);
    g_assert_cmpstr(difference->figures->first_new, ==, "17");
}

/* Across the borders of pieces and blocks, against a plain loop. */
static void test_figures_are_exact(void) {
    enum { COUNT = VALUES_PIECE_BYTES / 2 + 77 };
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    g_autofree float *old = g_new(float, COUNT), *new = g_new(float, COUNT);
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < COUNT; i++)
            old[i] = new[i] = (float)g_rand_double_range(random, -8, 8);
        new[round % 2 ? COUNT - 1 : VALUES_PIECE_BYTES / 4] += 0.5F;
        for (int edit = 0; edit < round; edit++)
            new[g_rand_int_range(random, 0, COUNT)] += (float)g_rand_double(random);
        int changed = 0, first = 0, worst = 0;
        for (int i = COUNT; i-- > 0;) {
            changed += old[i] != new[i];
            first = old[i] != new[i] ? i : first;
            worst =
                fabs((double)new[i] - old[i]) >= fabs((double)new[worst] - old[worst]) ? i : worst;
        }
        g_autoptr(Difference) difference = compare(TYPE_F32, old, new, COUNT * sizeof *old, NULL);
        const Figures *figures = difference->figures;
        g_assert_cmpint(figures->count, ==, COUNT);
        g_assert_cmpint(figures->changed, ==, changed);
        g_assert_cmpint(figures->first, ==, first);
        g_assert_cmpint(figures->worst, ==, worst);
        g_assert_cmpfloat(figures->max_abs, ==, fabs((double)new[worst] - old[worst]));
    }
}

static Size size_by_summary(float changed) {
    float values[6400];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = 1;
    g_autoptr(GBytes) bytes = g_bytes_new_static(values, sizeof values);
    ValueSource source = value_source_of(bytes);
    g_autoptr(GBytes) summary = summary_make(&source, TYPE_F32);
    values[4321] = changed;
    g_autoptr(Difference) difference = summary_compare(summary, &source);
    g_assert_cmpstr(difference->detail, ==,
                    "1 of its 64 parts differ, the first from index 4300 on");
    return difference_size(difference);
}

static void test_a_summary_never_says_rounding(void) {
    g_assert_cmpint(size_by_summary(1.0000001F), ==, SIZE_UNKNOWN);
    g_assert_cmpint(size_by_summary(0), ==, SIZE_LARGE);
    g_assert_cmpint(size_by_summary(NAN), ==, SIZE_LARGE);
}

static void append(void *to, void *data, int size) {
    g_byte_array_append(to, data, (guint)size);
}

/* Two pixels side by side. */
static GBytes *encode(const char *form, const guint8 *rgb) {
    GByteArray *file = g_byte_array_new();
    g_autofree char *text = g_strdup_printf("P3\r\n# two\r\n2 1 255\r\n%d %d %d %d %d %d\r\n",
                                            rgb[0], rgb[1], rgb[2], rgb[3], rgb[4], rgb[5]);
    if (g_str_equal(form, "png"))
        stbi_write_png_to_func(append, file, 2, 1, 3, rgb, 0);
    else if (g_str_equal(form, "bmp"))
        stbi_write_bmp_to_func(append, file, 2, 1, 3, rgb);
    else if (g_str_equal(form, "P3"))
        append(file, text, (int)strlen(text));
    else
        g_byte_array_append(g_byte_array_append(file, (const guint8 *)"P6 2 1 255\n", 11), rgb, 6);
    return g_byte_array_free_to_bytes(file);
}

static void test_pictures_are_compared_by_pixel(void) {
    const char *forms[] = {"png", "bmp", "P3", "P6"};
    const guint8 pixels[] = {10, 20, 30, 40, 50, 60}, brighter[] = {10, 20, 30, 40, 57, 61};
    g_autoptr(Rules) rules = rules_new();
    for (size_t pair = 0; pair < 16; pair++) {
        g_autoptr(GBytes) old = encode(forms[pair / 4], pixels),
                          same = encode(forms[pair % 4], pixels),
                          other = encode(forms[pair % 4], brighter),
                          cut = g_bytes_new_from_bytes(other, 0, 12);
        g_autoptr(Difference) none = pictures_compare(old, same, rules),
                              some = pictures_compare(old, other, rules);
        g_assert_true(difference_is_tolerated(none));
        g_assert_cmpstr(some->detail, ==, "1 of 2x1 pixels differ, the first at x 1, y 0");
        g_assert_cmpfloat(some->figures->max_abs, ==, 7);
        g_assert_null(pictures_compare(old, cut, rules));
    }
}

static void test_another_white_is_another_picture(void) {
    g_autoptr(GBytes) old = g_bytes_new_static("P2 1 1 255 7", 12),
                      new = g_bytes_new_static("P2 1 1 100 7", 12);
    g_autoptr(Difference) difference = pictures_compare(old, new, &(Rules){0});
    g_assert_false(difference_is_tolerated(difference));
    g_assert_cmpint(difference_size(difference), ==, SIZE_LARGE);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/values/floats", test_floats);
    g_test_add_func("/values/the-limit-follows-the-type", test_the_limit_follows_the_type);
    g_test_add_func("/values/wide-integers", test_wide_integers_are_exact);
    g_test_add_func("/values/inferred-types", test_types_are_inferred_with_care);
    g_test_add_func("/values/tolerance", test_tolerance);
    g_test_add_func("/values/figures-are-exact", test_figures_are_exact);
    g_test_add_func("/values/summary", test_a_summary_never_says_rounding);
    g_test_add_func("/values/pictures", test_pictures_are_compared_by_pixel);
    g_test_add_func("/values/white", test_another_white_is_another_picture);
    g_test_add_func("/values/an-integer-among-floats", test_an_integer_among_floats);
    return g_test_run();
}
