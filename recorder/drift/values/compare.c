#include "drift/values/compare.h"

#include "drift/values/profiler.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { BLOCK_VALUES = 256 }; /* a value's neighbours */
enum { FIELD_BYTES = 4, FIELD_PERIOD = 60 };
/* In epsilons of the type. Reordered sums and fast math stay under the first, against the largest
 * value. The second holds each value against its own surroundings, so that one huge value can't
 * hide the rest. 16-bit results are rounded once, from wider sums, and need little room. */
enum { ROUNDING = 256, LOCAL_ROUNDING = 4096, SHORT_ROUNDING = 4, SHORT_LOCAL_ROUNDING = 16 };

typedef struct {
    Difference *difference;
    const Rules *rules;
    ValueType type;
    size_t width;
    double largest;  /* finite magnitude of the old values */
    double typical;  /* median magnitude in the latest block that had any */
    guint64 balance; /* of hashes: zero where the old values and the new are one set */
    Profiler profiler;
} Comparison;

double rounding_limit(ValueType type) {
    return value_type_epsilon(type) * (value_type_bytes(type) == 2 ? SHORT_ROUNDING : ROUNDING);
}

static double local_limit(ValueType type) {
    return value_type_epsilon(type) *
           (value_type_bytes(type) == 2 ? SHORT_LOCAL_ROUNDING : LOCAL_ROUNDING);
}

/* Fast math flushes the tiniest values to zero, so errors are held against at least this. */
static double least_magnitude(ValueType type) {
    return type == TYPE_F16 ? 0x1p-14 : type == TYPE_F64 ? DBL_MIN : 1e-30;
}

/* To within a factor of two, which is enough and needs no sorting. */
static double median_magnitude(const double *values, size_t count) {
    guint16 by_exponent[2048] = {0};
    size_t nonzero = 0, least = G_N_ELEMENTS(by_exponent) - 1;
    for (size_t i = 0; i < count; i++) {
        guint64 bits;
        memcpy(&bits, &values[i], sizeof bits);
        size_t exponent = bits >> 52 & 2047;
        if (!exponent || exponent == 2047)
            continue;
        by_exponent[exponent]++;
        nonzero++;
        least = MIN(least, exponent);
    }
    for (size_t exponent = least, seen = 0; nonzero; exponent++)
        if ((seen += by_exponent[exponent]) * 2 >= nonzero)
            return ldexp(1.5, (int)exponent - 1023);
    return 0;
}

static double error_of(const Comparison *comparison, const char *old, const char *new, double a,
                       double b) {
    if (comparison->type != TYPE_I64 && comparison->type != TYPE_U64)
        return MIN(fabs(b - a), DBL_MAX);
    guint64 x, y;
    memcpy(&x, old, sizeof x);
    memcpy(&y, new, sizeof y);
    return (double)((comparison->type == TYPE_I64 ? (gint64)x > (gint64)y : x > y) ? x - y : y - x);
}

/* Where the type is a guess, what looks like a tiny float is more likely an integer in a struct. */
static bool is_integer_field(const Comparison *comparison, double a, double b) {
    return comparison->difference->inferred && a != b && fabs(a) < least_magnitude(TYPE_F32) &&
           fabs(b) < least_magnitude(TYPE_F32);
}

/* An integer is exact whatever its magnitude, so only the absolute part applies to it. */
static bool is_within_tolerance(const Comparison *comparison, double error, double a, double b) {
    const Rules *rules = comparison->rules;
    double relative = value_type_epsilon(comparison->type) ? rules->tolerance : 0;
    return comparison->type != TYPE_BYTES && !is_integer_field(comparison, a, b) &&
           (relative > 0 || rules->absolute_tolerance > 0) &&
           error <= rules->absolute_tolerance + relative * MAX(fabs(a), fabs(b));
}

static double local_error(const Comparison *comparison, double error, double a, double b) {
    if (is_integer_field(comparison, a, b))
        return 1;
    double least = least_magnitude(comparison->type);
    return MIN(error / MAX(MAX(fabs(a), comparison->typical), least), DBL_MAX);
}

/* The caller frees the texts. */
static void quote_pair(const void *context, const char *old, const char *new, char **old_text,
                       char **new_text) {
    const Comparison *comparison = context;
    ValueType type = comparison->type;
    double a, b;
    elements_decode(type, old, 1, &a);
    elements_decode(type, new, 1, &b);
    if (type == TYPE_F32 && is_integer_field(comparison, a, b))
        type = TYPE_I32;
    *old_text = element_text(type, old);
    *new_text = element_text(type, new);
}

static void note_change(Comparison *comparison, gint64 index, const char *old, const char *new,
                        double a, double b) {
    Difference *difference = comparison->difference;
    Figures *figures = difference->figures;
    if (!figures->changed++) {
        figures->first = index;
        quote_pair(comparison, old, new, &figures->first_old, &figures->first_new);
    }
    bool finite = isfinite(a) && isfinite(b);
    double error = finite ? error_of(comparison, old, new, a, b) : 0;
    double local = finite ? local_error(comparison, error, a, b) : 0;
    bool beyond_rounding = !finite || local > local_limit(comparison->type);
    profiler_add(&comparison->profiler, index, old, new, finite ? error : INFINITY,
                 beyond_rounding);
    figures->nonfinite += !finite;
    figures->max_abs = MAX(figures->max_abs, error);
    difference->local = MAX(difference->local, local);
    difference->beyond_rounding += beyond_rounding;
    difference->beyond_tolerance += !finite || !is_within_tolerance(comparison, error, a, b);
    if (comparison->type == TYPE_BYTES)
        difference->fields |= G_GINT64_CONSTANT(1) << index / FIELD_BYTES % FIELD_PERIOD;
}

static void weigh_order(Comparison *comparison, const char *old, const char *new, size_t size) {
    size_t step = comparison->type == TYPE_BYTES ? FIELD_BYTES : comparison->width;
    for (size_t at = 0; at < size; at += step) {
        size_t length = MIN(step, size - at);
        if (memcmp(old + at, new + at, length) != 0)
            comparison->balance += XXH3_64bits(old + at, length) - XXH3_64bits(new + at, length);
    }
}

static void compare_block(Comparison *comparison, gint64 start, const char *old, const char *new,
                          size_t count) {
    double a[BLOCK_VALUES], b[BLOCK_VALUES];
    size_t width = comparison->width;
    elements_decode(comparison->type, old, count, a);
    for (size_t i = 0; i < count; i++)
        if (fabs(a[i]) > comparison->largest && isfinite(a[i]))
            comparison->largest = fabs(a[i]);
    if (!memcmp(old, new, count * width))
        return;
    elements_decode(comparison->type, new, count, b);
    double typical = median_magnitude(a, count);
    comparison->typical = typical > 0 ? typical : comparison->typical;
    weigh_order(comparison, old, new, count * width);
    for (size_t i = 0; i < count; i++) {
        const char *x = old + i * width, *y = new + i *width;
        if ((a[i] != b[i] || memcmp(x, y, width) != 0) && !(isnan(a[i]) && isnan(b[i])))
            note_change(comparison, start + (gint64)i, x, y, a[i], b[i]);
    }
}

static bool compare_pieces(Comparison *comparison, const ValueSource *before,
                           const ValueSource *after) {
    gint64 common = MIN(before->bytes, after->bytes), width = (gint64)comparison->width;
    size_t room = (size_t)MIN(common, VALUES_PIECE_BYTES);
    g_autofree char *old = g_malloc(room + 1), *new = g_malloc(room + 1);
    for (gint64 offset = 0; offset < common; offset += VALUES_PIECE_BYTES) {
        gint64 size = MIN(common - offset, VALUES_PIECE_BYTES);
        if (!before->read(before->context, offset, (size_t)size, old) ||
            !after->read(after->context, offset, (size_t)size, new))
            return false;
        for (gint64 at = 0; at < size; at += BLOCK_VALUES * width)
            compare_block(comparison, (offset + at) / width, old + at, new + at,
                          (size_t)MIN(BLOCK_VALUES, (size - at) / width));
    }
    return true;
}

static void finish(Comparison *comparison, gint64 old_count, gint64 new_count) {
    Difference *difference = comparison->difference;
    Figures *figures = difference->figures;
    if (figures->changed) {
        difference->profile = profiler_finish(&comparison->profiler, quote_pair, comparison);
        const ChangedValue *worst = difference->profile->worst->pdata[0];
        figures->worst = worst->index;
        figures->worst_old = g_strdup(worst->old);
        figures->worst_new = g_strdup(worst->new);
    }
    difference->reshaped = old_count != new_count;
    difference->permuted = figures->changed && !comparison->balance && !difference->reshaped;
    if (difference->reshaped && !figures->changed)
        figures->first = MIN(old_count, new_count);
    figures->count = new_count;
    figures->changed += ABS(old_count - new_count);
    if (comparison->type == TYPE_BYTES)
        figures->max_abs = figures->nonfinite = UNKNOWN;
    else if (comparison->largest > 0 || figures->max_abs == 0)
        figures->scaled =
            figures->max_abs > 0 ? MIN(figures->max_abs / comparison->largest, DBL_MAX) : 0;
}

Difference *values_compare(const ValueSource *before, const ValueSource *after, ValueType type,
                           const Rules *rules) {
    g_autoptr(Difference) difference = difference_new();
    if (type == TYPE_BYTES)
        difference->inferred = (type = elements_infer_type(before)) != TYPE_BYTES;
    gint64 width = (gint64)value_type_bytes(type);
    if (before->bytes % width || after->bytes % width) {
        type = TYPE_BYTES;
        width = 1;
        difference->inferred = false;
    }
    Figures *figures = difference->figures;
    figures->type = type;
    figures->changed = figures->nonfinite = difference->beyond_tolerance =
        difference->beyond_rounding = 0;
    figures->max_abs = 0;
    Comparison comparison = {
        .difference = difference,
        .rules = rules,
        .type = type,
        .width = (size_t)width,
        .profiler = profiler_start(MIN(before->bytes, after->bytes) / width, (size_t)width)};
    if (!compare_pieces(&comparison, before, after))
        return NULL;
    finish(&comparison, before->bytes / width, after->bytes / width);
    return g_steal_pointer(&difference);
}

Size difference_size(const Difference *difference) {
    const Figures *figures = difference->figures;
    if (difference->basis == BASIS_TEXT)
        return difference->text_size;
    if (difference->reshaped || figures->nonfinite > 0)
        return SIZE_LARGE;
    if (figures->type == TYPE_BYTES)
        return SIZE_UNKNOWN;
    double limit = rounding_limit(figures->type);
    if (!value_type_epsilon(figures->type) ||
        (figures->scaled > limit && figures->max_abs > limit * least_magnitude(figures->type)) ||
        difference->local > local_limit(figures->type))
        return SIZE_LARGE;
    return difference->basis == BASIS_SUMMARY || figures->scaled < 0 ? SIZE_UNKNOWN : SIZE_ROUNDING;
}

bool difference_is_tolerated(const Difference *difference) {
    return !difference->reshaped && difference->beyond_tolerance == 0;
}
