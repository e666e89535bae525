/* Users' regular expressions (PCRE2), with a limit on the work that a match may take.
 * The caller frees each Pattern, and each array of them. */
#ifndef GPUREC_BASE_PATTERN_H
#define GPUREC_BASE_PATTERN_H

#include "base/error.h"

typedef struct Pattern Pattern;

/* A bad expression is an input error that quotes it. */
Pattern *pattern_new(const char *expression, GError **error);
void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)

/* Compiles it to machine code, where PCRE2 can. That pays for one that reads much text. */
void pattern_optimize(Pattern *pattern);

/* The Pattern of each valid expression; `expressions` may be NULL. */
GPtrArray *patterns_new(char **expressions);

/* Finds the first non-empty match at or after byte `*start`. Too costly a match is no match. */
bool pattern_find(Pattern *pattern, const char *text, size_t size, size_t *start, size_t *end);

enum { PATTERN_OVERWRITTEN = '\x02' };
/* Overwrites with that byte whatever any of the Patterns matches in one line. */
void patterns_overwrite(const GPtrArray *patterns, char *line, size_t length);

#endif
