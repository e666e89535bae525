/* What planning needs to know of a C, C++ or CUDA source, read without a preprocessor. Comments,
 * `#if 0` and branches for Windows are left out; every other branch counts. */
#ifndef GPUREC_SOURCE_SCAN_H
#define GPUREC_SOURCE_SCAN_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name;
    bool quoted;
    bool conditional; /* under an #if or #ifdef */
} Include;

/* Stand in `code` for #if, #else and #endif, so that braces can be counted per branch. */
enum { MARK_IF = '\1', MARK_ELSE = '\2', MARK_ENDIF = '\3' };

/* Owns its fields. */
typedef struct {
    char *code;          /* without directives, and with every literal emptied */
    GPtrArray *includes; /* Include */
    GPtrArray *strings;  /* char *: the string literals, escapes as typed */
    GHashTable *words;   /* the identifiers, those of directives too */
    bool has_main;
    bool has_test_cases; /* as GoogleTest or Catch2 writes them */
    bool uses_openmp;
} Scan;

/* The caller frees the Scan, which keeps no pointer into `text`. */
Scan *scan_source(const char *text);
void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

/* Words are cut as \w cuts them in the expressions that search `code`: at any byte but these. */
static inline bool is_word_byte(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

#endif
