#include "hostcc/tokens.h"

#include <string.h>

enum { MAX_RAW_DELIMITER = 16 };

static bool is_word_byte(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool starts_with(const char *at, const char *end, const char *text) {
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

/* Just past the next `text`, or the end. */
static const char *skip_past(const char *at, const char *end, const char *text) {
    for (; at < end; at++)
        if (starts_with(at, end, text))
            return at + strlen(text);
    return end;
}

static const char *skip_quoted(const char *at, const char *end) {
    char quote = *at++;
    while (at < end && *at != quote && *at != '\n')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end ? at + 1 : end;
}

static const char *skip_raw_string(const char *quote, const char *end) {
    const char *open = memchr(quote, '(', MIN(end - quote, MAX_RAW_DELIMITER + 2));
    if (!open)
        return skip_quoted(quote, end);
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)(open - quote - 1), quote + 1);
    return skip_past(open, end, closing);
}

static const char *skip_number(const char *at, const char *end) {
    while (at < end && (is_word_byte(*at) || *at == '.' || *at == '\''))
        at++;
    return at;
}

static Token read_token(const char *at, const char *end) {
    if (g_ascii_isdigit(*at))
        return (Token){.kind = TOKEN_LITERAL, .start = at, .end = skip_number(at, end)};
    if (*at == '"' || *at == '\'')
        return (Token){.kind = TOKEN_LITERAL, .start = at, .end = skip_quoted(at, end)};
    if (!is_word_byte(*at)) {
        bool pair = starts_with(at, end, "::") || starts_with(at, end, "->");
        return (Token){.kind = TOKEN_MARK, .start = at, .end = at + (pair ? 2 : 1)};
    }
    Token word = {.kind = TOKEN_WORD, .start = at, .end = at};
    while (word.end < end && is_word_byte(*word.end))
        word.end++;
    if (starts_with(word.end - 1, end, "R\""))
        return (Token){.kind = TOKEN_LITERAL, .start = at, .end = skip_raw_string(word.end, end)};
    return word;
}

/* A line marker reads: # LINE "FILE" FLAGS, where the flag 3 stands for a system header. */
static void read_line_marker(const char *at, const char *end, bool *in_system_header) {
    const char *quote = memchr(at, '"', end - at);
    if (quote && starts_with(at, end, "# ")) {
        const char *flags = skip_quoted(quote, end);
        *in_system_header = memchr(flags, '3', end - flags) != NULL;
    }
}

GArray *tokens_split(const char *text, size_t size) {
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    const char *at = text, *end = text + size;
    bool in_system_header = false;
    while (at < end) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (*at == '#' || starts_with(at, end, "//")) {
            const char *next_line = skip_past(at, end, "\n");
            read_line_marker(at, next_line, &in_system_header);
            at = next_line;
        } else if (starts_with(at, end, "/*")) {
            at = skip_past(at + 2, end, "*/");
        } else {
            Token token = read_token(at, end);
            token.in_system_header = in_system_header;
            g_array_append_val(tokens, token);
            at = token.end;
        }
    }
    Token last = {.kind = TOKEN_END, .start = end, .end = end};
    return g_array_append_val(tokens, last);
}

bool token_is(const Token *token, const char *text) {
    size_t length = token->end - token->start;
    return length == strlen(text) && memcmp(token->start, text, length) == 0;
}
