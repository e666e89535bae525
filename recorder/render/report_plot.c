#include "base/each.h"
#include "render/overview_text.h"
#include "render/report_parts.h"

#include <math.h>

enum { PLOTS = 6 };
enum { WIDTH = 360, HEIGHT = 140, LEFT = 76, RIGHT = 348, TOP = 20, BOTTOM = 116 };

/* The axis spans at least this much of the value each way, so that noise looks like noise. */
static const double least_margin = 0.1;

typedef struct {
    const GPtrArray *entries;
    double *values; /* one for each entry; NAN where it has none */
    double low, high;
} Plot;

static int x_of(const Plot *plot, guint at) {
    guint last = plot->entries->len - 1;
    return last ? LEFT + (int)((RIGHT - LEFT) * at / last) : (LEFT + RIGHT) / 2;
}

static int y_of(const Plot *plot, double value) {
    double share = (value - plot->low) / (plot->high - plot->low);
    return isfinite(share) ? BOTTOM - (int)lround((BOTTOM - TOP) * share) : BOTTOM;
}

static void measure(Plot *plot, const char *key) {
    double least = INFINITY, most = -INFINITY;
    for (guint at = 0; at < plot->entries->len; at++) {
        const Timing *timing = entry_timing(plot->entries->pdata[at], key);
        plot->values[at] = timing ? timing->value : NAN;
        least = fmin(least, plot->values[at]);
        most = fmax(most, plot->values[at]);
    }
    double middle = least / 2 + most / 2;
    double margin = fmax(0.6 * (most - least), least_margin * fabs(middle));
    plot->low = least >= 0 ? fmax(0, middle - margin) : middle - margin;
    plot->high = middle + margin;
}

static void write_axes(GString *out, const Plot *plot, const Timing *series) {
    g_autofree char *low = timing_text(series, plot->low), *high = timing_text(series, plot->high);
    const HistoryEntry *first = plot->entries->pdata[0];
    const HistoryEntry *last = plot->entries->pdata[plot->entries->len - 1];
    markup(out, "<path class=\"axis\" d=\"M%d %dH%dM%d %dH%d\"/>", LEFT, TOP, RIGHT, LEFT, BOTTOM,
           RIGHT);
    markup(out, "<g text-anchor=\"end\"><text x=\"%d\" y=\"%d\">%s</text>", LEFT - 6, TOP + 4,
           high);
    markup(out, "<text x=\"%d\" y=\"%d\">%s</text>", LEFT - 6, BOTTOM + 4, low);
    markup(out, "<text x=\"%d\" y=\"%d\">%s</text></g>", RIGHT, HEIGHT - 6, last->run->night);
    markup(out, "<text x=\"%d\" y=\"%d\">%s</text>", LEFT, HEIGHT - 6, first->run->night);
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

static void write_plot(GString *out, const GPtrArray *entries, const Timing *series) {
    g_autofree double *values = g_new(double, entries->len);
    Plot plot = {.entries = entries, .values = values};
    measure(&plot, series->key);
    g_autofree char *latest = timing_text(series, series->value);
    markup(out, "<figure><figcaption><strong>%s</strong> %s%s</figcaption>", latest, series->label,
           series->printed ? " (printed)" : "");
    markup(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s by night, latest %s\">",
           WIDTH, HEIGHT, series->label, latest);
    write_axes(out, &plot, series);
    write_marks(out, &plot);
    write_line(out, &plot);
    markup(out, "</svg></figure>\n");
}

void html_plots(GString *out, const Timeline *timeline, const GPtrArray *findings) {
    g_autoptr(GPtrArray) series = timeline_series(timeline, findings);
    if (!series->len)
        return;
    markup(out, "<section><h2>Timings</h2><div class=\"plots\">\n");
    for (guint i = 0; i < MIN(series->len, PLOTS); i++)
        write_plot(out, timeline->entries, series->pdata[i]);
    markup(out, "</div><p><small>A dashed line marks a change of source (S), toolkit (T) or driver "
                "(D), and a ring the baseline.");
    if (series->len > PLOTS)
        markup(out, " These are %d of %u series; <code>gpurec history --json</code> has them all.",
               PLOTS, series->len);
    markup(out, "</small></p></section>\n");
}
