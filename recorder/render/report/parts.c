#include "render/report/parts.h"

#include "base/embedded.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/transcript.h"

#include <string.h>

enum { NAME_BYTES = 60, NAME_DIGITS = 12 };

static const char page_mark[] = "<meta name=\"generator\" content=\"gpurec report\">";

/* A browser takes a text file for UTF-8 only with this. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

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

char *report_transcript(const CellView *cell) {
    return g_strconcat(BYTE_ORDER_MARK, cell->transcript, NULL);
}

bool report_is_page(GBytes *content) {
    gsize size = 0;
    const char *text = g_bytes_get_data(content, &size);
    return size && (g_strstr_len(text, (gssize)size, page_mark) ||
                    g_str_has_prefix(text, BYTE_ORDER_MARK TRANSCRIPT_RUN));
}

/* `model` may be NULL. */
static char *path_for(const char *folder, const char *lesson, const char *model,
                      const char *extension) {
    g_autofree char *both = g_strconcat(lesson, model ? "\n" : NULL, model, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    g_strcanon(both, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return g_strdup_printf("%s/%.*s-%.*s.%s", folder, NAME_BYTES, both, NAME_DIGITS, hash,
                           extension);
}

char *report_lesson_path(const char *lesson) {
    return path_for(REPORT_LESSONS, lesson, NULL, "html");
}

char *report_cell_path(const Standing *standing) {
    return path_for(REPORT_CELLS, standing->result->lesson, standing_model(standing), "html");
}

char *report_transcript_path(const Standing *standing) {
    return path_for(REPORT_TRANSCRIPTS, standing->result->lesson, standing_model(standing), "txt");
}

bool report_is_page_name(const char *name) {
    static GRegex *slot;
    return text_matches(&slot, "^\\w+-[0-9a-f]{12}\\.(?:html|txt)$", name);
}

static const char *state_sign(State state) {
    static const char *const signs[] = {
        [STATE_FAILING] = "✕", [STATE_MISSING] = "∅", [STATE_DRIFT] = "▲", [STATE_UNSURE] = "?",
        [STATE_KNOWN] = "■",   [STATE_SKIPPED] = "–", [STATE_BUILT] = "○", [STATE_NEW] = "+",
        [STATE_SAME] = "✓",    [STATE_RETIRED] = "·"};
    return signs[state];
}

static void write_badge(GString *out, const char *class, const char *sign, const char *word,
                        const char *note) {
    markup(out, "<span class=\"badge %s\"><span aria-hidden=\"true\">%s</span> %s%s</span>", class,
           sign, word, note);
}

void html_badge(GString *out, State state) {
    write_badge(out, state_names[state], state_sign(state), state_names[state], "");
}

const char *standing_class(const Standing *standing) {
    return standing->thin                   ? "thin"
           : standing_is_rounding(standing) ? "rounding"
                                            : standing_word(standing);
}

const char *standing_sign(const Standing *standing) {
    return standing->thin                   ? "◐"
           : standing_is_doubted(standing)  ? "!"
           : standing_is_rounding(standing) ? "≈"
                                            : state_sign(standing->state);
}

static bool are_alike(const Standing *a, const Standing *b) {
    return g_str_equal(a->result->lesson, b->result->lesson) && a->state == b->state &&
           !g_strcmp0(a->since, b->since) &&
           g_str_equal(standing_headline(a), standing_headline(b)) && a->state != STATE_UNSURE &&
           a->result->doubts->len + b->result->doubts->len <= 2 * (guint)standing_is_doubted(a);
}

guint end_of_alike(const GPtrArray *standings, guint first) {
    guint next = first + 1;
    while (next < standings->len && are_alike(standings->pdata[first], standings->pdata[next]))
        next++;
    return next;
}

char *earlier_runs_text(const Overview *overview, guint column) {
    const Run *latest = overview->models->pdata[column];
    guint earlier = 0, others = 0;
    for (guint row = 0; row < overview->lessons->len; row++) {
        const Standing *standing = overview_cell(overview, row, column);
        const Run *run =
            standing && standing->state != STATE_RETIRED ? standing->result->run : latest;
        earlier += !g_str_equal(run->id, latest->id);
        others += g_strcmp0(run->environment.driver, latest->environment.driver) ||
                  g_strcmp0(run->environment.toolkit, latest->environment.toolkit);
    }
    g_autofree char *rest =
        others ? g_strdup_printf(", %u with another driver or toolkit", others) : g_strdup("");
    return earlier ? g_strdup_printf("%u lesson%s from earlier runs%s", earlier,
                                     text_plural(earlier), rest)
                   : NULL;
}

void html_standing_badge(GString *out, const Standing *standing) {
    write_badge(out, standing_class(standing), standing_sign(standing),
                standing->thin ? THIN_WORDS : standing_word(standing),
                standing_size_note(standing));
}

void html_cell_link(GString *out, const Standing *standing, bool from_index) {
    g_autofree char *path = report_cell_path(standing);
    markup(out, "<a href=\"%s%s\">", from_index ? "" : "../", path);
}

void html_lesson_link(GString *out, const char *lesson, bool from_index) {
    g_autofree char *path = report_lesson_path(lesson);
    markup(out, "<a href=\"%s%s\">", from_index ? "" : "../", path);
}

void html_command_help(GString *out, const Overview *overview, bool from_index) {
    markup(out, "<p><small>Run commands in your checkout of the course");
    if (overview->folder)
        markup(out, ", in its folder <code>%s</code>", overview->folder);
    markup(
        out,
        ". If it did not record this night, first save "
        "<a href=\"%s" REPORT_OPEN_RESULTS "\" download>" REPORT_OPEN_RESULTS
        "</a> and run <code>gpurec import --no-transcripts " REPORT_OPEN_RESULTS
        "</code>. After accepting, add and commit <code>evidence/</code>; if the course keeps none in git, "
        "send the decision back with <code>gpurec export</code>.</small></p>\n",
        from_index ? "" : "../");
}

void html_scroll_box(GString *out, const char *label) {
    markup(out, "<div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"%s\">", label);
}

char *count_text(gint64 count) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > (count < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

void html_command(GString *out, const char *command) {
    markup(out, "<div class=\"command\"><code>%s</code><button hidden>Copy</button></div>\n",
           command);
}
