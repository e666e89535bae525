#include "render/report_parts.h"

#include "base/embedded.h"
#include "base/text.h"
#include "render/findings.h"

#include <string.h>

enum { NAME_BYTES = 60, NAME_DIGITS = 12 };

static const char page_mark[] = "<meta name=\"generator\" content=\"gpurec report\">";

/* Appends the shell from after the slot `from` up to the slot `to`; NULL is its start or end. */
static void append_shell(GString *out, const char *from, const char *to) {
    const char *shell = embedded_text("reports/page.html");
    const char *start = from ? strstr(shell, from) + strlen(from) : shell;
    g_string_append_len(out, start, to ? strstr(start, to) - start : -1);
}

GString *page_begin(const char *title) {
    GString *page = g_string_new(NULL);
    append_shell(page, NULL, "{{title}}");
    markup(page, "%s", title);
    append_shell(page, "{{title}}", "/* style.css */");
    g_string_append(page, embedded_text("reports/style.css"));
    append_shell(page, "/* style.css */", "{{content}}");
    return page;
}

char *page_end(GString *page, const Overview *overview) {
    g_autofree char *written = text_moment(overview->written);
    markup(page, "<footer>Written %s by gpurec " GPUREC_VERSION ".</footer>\n", written);
    append_shell(page, "{{content}}", NULL);
    return g_string_free(page, FALSE);
}

bool report_is_page(GBytes *content) {
    gsize size = 0;
    const char *text = g_bytes_get_data(content, &size);
    return size && g_strstr_len(text, (gssize)size, page_mark);
}

char *report_cell_name(const Standing *standing) {
    g_autofree char *both =
        g_strconcat(standing->result->lesson, "\n", standing_model(standing), NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    g_strcanon(both, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return g_strdup_printf("%.*s-%.*s.html", NAME_BYTES, both, NAME_DIGITS, hash);
}

bool report_is_cell_name(const char *name) {
    static GRegex *slot;
    return text_matches(&slot, "^\\w+-[0-9a-f]{12}\\.html$", name);
}

const char *state_sign(State state) {
    static const char *const signs[] = {
        [STATE_FAILING] = "✕", [STATE_MISSING] = "∅", [STATE_DRIFT] = "▲", [STATE_UNSURE] = "?",
        [STATE_KNOWN] = "■",   [STATE_SKIPPED] = "–", [STATE_BUILT] = "○", [STATE_NEW] = "+",
        [STATE_SAME] = "✓",    [STATE_RETIRED] = "·"};
    return signs[state];
}

static void write_badge(GString *out, const char *word, const char *sign, const char *note) {
    markup(out, "<span class=\"badge %s\"><span aria-hidden=\"true\">%s</span> %s%s</span>", word,
           sign, word, note);
}

void html_badge(GString *out, State state) {
    write_badge(out, state_names[state], state_sign(state), "");
}

void html_standing_badge(GString *out, const Standing *standing) {
    write_badge(out, standing_word(standing),
                standing_is_doubted(standing) ? DOUBT_SIGN : state_sign(standing->state),
                standing_size_note(standing));
}

void html_cell_link(GString *out, const Standing *standing, bool from_index) {
    g_autofree char *name = report_cell_name(standing);
    markup(out, "<a href=\"%s%s\">", from_index ? REPORT_CELLS "/" : "", name);
}

void html_command(GString *out, const char *command) {
    markup(out, "<div class=\"command\"><code>%s</code><button hidden>Copy</button></div>\n",
           command);
}
