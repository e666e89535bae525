/* The map, the histogram and the worst values of a change, against plain counting. */
#include "drift/values/profiler.h"

#include <math.h>

enum { SEED = 15, ROUNDS = 200, MOST_VALUES = 500 };

static void quote_nothing(const void *context G_GNUC_UNUSED, const char *old G_GNUC_UNUSED,
                          const char *new G_GNUC_UNUSED, char **old_text, char **new_text) {
    *old_text = *new_text = NULL;
}

static void check_map(const Profile *profile, const double *errors, int count) {
    int parts = MIN(count, PROFILE_PARTS);
    g_assert_cmpint(profile->changed->len, ==, parts);
    for (int part = 0; part < parts; part++) {
        int changed = 0, large = 0;
        for (int i = count * part / parts; i < count * (part + 1) / parts; i++) {
            changed += errors[i] > 0;
            large += errors[i] > 1;
        }
        g_assert_cmpint(g_array_index(profile->changed, int, part), ==, changed);
        g_assert_cmpint(g_array_index(profile->large, int, part), ==, large);
    }
}

static void check_histogram(const Profile *profile, const double *errors, int count) {
    int counted = 0, finite = 0;
    for (guint bin = 0; bin < profile->decades->len; bin++) {
        double low = pow(10, profile->first_decade + (int)bin);
        int within = 0;
        for (int i = 0; i < count; i++)
            within += errors[i] >= low && errors[i] < 10 * low;
        g_assert_cmpint(g_array_index(profile->decades, int, bin), ==, within);
        counted += within;
    }
    for (int i = 0; i < count; i++)
        finite += errors[i] > 0 && isfinite(errors[i]);
    g_assert_cmpint(counted, ==, finite);
}

/* Here `large` goes with the error, so each is the first of the largest errors that are left. */
static void check_worst(const Profile *profile, double *errors, int count) {
    for (guint place = 0; place < PROFILE_WORST; place++) {
        int worst = 0;
        for (int i = 0; i < count; i++)
            worst = errors[i] > errors[worst] ? i : worst;
        if (errors[worst] <= 0) {
            g_assert_cmpuint(profile->worst->len, ==, place);
            return;
        }
        g_assert_cmpuint(profile->worst->len, >, place);
        g_assert_cmpint(((ChangedValue *)profile->worst->pdata[place])->index, ==, worst);
        errors[worst] = 0;
    }
}

static void test_random_changes(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        int count = g_rand_int_range(random, 1, MOST_VALUES);
        double errors[MOST_VALUES] = {0}, share = pow(g_rand_double(random), 3);
        Profiler profiler = profiler_start(count, 1);
        for (int i = 0; i < count; i++) {
            if (g_rand_double(random) > share)
                continue;
            errors[i] = g_rand_int_range(random, 0, 50)
                            ? pow(10, g_rand_double_range(random, -9, 3))
                            : INFINITY;
            profiler_add(&profiler, i, "a", "b", errors[i], errors[i] > 1);
        }
        Profile *profile = profiler_finish(&profiler, quote_nothing, NULL);
        check_map(profile, errors, count);
        check_histogram(profile, errors, count);
        check_worst(profile, errors, count);
        profile_free(profile);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/profile/random-changes", test_random_changes);
    return g_test_run();
}
