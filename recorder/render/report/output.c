/* What a lesson printed, on a page. */
#include "base/each.h"
#include "base/text.h"
#include "render/diff_view.h"
#include "render/report/parts.h"

enum { DIFF_ROWS = 300, QUIET_ROWS = 100, QUIET_BYTES = 8000 };

static void write_piece(GString *out, const char *text, const Span *span, const void *tag) {
    if (!span)
        markup(out, "%s", text);
    else if (span->mask)
        markup(out, "<span class=\"masked\" title=\"masked: %s\">%s</span>", span->mask, text);
    else
        markup(out, "<%s>%s</%s>", (const char *)tag, text, (const char *)tag);
}

static void write_side(GString *out, const DiffSide *side, bool changed, bool before) {
    const char *name = before ? "before" : "after";
    if (!side->number) {
        markup(out, "<td class=\"number %s blank\"></td><td class=\"%s blank\"></td>", name, name);
        return;
    }
    markup(out, "<td class=\"number %s\">%u %s</td><td class=\"%s\">", name, side->number,
           !changed ? " "
           : before ? "−"
                    : "+",
           name);
    diff_side_write(out, side, write_piece, before ? "del" : "ins");
    markup(out, "</td>");
}

static void write_row(const DiffRow *row, guint skipped, void *out) {
    if (skipped)
        markup(out, "<tr class=\"gap\"><td colspan=\"4\">%u unchanged line%s</td></tr>\n", skipped,
               text_plural(skipped));
    bool changed = row->kind != ROW_SAME;
    markup(out, "<tr class=\"%s\">", changed ? "changed" : "context");
    write_side(out, &row->before, changed, true);
    write_side(out, &row->after, changed, false);
    markup(out, "</tr>\n");
}

static void write_transcript_link(GString *out, const CellView *cell, const char *before) {
    g_autofree char *path = report_transcript_path(cell->standing);
    if (cell->transcript)
        markup(out, "<p><small>%s<a href=\"../%s\">The whole transcript</a></small></p>\n", before,
               path);
}

static void write_diff(GString *out, const CellView *cell, const Standing *standing) {
    g_autoptr(DiffView) view = diff_view_new(standing);
    g_autoptr(GString) rows = g_string_new(NULL);
    /* A short output is shown whole, and a long one around its changes. */
    bool whole = view->diff->rows <= QUIET_ROWS || !view->diff->changed_rows;
    diff_view_show(view, whole, whole ? QUIET_ROWS : DIFF_ROWS, write_row, rows);
    /* For a quiet night, the baseline's side is of use only to show masks. */
    if (!view->diff->rows || (cell->baseline && !view->maskings->len)) {
        html_plain_output(out, cell);
        return;
    }
    markup(out,
           "<table class=\"diff\"><thead><tr><th class=\"number before\"></th>"
           "<th class=\"before\">Baseline, %s</th><th class=\"number after\"></th>"
           "<th class=\"after\">Latest, %s</th></tr></thead><tbody>\n",
           standing->baseline->run->night, standing->result->run->night);
    g_string_append_len(out, rows->str, (gssize)rows->len);
    guint rest = view->left_out + view->unchanged_end;
    if (rest)
        markup(out, "<tr class=\"gap\"><td colspan=\"4\">%u %s line%s</td></tr>\n", rest,
               view->left_out ? "more" : "unchanged", text_plural(rest));
    markup(out, "</tbody></table>\n");
    EACH_VALUE (const Masking, masking, view->maskings) {
        g_autofree char *text = masking_text(masking);
        markup(out, "<p><small><span class=\"masked\">Masked</span>: %s</small></p>\n", text);
    }
    write_transcript_link(out, cell, view->left_out ? "This is cut short. " : "");
}

void html_plain_output(GString *out, const CellView *cell) {
    const Sample *sample = result_shown_sample(cell->standing->result);
    gsize size = 0;
    const char *bytes = sample ? g_bytes_get_data(cell->output, &size) : NULL;
    g_autofree char *text = size ? text_printable(bytes, (gssize)MIN(size, QUIET_BYTES)) : NULL;
    const char *instead = !sample ? "(it did not run)"
                          : sample->output_omitted
                              ? "(its baseline file has only a hash of so long an output)"
                              : "(nothing was printed)";
    markup(out, "<pre tabindex=\"0\">\n%s</pre>\n", text ? text : instead);
    write_transcript_link(out, cell, size > QUIET_BYTES ? "This is its start. " : "");
}

void html_output(GString *out, const CellView *cell) {
    const Standing *standing = cell->standing;
    g_autofree char *diagnostics = result_diagnostics(standing->result);
    if (diagnostics)
        markup(out, "<section><h2>Diagnostics</h2><pre tabindex=\"0\">\n%s</pre></section>\n",
               diagnostics);
    if (!standing->result->samples->len) {
        write_transcript_link(out, cell, "");
        return;
    }
    markup(out, "<section><h2>Output</h2>\n");
    Standing pair = *standing;
    pair.baseline = standing->baseline ? standing->baseline : cell->baseline;
    if (pair.baseline && pair.baseline->samples->len && !result_lacks_output(pair.baseline) &&
        !result_lacks_output(standing->result))
        write_diff(out, cell, &pair);
    else
        html_plain_output(out, cell);
    markup(out, "</section>\n");
}
