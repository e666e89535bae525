/* The lexer for C, C++ and CUDA. It tells code from literals and comments, and knows no keywords
 * and no directives. Any bytes will do, and each byte lands in exactly one token:
 *
 *     for (Token token = token_read(text, end); token.kind != TOKEN_END;
 *          token = token_read(token.end, end))
 *
 * It keeps no state and allocates nothing that outlives a call. Tokens point into the text. */
#ifndef GPUREC_SOURCE_LEXER_H
#define GPUREC_SOURCE_LEXER_H

#include <stdbool.h>

typedef enum {
    TOKEN_WORD, /* an identifier or a keyword */
    TOKEN_NUMBER,
    TOKEN_LITERAL,    /* a string or a character; a raw string starts with its prefix */
    TOKEN_PUNCTUATOR, /* "::", "->" or any other single byte */
    TOKEN_SPACE,      /* one byte, which may be a newline */
    TOKEN_SPLICE,     /* a backslash and the newline after it */
    TOKEN_COMMENT,
    TOKEN_END, /* empty */
} TokenKind;

typedef struct {
    TokenKind kind;
    bool in_system_header; /* set by preprocessed_tokens only */
    const char *start, *end;
} Token;

/* The token that starts at `at`. An unclosed literal ends with its line; an unclosed comment or
 * raw string ends with the text. */
Token token_read(const char *at, const char *end);

bool token_is(const Token *token, const char *text);

#endif
