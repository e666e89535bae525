#include "drift/text/tally.h"

#include <float.h>
#include <math.h>

enum { LONGEST_QUOTED_NUMBER = 40 };

struct Tally {
    GBytes *output;
    Figures *figures; /* with no count, no indexes and no scale */
    Spot first, worst;
    double worst_error; /* infinite for a nan or inf; below 0 while there is none */
};

Tally *tally_new(GBytes *output) {
    Tally tally = {.output = g_bytes_ref(output), .figures = figures_new(), .worst_error = -1};
    tally.figures->changed = tally.figures->nonfinite = 0;
    return g_memdup2(&tally, sizeof tally);
}

void tally_free(Tally *tally) {
    g_bytes_unref(tally->output);
    figures_free(tally->figures);
    g_free(tally);
}

static bool comes_before(Spot a, Spot b) {
    return a.at != b.at ? a.at < b.at : a.token < b.token;
}

static void set_text(char **text, const Token *token) {
    g_free(*text);
    *text = token && token->length <= LONGEST_QUOTED_NUMBER ? g_strndup(token->text, token->length)
                                                            : NULL;
}

static bool is_nonfinite(const Token *token) {
    return token && (token->kind != TOKEN_NUMBER || !isfinite(token_value(token)));
}

static bool is_integer(const Token *token) {
    return !token || (token->kind == TOKEN_NUMBER && !number_is_fraction(token));
}

static void note_error(Tally *tally, const Token *old, const Token *new, Spot spot) {
    Figures *figures = tally->figures;
    double error = INFINITY;
    if (is_nonfinite(old) || is_nonfinite(new)) {
        figures->nonfinite++;
    } else if (old && new) {
        error = fmin(fabs(token_value(new) - token_value(old)), DBL_MAX);
        figures->max_abs = fmax(figures->max_abs, error);
    }
    if (!old || !new || error <= tally->worst_error)
        return;
    tally->worst_error = error;
    tally->worst = spot;
    set_text(&figures->worst_old, old);
    set_text(&figures->worst_new, new);
}

void tally_pair(Tally *tally, const Token *old, const Token *new, Spot spot) {
    Figures *figures = tally->figures;
    old = old && token_is_numeric(old) ? old : NULL;
    new = new &&token_is_numeric(new) ? new : NULL;
    if (!old && !new)
        return;
    if (!figures->changed++ || comes_before(spot, tally->first)) {
        tally->first = spot;
        set_text(&figures->first_old, old);
        set_text(&figures->first_new, new);
    }
    if (figures->type != TYPE_F64)
        figures->type = is_integer(old) && is_integer(new) ? TYPE_I64 : TYPE_F64;
    note_error(tally, old, new, spot);
}

void tally_new_line(Tally *tally, const Line *line, guint at) {
    for (guint i = 0; i < line->count; i++)
        tally_pair(tally, NULL, line_token(line, i), (Spot){at, i});
}

void tally_lost_line(Tally *tally, const Line *line, guint at) {
    for (guint i = 0; i < line->count; i++)
        tally_pair(tally, line_token(line, i), NULL, (Spot){at, 0});
}

static guint next_number(const Line *line, guint from) {
    while (from < line->count && !token_is_numeric(line_token(line, from)))
        from++;
    return from;
}

/* Only the ends of a ragged line have partners; between them, only nan and inf count. */
static void tally_ragged(Tally *tally, LineTemplate *before, const Line *after, guint at,
                         const Allowance *allowance) {
    guint count = before->first->count;
    for (guint i = 0; (i = next_number(after, i)) < after->count; i++) {
        guint from_end = count - (after->count - i);
        guint partner = i < count && before->fields[i].part == PART_HEAD                 ? i
                        : from_end < count && before->fields[from_end].part == PART_TAIL ? from_end
                                                                                         : count;
        const Token *token = line_token(after, i);
        if (partner < count ? !token_fits(before, partner, token, allowance)
                            : token_is_nonfinite(token) && !before->traits->has_nonfinite)
            tally_pair(tally, partner < count ? line_token(before->first, partner) : NULL, token,
                       (Spot){at, i});
    }
}

void tally_uneven(Tally *tally, LineTemplate *before, const Line *after, guint at,
                  const Allowance *allowance) {
    if (before->traits->ragged) {
        tally_ragged(tally, before, after, at, allowance);
        return;
    }
    const Line *first = before->first;
    for (guint i = 0, j = 0;; i++, j++) {
        i = next_number(first, i);
        j = next_number(after, j);
        bool has_old = i < first->count, has_new = j < after->count;
        if (!has_old && !has_new)
            return;
        if (!has_old || !has_new || !token_fits(before, i, line_token(after, j), allowance))
            tally_pair(tally, has_old ? line_token(first, i) : NULL,
                       has_new ? line_token(after, j) : NULL, (Spot){at, j});
    }
}

static void count_numbers(const Tally *tally, LineCache *cache, Figures *figures) {
    g_autoptr(Output) output = output_new(tally->output, cache);
    gint64 before_first = 0, before_worst = 0;
    figures->count = 0;
    for (guint at = 0; at < output->size; at = output_next(output, at)) {
        g_autoptr(Line) line = output_line(output, at);
        for (guint i = 0; (i = next_number(line, i)) < line->count; i++) {
            figures->count++;
            before_first += comes_before((Spot){at, i}, tally->first);
            before_worst += comes_before((Spot){at, i}, tally->worst);
        }
    }
    figures->first = figures->changed ? before_first : UNKNOWN;
    figures->worst = tally->worst_error >= 0 ? before_worst : UNKNOWN;
}

/* Times, rates and addresses are not compared, and so set no scale. */
static double largest_magnitude(const FixedLines *lines) {
    double largest = 0;
    for (guint index = 0; index < lines->count; index++) {
        g_auto(LineTemplate) line = fixed_line_open(lines, index);
        for (guint i = 0; i < line.first->count; i++) {
            if (line.fields[i].kind != TOKEN_NUMBER || line.fields[i].measure)
                continue;
            double magnitude = fabs(token_value(line_token(line.first, i)));
            largest = isfinite(magnitude) ? fmax(largest, magnitude) : largest;
        }
    }
    return largest;
}

Figures *tally_figures(const Tally *tally, const Template *template) {
    Figures *figures = figures_copy(tally->figures);
    count_numbers(tally, template->cache, figures);
    double largest = figures->max_abs > 0 ? largest_magnitude(template->fixed) : 0;
    if (largest > 0 || figures->max_abs == 0)
        figures->scaled = largest > 0 ? fmin(figures->max_abs / largest, DBL_MAX) : 0;
    return figures;
}
