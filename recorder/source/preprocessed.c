#include "source/preprocessed.h"

#include <string.h>

/* Returns the end of the line. A line marker reads: # LINE "FILE" FLAGS, where the flag 3 stands
 * for a system header. */
static const char *read_directive(const char *hash, const char *end, bool *in_system_header) {
    const char *newline = memchr(hash, '\n', end - hash);
    end = newline ? newline : end;
    const char *quote = memchr(hash, '"', end - hash);
    if (quote && hash[1] == ' ') {
        const char *flags = token_read(quote, end).end;
        *in_system_header = memchr(flags, '3', end - flags) != NULL;
    }
    return end;
}

GArray *preprocessed_tokens(const char *text, size_t size) {
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    const char *end = text + size;
    bool in_system_header = false;
    Token token = token_read(text, end);
    for (; token.kind != TOKEN_END; token = token_read(token.end, end)) {
        token.in_system_header = in_system_header;
        if (*token.start == '#')
            token.end = read_directive(token.start, end, &in_system_header);
        else if (token.kind != TOKEN_SPACE && token.kind != TOKEN_SPLICE &&
                 token.kind != TOKEN_COMMENT)
            g_array_append_val(tokens, token);
    }
    return g_array_append_val(tokens, token);
}
