#include "render/findings.h"

#include "base/each.h"

#include <math.h>

char *finding_text(const Finding *finding) {
    return finding->level == LEVEL_DRIFT
               ? g_strdup_printf("%s: %s", kind_names[finding->kind], finding->summary)
               : g_strdup_printf("%s (%s): %s", kind_names[finding->kind],
                                 level_names[finding->level], finding->summary);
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
    EACH (const Finding, finding, findings)
        if (finding->level == level)
            json_array_append_new(array, finding_json(finding));
    return array;
}
