#include "drift/text/page.h"

#include "base/each.h"
#include "base/pattern.h"
#include "base/text.h"
#include "drift/text/measures.h"

#include <math.h>
#include <string.h>

#define MONTH "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
#define WEEKDAY "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? {1,2})?"
#define CLOCK "[0-2]\\d:[0-5]\\d:[0-6]\\d(?:[.,]\\d{1,9})?(?: ?[AP]M)?"

/* A date and the scratch folder are the same in all of a night's repeats, so can't be learned. */
static const char date_pattern[] =
    "(?:/[\\w.@+-]{1,64}){0,12}/gpurec-\\d+(?:/tmp0\\w{6}){2}|"
    "\\b(?:20\\d\\d[-/][01]\\d[-/][0-3]\\d(?:[T _]" CLOCK "Z?)?"
    "|" WEEKDAY MONTH " {1,2}\\d{1,2},?(?: " CLOCK "(?: [A-Z]{3,4})?)? 20\\d\\d"
    "|" WEEKDAY "\\d{1,2} " MONTH " 20\\d\\d"
    "|[0-3]?\\d[/.][0-3]?\\d[/.]20\\d\\d"
    "|" CLOCK ")(?!\\d)";

/* Every date has a year or a clock, and this is far quicker than the expression. */
static bool may_hold_date(const char *line) {
    for (const char *at = line; *(at += strcspn(at, G_CSET_DIGITS));) {
        size_t digits = strspn(at, G_CSET_DIGITS);
        if ((digits == 4 && at[0] == '2' && at[1] == '0') ||
            (digits == 2 && at > line && at[-1] == ':' && at[2] == ':'))
            return true;
        at += digits;
    }
    return strstr(line, "/gpurec-");
}

static void overwrite_dates(const char *shown, char *text) {
    static GRegex *dates;
    if (!may_hold_date(shown))
        return;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(text_regex(&dates, date_pattern), shown, (gssize)strlen(shown), 0, 0, &match,
                       NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int at = start; at < end; at++)
            if (text[at] != OVERWRITTEN_IGNORED)
                text[at] = OVERWRITTEN_DATE;
    }
}

static bool is_letter(char c) {
    return g_ascii_isalpha(c) || c == '_' || (guchar)c >= 0x80;
}

static const char *skip_word(const char *at) {
    while (is_letter(*at) || g_ascii_isdigit(*at))
        at++;
    return at;
}

static const char *skip_digits(const char *at) {
    while (g_ascii_isdigit(*at))
        at++;
    return at;
}

/* The end of the number that starts at `at`, or `at` where none does. */
static const char *skip_number(const char *at, bool may_have_sign) {
    const char *digits = at + (may_have_sign && (*at == '-' || *at == '+'));
    if (digits[0] == '0' && digits[1] == 'x' && g_ascii_isxdigit(digits[2]))
        return digits + 2 + strspn(digits + 2, "0123456789abcdefABCDEF");
    const char *end = skip_digits(digits);
    if (end == digits)
        return at;
    if (end[0] == '.' && g_ascii_isdigit(end[1]))
        end = skip_digits(end + 1);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
        if (g_ascii_isdigit(*exponent))
            end = skip_digits(exponent);
    }
    return end;
}

/* Whether a run of digits and letters is one name, such as a hash, and no number with a unit. */
static bool is_one_name(const char *start, const char *number_end) {
    const char *end = skip_word(start);
    if (end <= number_end)
        return false;
    bool hexadecimal = end - start >= 7;
    for (const char *at = number_end; at < end; at++) {
        if (g_ascii_isdigit(*at))
            return true;
        hexadecimal &= g_ascii_isxdigit(*at);
    }
    return hexadecimal;
}

static Token scan_token(const char *at, bool may_have_sign) {
    const char *end = skip_number(at, may_have_sign);
    TokenKind kind = TOKEN_NUMBER;
    if (is_letter(*at) || (g_ascii_isdigit(*at) && is_one_name(at, end))) {
        kind = TOKEN_WORD;
        end = skip_word(at);
    } else if (end == at) {
        /* A rule or a bar is one token, however long. */
        kind = *at == OVERWRITTEN_DATE ? TOKEN_DATE : TOKEN_MARK;
        while (*end == *at)
            end++;
    }
    return (Token){.text = at, .length = (guint)(end - at), .kind = (guint8)kind};
}

static void scan_line(Line *line, GArray *tokens) {
    for (const char *at = line->text; *at;) {
        if (*at == ' ' || *at == '\t' || *at == OVERWRITTEN_IGNORED) {
            at++;
            continue;
        }
        Token token = scan_token(at, at == line->text || !g_ascii_isalnum(at[-1]));
        g_array_append_val(tokens, token);
        line->count++;
        at += token.length;
    }
    line->ignored = !line->count && strchr(line->text, OVERWRITTEN_IGNORED);
}

static guint64 hash_more(guint64 hash, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (guchar)bytes[i]) * 0x100000001b3;
    return hash * 0x100000001b3 + 1;
}

static void hash_line(Line *line) {
    for (const Token *token = line->tokens; token < line->tokens + line->count; token++) {
        bool literal = (token->kind == TOKEN_WORD && token->measure != MEASURE_TIME_UNIT) ||
                       token->kind == TOKEN_MARK;
        guint length = token->kind == TOKEN_MARK ? 1 : token->length;
        line->skeleton = hash_more(line->skeleton, token->text, literal ? length : 0);
        if (literal && token->kind == TOKEN_WORD)
            line->wording = hash_more(line->wording, token->text, length);
    }
}

Page *page_new(GBytes *output, const GPtrArray *ignore) {
    Page *page = g_new(Page, 1);
    page->shown = text_without_colours(output);
    page->text = g_strdup(page->shown);
    page->tokens = g_array_sized_new(FALSE, FALSE, sizeof(Token), 16);
    page->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (size_t at = 0, size = strlen(page->shown); at < size;) {
        size_t length = (size_t)(strchrnul(page->shown + at, '\n') - (page->shown + at));
        patterns_overwrite(ignore, page->text + at, length);
        Line line = {page->shown + at, page->text + at, .number = page->lines->len + 1};
        g_array_append_val(page->lines, line);
        at += length + 1;
    }
    EACH_VALUE (Line, line, page->lines) {
        size_t end = (size_t)(strchrnul(line->shown, '\n') - page->shown);
        page->shown[end] = page->text[end] = '\0';
        overwrite_dates(line->shown, page->text + (line->shown - page->shown));
        scan_line(line, page->tokens);
    }
    Token *next = (Token *)(void *)page->tokens->data;
    EACH_VALUE (Line, line, page->lines) {
        line->tokens = next;
        next += line->count;
    }
    mark_measures(page);
    EACH_VALUE (Line, line, page->lines)
        hash_line(line);
    return page;
}

void page_free(Page *page) {
    g_free(page->shown);
    g_free(page->text);
    g_array_unref(page->tokens);
    g_array_unref(page->lines);
    g_free(page);
}

bool token_equal(const Token *a, const Token *b) {
    return a->kind == b->kind && (a->kind == TOKEN_DATE ||
                                  (a->length == b->length && !memcmp(a->text, b->text, a->length)));
}

bool token_among(const Token *token, const char *words) {
    char spaced[32] = " ";
    if (token->kind != TOKEN_WORD || token->length > sizeof spaced - 3)
        return false;
    for (guint i = 0; i < token->length; i++)
        spaced[i + 1] = g_ascii_tolower(token->text[i]);
    spaced[token->length + 1] = ' ';
    return strstr(words, spaced);
}

bool token_is_mark(const Token *token, const char *marks) {
    return token->kind == TOKEN_MARK && strchr(marks, token->text[0]);
}

bool token_is_nonfinite(const Token *token) {
    return token_among(token, " nan inf infinity nanx infx ");
}

bool token_has_fraction(const Token *token) {
    return token->kind == TOKEN_NUMBER && memchr(token->text, '.', token->length);
}

double token_value(const Token *token) {
    return g_ascii_strtod(token->text, NULL);
}

double token_step(const Token *number) {
    g_autofree char *text = g_strndup(number->text, number->length);
    const char *point = strchr(text, '.'), *exponent = strpbrk(text, "eE");
    double decimals = point ? (double)strspn(point + 1, G_CSET_DIGITS) : 0;
    return pow(10, (exponent ? g_ascii_strtod(exponent + 1, NULL) : 0) - decimals);
}

bool line_has_word(const Line *line, const char *words) {
    for (guint i = 0; i < line->count; i++)
        if (token_among(&line->tokens[i], words))
            return true;
    return false;
}

bool line_has_nonfinite(const Line *line) {
    for (guint i = 0; i < line->count; i++)
        if (token_is_nonfinite(&line->tokens[i]))
            return true;
    return false;
}
