/* What a kernel's mangled name says about its parameters.
 *
 * Like all of this folder, it is shared with the host back end, and so is both C and C++. */
#ifndef GPUREC_TRACER_CAPTURE_SIGNATURE_H
#define GPUREC_TRACER_CAPTURE_SIGNATURE_H

#include <stdbool.h>

enum { MOST_PARAMETERS = 64 };

typedef struct {
    const char *type; /* of the values that it points to: "f32", "u8"; NULL for anything else */
    bool read_only;   /* a pointer to const */
} Parameter;

typedef struct Signature {
    const char *name;
    bool of_library; /* a kernel of CUB or Thrust */
    Parameter parameters[MOST_PARAMETERS];
    struct Signature *next;
} Signature;

/* The one Signature of this name, which lasts until exit; NULL without memory. Thread-safe. */
const Signature *signature_of(const char *mangled);

#endif
