#include "drift/text/token.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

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

static const char *skip_token(const char *at, bool may_have_sign, TokenKind *kind) {
    const char *end = skip_number(at, may_have_sign);
    *kind = TOKEN_NUMBER;
    if (is_letter(*at) || (g_ascii_isdigit(*at) && is_one_name(at, end))) {
        *kind = TOKEN_WORD;
        end = skip_word(at);
    } else if (end == at) {
        /* A rule or a bar is one token, however long. */
        *kind = *at == HIDDEN_DATE ? TOKEN_DATE : TOKEN_MARK;
        while (*end == *at)
            end++;
    }
    return end;
}

bool token_next(const char *text, guint *at, Token *token) {
    const char *start = text + *at;
    while (*start == ' ' || *start == '\t' || *start == HIDDEN_IGNORED)
        start++;
    if (!*start)
        return false;
    TokenKind kind;
    const char *end = skip_token(start, start == text || !g_ascii_isalnum(start[-1]), &kind);
    *token = (Token){start, (guint)(start - text), (guint)(end - start), kind};
    *at = (guint)(end - text);
    return true;
}

bool token_equal(const Token *a, const Token *b) {
    return a->kind == b->kind && (a->kind == TOKEN_DATE ||
                                  (a->length == b->length && !memcmp(a->text, b->text, a->length)));
}

guint64 token_hash(const Token *token, guint64 seed) {
    /* Under seeds that lie close together, XXH3 gives some short inputs equal hashes. */
    return XXH3_64bits_withSeed(token->text, token->kind == TOKEN_DATE ? 0 : token->length,
                                seed * 0x9e3779b97f4a7c15);
}

bool token_among(const Token *token, const char *words) {
    if (token->kind != TOKEN_WORD)
        return false;
    char first = g_ascii_tolower(token->text[0]);
    for (const char *at = words; (at = strchr(at + 1, first));)
        if (at[-1] == ' ' && !g_ascii_strncasecmp(at, token->text, token->length) &&
            at[token->length] == ' ')
            return true;
    return false;
}

bool token_is_mark(const Token *token, const char *marks) {
    return token->kind == TOKEN_MARK && strchr(marks, token->text[0]);
}

bool token_is_nonfinite(const Token *token) {
    return token->length >= 3 && token_among(token, " nan inf infinity nanx infx ");
}

bool token_is_prose(const Token *token) {
    if (token->kind != TOKEN_WORD || token->length == 1 || token_is_nonfinite(token) ||
        strspn(token->text, "oOxXv") >= token->length)
        return false;
    for (guint i = 0; i < token->length; i++)
        if (g_ascii_isdigit(token->text[i]))
            return false;
    return true;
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
