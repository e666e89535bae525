/* Loops over GLib's arrays. */
#ifndef GPUREC_BASE_EACH_H
#define GPUREC_BASE_EACH_H

#include <glib.h>

/* EACH (Sample, sample, samples) {...} visits a GPtrArray that holds no NULL. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define EACH(Type, item, array)                                                                    \
    for (__typeof__(Type) *item, **item##_at = (void *)(array)->pdata;                             \
         item##_at && (void **)item##_at < (array)->pdata + (array)->len && (item = *item##_at);   \
         item##_at++)

/* The same for a GArray, by pointer to each element. */
#define EACH_VALUE(Type, item, array)                                                              \
    for (Type *item = (Type *)(void *)(array)->data;                                               \
         item && item < (Type *)(void *)(array)->data + (array)->len; item++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
