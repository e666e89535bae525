/* Reading typed values out of bytes, which may be too many to hold in memory. */
#ifndef GPUREC_DRIFT_VALUES_ELEMENTS_H
#define GPUREC_DRIFT_VALUES_ELEMENTS_H

#include "model/values.h"

/* Bytes that are read in pieces, by any number of threads. All borrowed. */
typedef struct {
    gint64 bytes;
    bool (*read)(void *context, gint64 offset, size_t size, void *to);
    void *context;
} ValueSource;

/* A multiple of every type's size. */
enum { VALUES_PIECE_BYTES = 1 << 20 };

ValueSource value_source_of(GBytes *bytes);

/* `count` values as doubles, which are exact but for integers beyond 2^53. */
void elements_decode(ValueType type, const void *data, size_t count, double *to);
/* The shortest text that tells the value from every other of its type. The caller frees it. */
char *element_text(ValueType type, const void *element);

/* f32 or f64 where nearly all of the first values make sense as such, else bytes. */
ValueType elements_infer_type(const ValueSource *source);

#endif
