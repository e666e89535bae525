#include "render/terminal.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

const char *paint(Style style) {
    static const char *const escapes[] = {[STYLE_PLAIN] = "\033[0m",
                                          [STYLE_BOLD] = "\033[1m",
                                          [STYLE_FAINT] = "\033[2m",
                                          [STYLE_REMOVED] = "\033[1;31m",
                                          [STYLE_ADDED] = "\033[1;32m"};
    const char *refusal = g_getenv("NO_COLOR");
    bool wanted = !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return wanted && isatty(STDOUT_FILENO) ? escapes[style] : "";
}

void print_line(Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_line(raw);
    bool styled = style != STYLE_PLAIN;
    printf("%s%s%s\n", styled ? paint(style) : "", text, styled ? paint(STYLE_PLAIN) : "");
}
