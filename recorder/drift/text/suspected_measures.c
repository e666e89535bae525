#include "drift/text/suspected_measures.h"

#include "drift/text/ambient.h"
#include "drift/text/timelike.h"

#include <math.h>
#include <string.h>

enum { LABEL_REACH = 6 };
/* A measurement with more steps of its last digit than this would not have been steady. */
static const double most_steps = 1e4;

static const char answer_words[] =
    " sum checksum hash result answer value output error err errors diff difference residual norm "
    "loss accuracy acc correct match matches score probability factor ";
/* These label a summary of whatever the line is about. */
static const char summary_words[] =
    " min max avg average mean median std stddev stdev sd best worst p50 p90 p95 p99 ";
/* A benchmark repeats its work until some time is up. */
static const char repeat_words[] = " loop loops runs repeats ";

/* A number of the baseline's line. "1,024" is one number of three tokens. */
typedef struct {
    const Line *line;
    guint first, next;
} Number;

static bool is_kind(const Line *line, guint at, TokenKind kind) {
    return at < line->count && line_token(line, at)->kind == kind;
}

static bool is_word(const Line *line, guint at, const char *words) {
    return at < line->count && token_among(line_token(line, at), words);
}

static bool is_mark(const Line *line, guint at, const char *marks) {
    return at < line->count && token_is_mark(line_token(line, at), marks);
}

static bool has_mark(const Line *line, guint start, guint end, const char *marks) {
    for (guint at = start; at < end; at++)
        if (is_mark(line, at, marks))
            return true;
    return false;
}

/* Names such as "max_err" count too. */
static bool names_answer(const Line *line, guint start, guint end) {
    for (guint at = start; at < end; at++) {
        const Token *name = line_token(line, at);
        for (guint from = 0, to; from < name->length; from = to + 1) {
            to = from + (guint)strcspn(name->text + from, "_");
            to = MIN(to, name->length);
            if (to > from &&
                token_among(&(Token){name->text + from, 0, to - from, name->kind}, answer_words))
                return true;
        }
    }
    return line_names_setting(line, start, end);
}

static bool is_labelled_as_answer(Number number) {
    const Line *line = number.line;
    guint start = number.first, words = 0;
    for (; start > 0 && words < LABEL_REACH; start--) {
        if (words && (is_kind(line, start - 1, TOKEN_NUMBER) || is_mark(line, start - 1, ",;|")))
            break;
        words += is_kind(line, start - 1, TOKEN_WORD);
    }
    guint unit = number.next + is_mark(line, number.next, "%");
    bool labels_next = is_kind(line, unit + 1, TOKEN_NUMBER) || is_mark(line, unit + 1, ":=");
    return names_answer(line, start, number.first) ||
           (unit < line->count && !labels_next &&
            (names_answer(line, unit, unit + 1) || token_is_length(line_token(line, unit))));
}

static bool starts_cell(const Line *line, guint at) {
    return at == 0 || at == line->count || is_mark(line, at, "|") || is_mark(line, at - 1, "|") ||
           line_token(line, at)->start > token_end(line_token(line, at - 1)) + 1;
}

/* It goes by what is printed above the number, so the columns need not pair up. */
static bool is_in_timed_column(Number number, const Line *header) {
    if (!header || !starts_cell(number.line, number.first) ||
        !starts_cell(number.line, number.next))
        return false;
    guint left = line_token(number.line, number.first)->start;
    guint right = token_end(line_token(number.line, number.next - 1));
    bool timed = false;
    for (guint start = 0, end; start < header->count; start = end) {
        for (end = start + 1; !starts_cell(header, end);)
            end++;
        if (line_token(header, start)->start >= right ||
            token_end(line_token(header, end - 1)) <= left)
            continue;
        /* The first column names the row, so a time there is a simulation's, unless it's a share.
         */
        bool is_axis = start == is_mark(header, 0, "|") && !has_mark(header, start, end, "%");
        if (is_axis || end - start == header->count || names_answer(header, start, end) ||
            !line_has_timelike_word(header, start, end))
            return false;
        timed = true;
    }
    return timed;
}

/* A date or an address says nothing of the rest of its line. */
static bool is_about_measurement(LineTemplate *template) {
    Line *line = template->first;
    for (guint at = 0; at < line->count; at++) {
        Measure measure = template->fields[at].measure;
        Ambient ambient = ambient_at(line, line_token(line, at)->start);
        if ((measure && measure != MEASURE_ADDRESS) ||
            (ambient && ambient != AMBIENT_DATE && ambient != AMBIENT_MOMENT))
            return true;
    }
    return line_has_timelike_word(line, 0, line->count);
}

static bool is_ratio(Number number) {
    return is_mark(number.line, number.next, "%") ||
           (is_word(number.line, number.next, " x times ") &&
            !is_kind(number.line, number.next + 1, TOKEN_NUMBER));
}

/* As in "pi = 3.14 in 2 ms", where it has a name and no unit, and so is a quantity of its own. */
static bool has_own_name(Number number) {
    const Line *line = number.line;
    guint name = number.first - 1 - is_mark(line, number.first - 1, ":=");
    bool labels_next =
        is_kind(line, number.next + 1, TOKEN_NUMBER) || is_mark(line, number.next + 1, ":=");
    bool has_unit = is_ratio(number) || is_word(line, number.next, " of ") ||
                    (is_kind(line, number.next, TOKEN_WORD) && !labels_next &&
                     !is_word(line, number.next, " in at after with took "));
    return is_kind(line, name, TOKEN_WORD) && !is_word(line, name, summary_words) && !has_unit;
}

/* What has no word beside it is a cell or an item of a list, and its line says nothing of it. */
static bool has_word_beside(Number number) {
    const Line *line = number.line;
    return is_ratio(number) || is_kind(line, number.next, TOKEN_WORD) ||
           is_kind(line, number.first - 1 - is_mark(line, number.first - 1, ":="), TOKEN_WORD);
}

static bool is_suspected(LineTemplate *template, const Line *header, Number number) {
    if (is_in_timed_column(number, header))
        return true;
    bool is_coefficient =
        is_word(number.line, number.next, " x ") && is_mark(number.line, number.next + 1, "+*^");
    if (is_coefficient || is_labelled_as_answer(number))
        return false;
    if (is_word(number.line, number.next, repeat_words))
        return is_about_measurement(template);
    const Token *last = line_token(number.line, number.next - 1);
    if (!number_is_fraction(last) && !is_ratio(number))
        return false;
    return is_timelike(number.line, number.first) ||
           (fabs(token_value(last)) < most_steps * token_step(last) && has_word_beside(number) &&
            !has_own_name(number) && is_about_measurement(template));
}

/* The next token of a short line, with its ambient text blanked and its thousands joined. */
static bool next_token(Line *line, guint *at, Token *token) {
    const char *text = line_has_ambient(line) ? ambient_blanked(line) : line->text.whole;
    if (!token_next(text, at, token))
        return false;
    bool may_lead = token->kind == TOKEN_NUMBER && token->length <= 3 && !token_has_fraction(token);
    while (may_lead && text[*at] == ',' && strspn(text + *at + 1, G_CSET_DIGITS) == 3) {
        Token group;
        ++*at;
        token_next(text, at, &group);
        token->length = *at - token->start;
    }
    return true;
}

bool differs_in_suspected_measures(LineTemplate *before, const TableHeader *header, Line *after,
                                   const Allowance *allowance) {
    Line *first = before->first;
    if (before->traits->ragged || !first->text.whole || !after->text.whole)
        return false;
    bool any = false;
    for (guint old_at = 0, new_at = 0;;) {
        Token old, new;
        bool has_old = next_token(first, &old_at, &old), has_new = next_token(after, &new_at, &new);
        if (!has_old || !has_new)
            return any && has_old == has_new;
        if (token_equal(&old, &new) ||
            (ambient_at(first, old.start) && ambient_at(after, new.start)))
            continue;
        Number number = {first, line_token_at(first, old.start),
                         line_token_at(first, old_at - 1) + 1};
        if (number.next == number.first + 1 && token_fits(before, number.first, &new, allowance))
            continue;
        if (old.kind != TOKEN_NUMBER || new.kind != TOKEN_NUMBER ||
            !is_suspected(before, header ? table_header_line(header) : NULL, number))
            return false;
        any = true;
    }
}
