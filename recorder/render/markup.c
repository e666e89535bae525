#include "render/markup.h"

#include "base/text.h"

#include <string.h>

static void append_text(GString *out, const char *text) {
    g_autofree char *printable = text_printable(text, -1);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

/* Plots are mostly numbers, and g_string_append_printf allocates for each. */
static void append_number(GString *out, gint64 number) {
    char digits[24], *first = digits + sizeof digits;
    for (gint64 rest = ABS(number); rest || first == digits + sizeof digits; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (number < 0)
        *--first = '-';
    g_string_append_len(out, first, digits + sizeof digits - first);
}

void markup(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *percent; (percent = strchr(format, '%')); format = percent + 2) {
        g_string_append_len(out, format, percent - format);
        g_assert(percent[1] && strchr("sdu", percent[1]));
        if (percent[1] == 's')
            append_text(out, va_arg(arguments, const char *));
        else if (percent[1] == 'd')
            append_number(out, va_arg(arguments, int));
        else
            append_number(out, (gint64)va_arg(arguments, unsigned));
    }
    g_string_append(out, format);
    va_end(arguments);
}
