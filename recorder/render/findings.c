#include "render/findings.h"

#include "base/each.h"

#include <math.h>

const char *size_words(Size size) {
    return size == SIZE_UNKNOWN ? "size unknown" : size_names[size];
}

static bool only_build_drifts(const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->level == LEVEL_DRIFT && finding->kind != KIND_BUILD)
            return false;
    return true;
}

static const char *size_note(const Result *result, Size size) {
    static const char *const notes[] = {[SIZE_UNKNOWN] = " (size unknown)",
                                        [SIZE_ROUNDING] = " (rounding)",
                                        [SIZE_LARGE] = " (large)"};
    return size == SIZE_ROUNDING && only_build_drifts(result) ? " (build only)" : notes[size];
}

const char *result_size_note(const Result *result) {
    bool drifts = state_of(result->status, result->verdict, result->known) == STATE_DRIFT;
    return drifts ? size_note(result, result_size(result)) : "";
}

const char *standing_size_note(const Standing *standing) {
    return standing->state == STATE_DRIFT ? size_note(standing->result, standing_size(standing))
                                          : "";
}

json_t *standing_size_json(const Standing *standing) {
    return standing->state == STATE_DRIFT ? json_string(size_names[standing_size(standing)])
                                          : json_null();
}

/* Most notes tell of no change, so their size is not "unknown". */
static bool shows_size(const Finding *finding) {
    return kind_has_size(finding->kind) &&
           (finding->level == LEVEL_DRIFT || finding->size != SIZE_UNKNOWN);
}

char *finding_text(const Finding *finding) {
    const char *kind = kind_names[finding->kind];
    const char *level = finding->level == LEVEL_DRIFT ? NULL : level_names[finding->level];
    const char *size = shows_size(finding) ? size_words(finding->size) : NULL;
    if (level && size)
        return g_strdup_printf("%s (%s, %s): %s", kind, level, size, finding->summary);
    if (level || size)
        return g_strdup_printf("%s (%s): %s", kind, level ? level : size, finding->summary);
    return g_strdup_printf("%s: %s", kind, finding->summary);
}

static json_t *count_json(gint64 count) {
    return count < 0 ? json_null() : json_integer(count);
}

/* The gap between two doubles can overflow, and JSON has no infinity. */
static json_t *magnitude_json(double magnitude) {
    return magnitude >= 0 && isfinite(magnitude) ? json_real(magnitude) : json_null();
}

static json_t *figures_json(const Figures *figures) {
    if (!figures)
        return json_null();
    return json_pack(
        "{ss so so so so so so so ss? ss? ss? ss?}", "type", value_type_names[figures->type],
        "count", count_json(figures->count), "changed", count_json(figures->changed), "first",
        count_json(figures->first), "max_abs", magnitude_json(figures->max_abs), "scaled",
        magnitude_json(figures->scaled), "nonfinite", count_json(figures->nonfinite), "worst",
        count_json(figures->worst), "first_old", figures->first_old, "first_new",
        figures->first_new, "worst_old", figures->worst_old, "worst_new", figures->worst_new);
}

static json_t *finding_json(const Finding *finding) {
    json_t *object =
        json_pack("{ss ss}", "kind", kind_names[finding->kind], "summary", finding->summary);
    if (kind_has_size(finding->kind))
        json_object_update_new(object,
                               json_pack("{ss ss? so}", "size", size_names[finding->size], "kernel",
                                         finding->kernel, "values", figures_json(finding->values)));
    return object;
}

json_t *findings_json(const GPtrArray *findings, Level level) {
    json_t *array = json_array();
    g_autoptr(GPtrArray) sorted = findings_by_size(findings);
    EACH (const Finding, finding, sorted)
        if (finding->level == level)
            json_array_append_new(array, finding_json(finding));
    return array;
}

char *doubt_text(const Doubt *doubt) {
    return g_strconcat("doubt: ", doubt->summary, NULL);
}

json_t *doubts_json(const GPtrArray *doubts) {
    json_t *array = json_array();
    EACH (const Doubt, doubt, doubts)
        json_array_append_new(array, json_pack("{ss ss}", "kind", doubt_kind_names[doubt->kind],
                                               "summary", doubt->summary));
    return array;
}
