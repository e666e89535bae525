#include "model/values.h"

#include "base/each.h"

#include <float.h>

const char *const value_type_names[] = {"bytes", "f16", "bf16", "f32", "f64", "i8",  "i16",
                                        "i32",   "i64", "u8",   "u16", "u32", "u64", NULL};
const char *const size_names[] = {"unknown", "rounding", "large", NULL};
const char *const basis_names[] = {"values", "summary", "pixels", "text", NULL};

size_t value_type_bytes(ValueType type) {
    static const guint8 bytes[] = {1, 2, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8};
    return bytes[type];
}

double value_type_epsilon(ValueType type) {
    static const double epsilons[TYPE_U64 + 1] = {[TYPE_F16] = 0x1p-10,
                                                  [TYPE_BF16] = 0x1p-7,
                                                  [TYPE_F32] = FLT_EPSILON,
                                                  [TYPE_F64] = DBL_EPSILON};
    return epsilons[type];
}

int size_weight(Size size) {
    return size == SIZE_LARGE ? 2 : size == SIZE_UNKNOWN;
}

Size size_worse(Size a, Size b) {
    return size_weight(a) > size_weight(b) ? a : b;
}

Figures *figures_new(void) {
    Figures figures = {.count = UNKNOWN,
                       .changed = UNKNOWN,
                       .nonfinite = UNKNOWN,
                       .first = UNKNOWN,
                       .worst = UNKNOWN,
                       .max_abs = UNKNOWN,
                       .scaled = UNKNOWN};
    return g_memdup2(&figures, sizeof figures);
}

Figures *figures_copy(const Figures *figures) {
    Figures *copy = g_memdup2(figures, sizeof *figures);
    copy->first_old = g_strdup(figures->first_old);
    copy->first_new = g_strdup(figures->first_new);
    copy->worst_old = g_strdup(figures->worst_old);
    copy->worst_new = g_strdup(figures->worst_new);
    return copy;
}

void figures_free(Figures *figures) {
    g_free(figures->first_old);
    g_free(figures->first_new);
    g_free(figures->worst_old);
    g_free(figures->worst_new);
    g_free(figures);
}

static void changed_value_free(void *data) {
    ChangedValue *value = data;
    g_free(value->old);
    g_free(value->new);
    g_free(value);
}

Profile *profile_new(void) {
    Profile profile = {g_array_new(FALSE, TRUE, sizeof(int)), g_array_new(FALSE, TRUE, sizeof(int)),
                       g_array_new(FALSE, TRUE, sizeof(int)), 0,
                       g_ptr_array_new_with_free_func(changed_value_free)};
    return g_memdup2(&profile, sizeof profile);
}

void profile_free(Profile *profile) {
    g_array_unref(profile->changed);
    g_array_unref(profile->large);
    g_array_unref(profile->decades);
    g_ptr_array_unref(profile->worst);
    g_free(profile);
}

Difference *difference_new(void) {
    Difference difference = {
        .figures = figures_new(), .beyond_tolerance = UNKNOWN, .beyond_rounding = UNKNOWN};
    return g_memdup2(&difference, sizeof difference);
}

void difference_free(Difference *difference) {
    g_free(difference->before);
    g_free(difference->after);
    figures_free(difference->figures);
    g_free(difference->detail);
    g_free(difference->began_in);
    g_free(difference->grew_in);
    g_clear_pointer(&difference->profile, profile_free);
    g_free(difference);
}

static guint hash_digests(const void *data) {
    const Difference *difference = data;
    return g_str_hash(difference->before) * 31 + g_str_hash(difference->after);
}

static gboolean equal_digests(const void *left, const void *right) {
    const Difference *a = left, *b = right;
    return g_str_equal(a->before, b->before) && g_str_equal(a->after, b->after);
}

GHashTable *differences_index(const GPtrArray *differences) {
    GHashTable *index = g_hash_table_new(hash_digests, equal_digests);
    EACH (Difference, difference, differences)
        g_hash_table_add(index, difference);
    return index;
}

Difference *differences_look_up(GHashTable *index, const char *before, const char *after) {
    return g_hash_table_lookup(index,
                               &(Difference){.before = (char *)before, .after = (char *)after});
}

void difference_forget_examples(Difference *difference) {
    Figures *figures = difference->figures;
    g_clear_pointer(&figures->first_old, g_free);
    g_clear_pointer(&figures->first_new, g_free);
    g_clear_pointer(&figures->worst_old, g_free);
    g_clear_pointer(&figures->worst_new, g_free);
}

KeptValues *kept_values_new(void) {
    KeptValues *kept = g_new0(KeptValues, 1);
    kept->nonfinite = UNKNOWN;
    return kept;
}

void kept_values_free(KeptValues *kept) {
    g_free(kept->digest);
    g_free(kept->sha256);
    g_clear_pointer(&kept->content, g_bytes_unref);
    g_free(kept);
}
