#include "source/lexer.h"

#include <glib.h>
#include <string.h>

/* Each token but space, as the letter of its kind and then its text. */
static char *describe_tokens(const char *text) {
    static const char letters[] = {
        [TOKEN_WORD] = 'w',       [TOKEN_NUMBER] = 'n', [TOKEN_LITERAL] = 'l',
        [TOKEN_PUNCTUATOR] = 'p', [TOKEN_SPLICE] = 's', [TOKEN_COMMENT] = 'c'};
    /* With no NUL after it, so that a sanitizer sees a read past the end. */
    g_autofree char *exact = g_memdup2(text, strlen(text));
    const char *end = exact + strlen(text);
    GString *tokens = g_string_new(NULL);
    for (Token token = token_read(exact, end); token.kind != TOKEN_END;
         token = token_read(token.end, end)) {
        if (token.kind == TOKEN_SPACE)
            continue;
        g_string_append_printf(tokens, "%s%c=", tokens->len ? " " : "", letters[token.kind]);
        g_string_append_len(tokens, token.start, token.end - token.start);
    }
    return g_string_free(tokens, FALSE);
}

static void test_tokens(void) {
    static const char *const cases[][2] = {
        {"a::größe->$b<<1", "w=a p=:: w=größe p=-> w=$b p=< p=< n=1"},
        {"1'000.5f+'\\''", "n=1'000.5f p=+ l='\\''"},
        {"\"a\\\"/*\" L\"b\"", "l=\"a\\\"/*\" w=L l=\"b\""},
        {"u8R\"x()\"\n))x\" a", "l=u8R\"x()\"\n))x\" w=a"},
        {"R\"a\" f()", "l=R\"a\" w=f p=( p=)"},
        {"// a \\\n b\nc", "c=// a \\\n b w=c"},
        {"/*/ \" **/ a \\\n#", "c=/*/ \" **/ w=a s=\\\n p=#"},
        {"it's\na", "w=it l='s w=a"},
        {"\"a\\", "l=\"a\\"},
        {"R\"x(a)x", "l=R\"x(a)x"},
        {"R\"", "l=R\""},
        {"/* a *", "c=/* a *"},
        {"1'", "n=1 l='"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *tokens = describe_tokens(cases[i][0]);
        g_assert_cmpstr(tokens, ==, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/lexer/tokens", test_tokens);
    return g_test_run();
}
