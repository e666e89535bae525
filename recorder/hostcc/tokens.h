/* Preprocessed C++ as tokens: just enough to tell code from literals, comments and line markers. */
#ifndef GPUREC_HOSTCC_TOKENS_H
#define GPUREC_HOSTCC_TOKENS_H

#include <glib.h>
#include <stdbool.h>

typedef enum { TOKEN_WORD, TOKEN_LITERAL, TOKEN_MARK, TOKEN_END } TokenKind;

/* Points into the text that was split. A mark is one character, "::" or "->". */
typedef struct {
    TokenKind kind;
    bool in_system_header;
    const char *start;
    const char *end;
} Token;

/* Any bytes will do. The array ends with an empty TOKEN_END, and the caller frees it. */
GArray *tokens_split(const char *text, size_t size);

bool token_is(const Token *token, const char *text);

#endif
