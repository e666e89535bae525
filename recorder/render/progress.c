#include "render/progress.h"

#include "base/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool showing;

void progress_show(const char *format, ...) {
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || !g_strcmp0(g_getenv("TERM"), "dumb"))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_excerpt(text, window.ws_col > 10 ? window.ws_col - 1 : 79);
    fflush(stdout);
    fprintf(stderr, "\r%s\x1b[K", line);
    showing = true;
}

void progress_clear(void) {
    if (showing)
        fputs("\r\x1b[K", stderr);
    showing = false;
}
