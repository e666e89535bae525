/* What a source declares and defines outside its functions and classes. Planning matches the two
 * across sources, as a linker would, to find the sources of a program. */
#ifndef GPUREC_SOURCE_SYMBOLS_H
#define GPUREC_SOURCE_SYMBOLS_H

#include "source/scan.h"

typedef struct {
    char *name;  /* a method goes by the name of its class */
    char *key;   /* "Class::name/2": tells most overloads apart */
    bool method; /* defined as Class::name */
    bool local;  /* no other unit can link to it */
    bool device; /* a device function or variable; not a kernel */
} Definition;

/* Owns its fields. */
typedef struct {
    GPtrArray *definitions; /* Definition */
    GHashTable *declared;   /* the names of prototypes and extern variables */
    bool launches_from_device;
    bool std_in_device_code;
} Symbols;

/* The caller frees the Symbols, which keep no pointer into `scan`. */
Symbols *symbols_read(const Scan *scan);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

#endif
