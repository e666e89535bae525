#include "source/lexer.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

static bool is_identifier_byte(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool starts_with(const char *at, const char *end, const char pair[static 2]) {
    return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

/* Just past the next `closer`, or the end. */
static const char *skip_past(const char *at, const char *end, const char *closer, size_t length) {
    while (at < end && (at = memchr(at, *closer, end - at)) && (size_t)(end - at) >= length)
        if (memcmp(at++, closer, length) == 0)
            return at - 1 + length;
    return end;
}

static const char *skip_line_comment(const char *at, const char *end) {
    while (at < end && *at != '\n')
        at += starts_with(at, end, "\\\n") ? 2 : 1;
    return at;
}

static const char *skip_quoted(const char *at, const char *end) {
    char quote = *at++;
    while (at < end && *at != quote && *at != '\n')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at + (at < end && *at == quote);
}

/* "DELIMITER( ... )DELIMITER". With no such opening it is read as an ordinary string. */
static const char *skip_raw_string(const char *quote, const char *end) {
    char closer[LONGEST_RAW_DELIMITER + 2] = ")";
    size_t length = 1;
    const char *at = quote + 1;
    while (at < end && length <= LONGEST_RAW_DELIMITER && !strchr("(\n\"", *at))
        closer[length++] = *at++;
    closer[length++] = '"';
    return at < end && *at == '(' ? skip_past(at, end, closer, length) : skip_quoted(quote, end);
}

/* The quote in 1'000 starts no literal. */
static const char *skip_number(const char *at, const char *end) {
    while (at < end && (is_identifier_byte(*at) || *at == '.' ||
                        (*at == '\'' && at + 1 < end && (g_ascii_isalnum(at[1]) || at[1] == '_'))))
        at++;
    return at;
}

static Token token_of(TokenKind kind, const char *start, const char *end) {
    return (Token){.kind = kind, .start = start, .end = end};
}

static Token read_word(const char *start, const char *end) {
    const char *at = start;
    while (at < end && is_identifier_byte(*at))
        at++;
    return starts_with(at - 1, end, "R\"")
               ? token_of(TOKEN_LITERAL, start, skip_raw_string(at, end))
               : token_of(TOKEN_WORD, start, at);
}

Token token_read(const char *at, const char *end) {
    if (at == end)
        return token_of(TOKEN_END, end, end);
    if (g_ascii_isspace(*at))
        return token_of(TOKEN_SPACE, at, at + 1);
    if (g_ascii_isdigit(*at))
        return token_of(TOKEN_NUMBER, at, skip_number(at, end));
    if (is_identifier_byte(*at))
        return read_word(at, end);
    if (*at == '"' || *at == '\'')
        return token_of(TOKEN_LITERAL, at, skip_quoted(at, end));
    if (starts_with(at, end, "//"))
        return token_of(TOKEN_COMMENT, at, skip_line_comment(at, end));
    if (starts_with(at, end, "/*"))
        return token_of(TOKEN_COMMENT, at, skip_past(at + 2, end, "*/", 2));
    if (starts_with(at, end, "\\\n"))
        return token_of(TOKEN_SPLICE, at, at + 2);
    bool pair = starts_with(at, end, "::") || starts_with(at, end, "->");
    return token_of(TOKEN_PUNCTUATOR, at, at + (pair ? 2 : 1));
}

bool token_is(const Token *token, const char *text) {
    size_t length = token->end - token->start;
    return length == strlen(text) && memcmp(token->start, text, length) == 0;
}
