#include "drift/values/elements.h"

#include <math.h>
#include <string.h>

/* Small integers read as floats of 1e-40 or so, and hashes as floats of every magnitude. */
static const double least_plausible = 1e-20, most_plausible = 1e20, plausible_share = 0.99;

static bool read_bytes(void *bytes, gint64 offset, size_t size, void *to) {
    if (size)
        memcpy(to, (const char *)g_bytes_get_data(bytes, NULL) + offset, size);
    return true;
}

ValueSource value_source_of(GBytes *bytes) {
    return (ValueSource){(gint64)g_bytes_get_size(bytes), read_bytes, bytes};
}

static double from_half(guint16 bits) {
    int exponent = bits >> 10 & 31, mantissa = bits & 1023;
    double magnitude = exponent == 31 ? (mantissa ? NAN : INFINITY)
                       : exponent     ? ldexp(1024 + mantissa, exponent - 25)
                                      : ldexp(mantissa, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

static double from_bfloat(guint16 bits) {
    guint32 wide = (guint32)bits << 16;
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a function
#define DECODE(Type, convert)                                                                      \
    for (size_t i = 0; i < count; i++) {                                                           \
        Type value;                                                                                \
        memcpy(&value, (const char *)data + i * sizeof value, sizeof value);                       \
        to[i] = convert(value);                                                                    \
    }                                                                                              \
    break
// NOLINTEND(bugprone-macro-parentheses)

void elements_decode(ValueType type, const void *data, size_t count, double *to) {
    // clang-format off
    switch (type) {
    case TYPE_F16: DECODE(guint16, from_half);
    case TYPE_BF16: DECODE(guint16, from_bfloat);
    case TYPE_F32: DECODE(float, (double));
    case TYPE_F64: DECODE(double, (double));
    case TYPE_I8: DECODE(gint8, (double));
    case TYPE_I16: DECODE(gint16, (double));
    case TYPE_I32: DECODE(gint32, (double));
    case TYPE_I64: DECODE(gint64, (double));
    case TYPE_BYTES: case TYPE_U8: DECODE(guint8, (double));
    case TYPE_U16: DECODE(guint16, (double));
    case TYPE_U32: DECODE(guint32, (double));
    case TYPE_U64: DECODE(guint64, (double));
    }
    // clang-format on
}

char *element_text(ValueType type, const void *element) {
    if (type == TYPE_I64 || type == TYPE_U64) {
        guint64 bits;
        memcpy(&bits, element, sizeof bits);
        return g_strdup_printf(type == TYPE_I64 ? "%" G_GINT64_FORMAT : "%" G_GUINT64_FORMAT, bits);
    }
    double value;
    elements_decode(type, element, 1, &value);
    if (!value_type_epsilon(type))
        return g_strdup_printf("%.0f", value);
    if (isnan(value))
        return g_strdup("nan");
    for (int digits = 6;; digits++) {
        g_autofree char *text = g_strdup_printf("%.*g", digits, value);
        double read = g_ascii_strtod(text, NULL);
        if (type == TYPE_F64 ? read == value : type != TYPE_F32 || (float)read == (float)value)
            return g_steal_pointer(&text);
    }
}

static bool makes_sense_as(ValueType type, const char *data, size_t size) {
    size_t width = value_type_bytes(type), nonzero = 0, plausible = 0;
    for (size_t at = 0; at < size; at += width) {
        double value;
        elements_decode(type, data + at, 1, &value);
        nonzero += value != 0;
        plausible += fabs(value) > least_plausible && fabs(value) < most_plausible;
    }
    return nonzero && (double)plausible >= plausible_share * (double)nonzero;
}

/* Pairs of floats make sense as doubles too, but the low halves of doubles are noise or zero. */
ValueType elements_infer_type(const ValueSource *source) {
    size_t size = (size_t)MIN(source->bytes, VALUES_PIECE_BYTES);
    g_autofree char *data = g_malloc(size + 1);
    if (source->bytes % 4 || !source->read(source->context, 0, size, data))
        return TYPE_BYTES;
    bool low_halves_zero = source->bytes % 8 == 0;
    for (size_t at = 0; low_halves_zero && at < size; at += 8)
        low_halves_zero = !memcmp(data + at, "\0\0\0", 4);
    if (!low_halves_zero && makes_sense_as(TYPE_F32, data, size))
        return TYPE_F32;
    return source->bytes % 8 == 0 && makes_sense_as(TYPE_F64, data, size) ? TYPE_F64 : TYPE_BYTES;
}
