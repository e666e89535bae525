/* The evidence for a change in values: the worst of them, where they lie and how large their errors
 * are, or for a picture, both versions and their difference. Labels are HTML, so none can be
 * clipped. */
#include "base/each.h"
#include "render/findings.h"
#include "render/report/parts.h"

#include <math.h>

enum { MAP_HEIGHT = 40, LEAST_BAR = 4, MOST_BINS = 8 };

static void write_worst(GString *out, const Profile *profile, const char *old, const char *new) {
    markup(
        out,
        "<figure><figcaption>The worst values</figcaption><table class=\"values\"><thead><tr><th>Index</th><th>%s</th><th>%s</th></tr></thead><tbody>\n",
        old, new);
    EACH (const ChangedValue, value, profile->worst) {
        g_autofree char *index = count_text(value->index);
        markup(out, "<tr><th scope=\"row\">%s</th><td>%s</td><td>%s</td></tr>\n", index, value->old,
               value->new);
    }
    markup(out, "</tbody></table></figure>\n");
}

static int count_in(const GArray *counts, guint at) {
    return at < counts->len ? MAX(g_array_index(counts, int, at), 0) : 0;
}

/* Even one value gets a bar that can be seen. */
static void write_bars(GString *out, const char *class, const GArray *counts, gint64 values) {
    markup(out, "<path class=\"%s\" d=\"", class);
    for (guint at = 0; at < counts->len; at++) {
        double share = (double)values / counts->len;
        double part_size = MAX(floor(share * (at + 1)) - floor(share * at), 1);
        int height = (int)CLAMP(MAP_HEIGHT * (double)count_in(counts, at) / part_size, LEAST_BAR,
                                MAP_HEIGHT);
        if (count_in(counts, at))
            markup(out, "M%u %dh1v-%dh-1z", at, MAP_HEIGHT, height);
    }
    markup(out, "\"/>");
}

static void write_map(GString *out, const Difference *difference) {
    const Profile *profile = difference->profile;
    gint64 count = difference->figures->count;
    g_autofree char *last = count_text(count - 1), *first = count_text(difference->figures->first);
    markup(
        out,
        "<figure><figcaption>Where they lie (the first at %s)</figcaption>"
        "<svg class=\"map\" viewBox=\"0 0 %u %d\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"The share of changed values along the buffer\">",
        first, MAX(profile->changed->len, 1), MAP_HEIGHT);
    write_bars(out, "changed", profile->changed, count);
    write_bars(out, "large", profile->large, count);
    markup(
        out,
        "</svg><p class=\"ends\"><span>0</span><span>%s</span></p>"
        "<p><small>A full bar means that every value there changed. It is red for those that are far off their own size.</small></p></figure>\n",
        last);
}

static char *power_text(int decade) {
    return decade >= -3 && decade <= 5 ? g_strdup_printf("%g", pow(10, decade))
                                       : g_strdup_printf("1e%d", decade);
}

static void write_bin(GString *out, const char *label, gint64 count, gint64 total) {
    g_autofree char *shown = count_text(count);
    markup(out, "<tr><th scope=\"row\">%s</th><td>%s</td><td>", label, shown);
    if (count)
        markup(out, "<span class=\"bar\" style=\"--share: %d\"></span>",
               (int)CLAMP(100 * count / MAX(total, 1), 1, 100));
    markup(out, "</td></tr>\n");
}

static void write_histogram(GString *out, const Difference *difference) {
    const GArray *decades = difference->profile->decades;
    gint64 nonfinite = MAX(difference->figures->nonfinite, 0), total = nonfinite;
    guint step = (decades->len + MOST_BINS - 1) / MOST_BINS;
    for (guint at = 0; at < decades->len; at++)
        total += count_in(decades, at);
    if (!total || difference->figures->type == TYPE_BYTES)
        return;
    markup(
        out,
        "<figure><figcaption>How large the errors are</figcaption><table class=\"values histogram\"><thead><tr><th>Error</th><th>Values</th><td></td></tr></thead><tbody>\n");
    for (guint start = 0; start < decades->len; start += step) {
        gint64 count = 0;
        for (guint at = start; at < start + step; at++)
            count += count_in(decades, at);
        int decade = difference->profile->first_decade + (int)start;
        g_autofree char *low = power_text(decade), *high = power_text(decade + (int)step),
                        *label = g_strconcat(low, " to ", high, NULL);
        write_bin(out, label, count, total);
    }
    if (nonfinite)
        write_bin(out, "nan or inf", nonfinite, total);
    markup(out, "</tbody></table></figure>\n");
}

static void write_picture(GString *out, GBytes *png, const char *caption) {
    if (!png)
        return;
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    markup(
        out,
        "<figure><figcaption>%s</figcaption><img alt=\"%s\" src=\"data:image/png;base64,%s\"></figure>\n",
        caption, caption, encoded);
}

static void write_exhibit(GString *out, const Exhibit *exhibit, const char *old, const char *new) {
    const Difference *difference = exhibit->difference;
    bool is_picture = difference->basis == BASIS_PIXELS;
    markup(out, "<h3>%s <small>(%s)</small></h3>\n", exhibit->name,
           size_words(exhibit->finding->size));
    if (difference->detail)
        markup(out, "<p>%s.</p>\n", difference->detail);
    markup(out, "<div class=\"exhibit\">\n");
    write_picture(out, exhibit->previews[PREVIEW_OLD], old);
    write_picture(out, exhibit->previews[PREVIEW_NEW], new);
    write_picture(out, exhibit->previews[PREVIEW_DIFFERENCE],
                  "Difference: black is none, yellow the largest");
    if (difference->profile && !is_picture)
        write_worst(out, difference->profile, old, new);
    if (difference->profile && !is_picture && !difference->reshaped)
        write_map(out, difference);
    if (difference->profile)
        write_histogram(out, difference);
    markup(out, "</div>\n");
    if (difference->reshaped && !is_picture)
        markup(out,
               "<p>Its length changed, so only the values that both have were compared.</p>\n");
    else if (is_picture ? !exhibit->previews[PREVIEW_NEW] : !difference->profile)
        markup(out, "<p>The record has too little of the two versions to draw them.</p>\n");
}

void html_exhibits(GString *out, const GPtrArray *exhibits, const char *old, const char *new) {
    if (!exhibits->len)
        return;
    markup(out, "<section class=\"exhibits\"><h2>Changed values</h2>\n");
    EACH (const Exhibit, exhibit, exhibits)
        write_exhibit(out, exhibit, old, new);
    markup(out, "</section>\n");
}
