/* Holds the sources to the oldest GLib and GCC that they support. The Makefile includes it ahead of
 * every file, so that a call that came with a later GLib fails to compile on any machine. */
#ifndef GPUREC_BASE_OLDEST_H
#define GPUREC_BASE_OLDEST_H

#define GLIB_VERSION_MIN_REQUIRED GLIB_VERSION_2_68
#define GLIB_VERSION_MAX_ALLOWED GLIB_VERSION_2_68
#include <glib.h>

/* Two calls of GLib 2.70. */
static inline void strv_builder_addv(GStrvBuilder *builder, const char *const *words) {
    for (; words && *words; words++)
        g_strv_builder_add(builder, *words);
}
#define g_strv_builder_addv strv_builder_addv
#define g_strv_builder_add_many(builder, ...)                                                      \
    strv_builder_addv(builder, (const char *const[]){__VA_ARGS__})

#ifndef __clang__
#if __GNUC__ < 8
#error "gpurec needs GCC 8 or later"
#elif __GNUC__ < 11
/* These take a local variable for main(), and a designated initializer for an incomplete one. */
#pragma GCC diagnostic ignored "-Wmain"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
#endif

#endif
