#include "base/pattern.h"

#include "base/each.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MATCH_LIMIT = 100 * 1000 };

struct Pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

Pattern *pattern_new(const char *expression, GError **error) {
    int failure = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &failure, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(failure, reason, sizeof reason);
        fail_input(error, "\"%s\" is not a regular expression: %s at character %zu", expression,
                   (const char *)reason, offset);
        return NULL;
    }
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){code, pcre2_match_data_create_from_pattern(code, NULL),
                         pcre2_match_context_create(NULL)};
    pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
    return pattern;
}

void pattern_free(Pattern *pattern) {
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    g_free(pattern);
}

void pattern_optimize(Pattern *pattern) {
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
}

GPtrArray *patterns_new(char **expressions) {
    GPtrArray *patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    for (; expressions && *expressions; expressions++) {
        Pattern *pattern = pattern_new(*expressions, NULL);
        if (pattern)
            g_ptr_array_add(patterns, pattern);
    }
    return patterns;
}

bool pattern_find(Pattern *pattern, const char *text, size_t size, size_t *start, size_t *end) {
    if (pcre2_match(pattern->code, (PCRE2_SPTR)text, size, *start, PCRE2_NOTEMPTY, pattern->match,
                    pattern->limits) < 0)
        return false;
    const PCRE2_SIZE *found = pcre2_get_ovector_pointer(pattern->match);
    *start = found[0];
    *end = found[1];
    return true;
}

void patterns_overwrite(const GPtrArray *patterns, char *line, size_t length) {
    g_autofree char *original = patterns->len ? g_strndup(line, length) : NULL;
    EACH (Pattern, pattern, patterns)
        for (size_t start = 0, end = 0;
             pattern_find(pattern, original, length, &start, &end) && end > start; start = end)
            memset(line + start, PATTERN_OVERWRITTEN, end - start);
}
