#include "assess/inspections.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>

static bool is_unexpected(const Inspection *inspection, const Rules *rules) {
    const char *const *expected = (const char *const *)rules->expect_findings;
    return inspection->findings > 0 && !(expected && g_strv_contains(expected, inspection->tool));
}

/* A lesson that is meant to go wrong may well do so by a bad access. */
static bool is_fatal(const Inspection *inspection, const Rules *rules) {
    return !inspection->routine || (g_str_equal(inspection->tool, "memcheck") &&
                                    !rules->expect_failure && !rules->expect_errors->len);
}

static char *describe(const Inspection *inspection) {
    g_autofree char *first = inspection_headline(inspection);
    return g_strdup_printf("%s found %d error%s: %s", inspection->tool, inspection->findings,
                           text_plural(inspection->findings), first);
}

void assess_inspections(Result *result) {
    EACH (const Inspection, inspection, result->inspections) {
        if (is_unexpected(inspection, result->rules) && is_fatal(inspection, result->rules)) {
            result->status = STATUS_FAILED;
            result->reason = describe(inspection);
            return;
        }
    }
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* The tool and the functions that it names. Lines, threads and counts move with any edit. */
static char *evidence_of(const Inspection *inspection) {
    static GRegex *place;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&place, "\\bat (?:0x\\w+ in (?:\\S+:\\d+:)?)?([A-Za-z_][^(\\n]*)\\("),
                  inspection->report ? inspection->report : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_sort(names, by_text);
    g_ptr_array_add(names, g_strdup(inspection->tool));
    g_ptr_array_add(names, NULL);
    return g_strjoinv("\n", (char **)names->pdata);
}

void doubt_inspections(Result *result) {
    EACH (const Inspection, inspection, result->inspections) {
        if (!is_unexpected(inspection, result->rules))
            continue;
        g_autofree char *evidence = evidence_of(inspection), *summary = describe(inspection);
        doubts_add(result->doubts, DOUBT_SANITIZER, evidence, "%s", summary);
    }
}

/* A doubt keeps only a hash of its evidence, so its tool is read from what `describe` wrote. */
bool inspections_revisit(const Result *result, const Doubt *doubt) {
    EACH (const Inspection, inspection, result->inspections)
        if (g_str_has_prefix(doubt->summary, inspection->tool))
            return inspection->findings != UNKNOWN;
    return false;
}
