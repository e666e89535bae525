#include "render/markdown.h"

#include "base/text.h"

#include <string.h>

void markdown(GString *out, const char *before, const char *text) {
    g_string_append(out, before);
    g_autofree char *line = text_line(text);
    for (const char *c = line; *c; c++) {
        bool starts_link = g_str_has_prefix(c, "://") ||
                           (*c == '.' && c - line >= 3 && !g_ascii_strncasecmp(c - 3, "www", 3));
        if (*c == '<')
            g_string_append(out, "&lt;");
        else if (starts_link || strchr("\\`*_[]|~$#&@", *c))
            g_string_append_printf(out, "\\%c", *c);
        else
            g_string_append_c(out, *c);
    }
}
