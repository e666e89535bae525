#include "base/each.h"
#include "base/text.h"
#include "render/overview_text.h"
#include "render/report/parts.h"

#include <math.h>
#include <string.h>

enum { PLOTS_UNFOLDED = 6 };
enum { WIDTH = 360, HEIGHT = 140, RIGHT = 344, TOP = 20, BOTTOM = 116 };
enum { CHARACTER_WIDTH = 7, LABEL_GAP = 6 }; /* in the style's fixed-width font */

/* The axis spans at least this much of the value each way, so that noise looks like noise. */
static const double least_margin = 0.1;

typedef struct {
    const GPtrArray *entries;
    double *values; /* one for each entry; NAN where it has none */
    double low, high;
    int left; /* far enough in for the longer label */
} Plot;

static int x_of(const Plot *plot, guint at) {
    guint last = plot->entries->len - 1;
    return last ? plot->left + (int)((RIGHT - plot->left) * at / last) : (plot->left + RIGHT) / 2;
}

static int y_of(const Plot *plot, double value) {
    double share = (value - plot->low) / (plot->high - plot->low);
    return isfinite(share) ? BOTTOM - (int)lround((BOTTOM - TOP) * share) : BOTTOM;
}

static void measure(Plot *plot, const char *key, guint place) {
    double least = INFINITY, most = -INFINITY;
    for (guint at = 0; at < plot->entries->len; at++) {
        const HistoryEntry *entry = plot->entries->pdata[at];
        const Timing *timing = entry->retracted ? NULL : timings_find(entry->timings, key, &place);
        plot->values[at] = timing ? timing->value : NAN;
        least = fmin(least, plot->values[at]);
        most = fmax(most, plot->values[at]);
    }
    double middle = least / 2 + most / 2;
    double margin = fmax(0.6 * (most - least), least_margin * fabs(middle));
    plot->low = least >= 0 ? fmax(0, middle - margin) : middle - margin;
    plot->high = middle + margin;
}

/* A rate's unit is the user's text, of any length, so only the caption has it. */
static char *axis_label(const Timing *series, double value) {
    return g_strcmp0(series->unit, "ns") ? text_figure(value, 4) : text_duration(value);
}

static void write_axes(GString *out, Plot *plot, const Timing *series) {
    g_autofree char *low = axis_label(series, plot->low), *high = axis_label(series, plot->high);
    plot->left =
        MIN(CHARACTER_WIDTH * (int)MAX(strlen(low), strlen(high)) + LABEL_GAP + 2, WIDTH / 2);
    const HistoryEntry *first = plot->entries->pdata[0];
    const HistoryEntry *last = plot->entries->pdata[plot->entries->len - 1];
    markup(out, "<path class=\"axis\" d=\"M%d %dH%dM%d %dH%d\"/>", plot->left, TOP, RIGHT,
           plot->left, BOTTOM, RIGHT);
    markup(out, "<g text-anchor=\"end\"><text x=\"%d\" y=\"%d\">%s</text>", plot->left - LABEL_GAP,
           TOP + 4, high);
    markup(out, "<text x=\"%d\" y=\"%d\">%s</text>", plot->left - LABEL_GAP, BOTTOM + 4, low);
    markup(out, "<text x=\"%d\" y=\"%d\">%s</text></g>", RIGHT, HEIGHT - 6, last->run->night);
    markup(out, "<text x=\"%d\" y=\"%d\">%s</text>", plot->left, HEIGHT - 6, first->run->night);
}

static void write_marks(GString *out, const Plot *plot) {
    for (guint at = 0; at < plot->entries->len; at++) {
        const HistoryEntry *entry = plot->entries->pdata[at];
        int x = x_of(plot, at);
        if (entry->changes)
            markup(out,
                   "<g class=\"mark\"><title>%s: %s</title><path d=\"M%d %dV%d\"/>"
                   "<text x=\"%d\" y=\"%d\">%s</text></g>",
                   entry->run->night, entry->changes, x, TOP, BOTTOM, x, TOP - 6, entry->marks);
        if (entry->is_baseline && !isnan(plot->values[at]))
            markup(out, "<circle class=\"baseline\" cx=\"%d\" cy=\"%d\" r=\"5\"/>", x,
                   y_of(plot, plot->values[at]));
    }
}

/* The line breaks at a night with no value. Each value is also a dot, so that a lone one shows. */
static void write_line(GString *out, const Plot *plot) {
    g_autoptr(GString) line = g_string_new(NULL), dots = g_string_new(NULL);
    for (guint at = 0; at < plot->entries->len; at++) {
        if (isnan(plot->values[at]))
            continue;
        int x = x_of(plot, at), y = y_of(plot, plot->values[at]);
        markup(line, at && !isnan(plot->values[at - 1]) ? "L%d %d" : "M%d %d", x, y);
        markup(dots, "M%d %dh0", x, y);
    }
    g_string_append_printf(out, "<path class=\"line\" d=\"%s\"/><path class=\"dots\" d=\"%s\"/>",
                           line->str, dots->str);
}

static bool is_suspect(const Result *result, const Timing *series) {
    EACH (const Finding, finding, result->findings)
        if (finding->level > LEVEL_NOTE && !g_strcmp0(finding->subject, series->key))
            return true;
    return false;
}

/* `latest` is the series' value in this cell, which has it at `place`. */
static void write_plot(GString *out, const CellView *cell, const Timing *series,
                       const Timing *latest, guint place) {
    const GPtrArray *entries = cell->timeline->entries;
    g_autofree double *values = g_new(double, entries->len);
    Plot plot = {.entries = entries, .values = values};
    measure(&plot, series->key, place);
    g_autofree char *shown = timing_text(latest, latest->value);
    bool suspect = is_suspect(cell->standing->result, series);
    markup(out, "<figure%s><figcaption>", suspect ? " data-suspect" : "");
    markup(out, series->printed ? "%s: " : "Kernel <code>%s</code>: ", series->label);
    markup(out, "<strong>%s</strong>%s</figcaption>", shown, suspect ? ", slower" : "");
    markup(out, "<svg class=\"plot\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"By night\">",
           WIDTH, HEIGHT);
    write_axes(out, &plot, latest);
    write_marks(out, &plot);
    write_line(out, &plot);
    markup(out, "</svg></figure>\n");
}

void html_plots(GString *out, const LessonView *lesson, const CellView *cell) {
    const GPtrArray *timings = timeline_timings(cell->timeline);
    if (!timings)
        return;
    g_autoptr(GString) folded = g_string_new(NULL);
    guint count = 0, place = 0;
    bool opens = false;
    markup(
        out,
        "<section><h2>Timings</h2><p><small>Kernels in the order of their launches, and then printed values. A dashed line marks a change of "
        "source (S), toolkit (T) or driver (D), and a ring the baseline.</small></p>\n<div class=\"plots\">\n");
    EACH (const Timing, series, lesson->series) {
        const Timing *latest = timings_find(timings, series->key, &place);
        if (!latest)
            continue;
        bool folds = ++count > PLOTS_UNFOLDED;
        opens |= folds && is_suspect(cell->standing->result, series);
        write_plot(folds ? folded : out, cell, series, latest, place);
    }
    markup(out, "</div>\n");
    if (folded->len) {
        markup(out, "<details%s><summary>%u more series</summary><div class=\"plots\">\n",
               opens ? " open" : "", count - PLOTS_UNFOLDED);
        g_string_append_len(out, folded->str, (gssize)folded->len);
        markup(out, "</div></details>\n");
    }
    markup(out, "</section>\n");
}
