#include "base/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_printable(gunichar c) {
    bool reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_validate(c) && c != 0xfffe && c != 0xffff && !reorders_text &&
           (!g_unichar_iscntrl(c) || c == '\n' || c == '\t');
}

char *text_printable(const char *bytes, gssize size) {
    size_t length = size < 0 ? strlen(bytes) : (size_t)size;
    GString *text = g_string_sized_new(length);
    for (size_t at = 0; at < length;) {
        const char *next = bytes + at;
        gunichar c = (guchar)*next < 0x80 ? (gunichar)*next
                                          : g_utf8_get_char_validated(next, (gssize)(length - at));
        if (c >= ' ' && c < 0x7f) {
            g_string_append_c(text, *next);
            at++;
        } else if (c == '\r' && at + 1 < length && next[1] == '\n') {
            at++;
        } else if (is_printable(c)) {
            g_string_append_unichar(text, c);
            at += (size_t)(g_utf8_next_char(next) - next);
        } else {
            static const char hex[] = "0123456789abcdef";
            char escape[] = {'\\', 'x', hex[(guchar)*next >> 4], hex[*next & 15]};
            g_string_append_len(text, escape, sizeof escape);
            at++;
        }
    }
    return g_string_free(text, FALSE);
}

char *text_of_bytes(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return text_printable(data, (gssize)size);
}

char *text_without_colours(GBytes *output) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(output, &size);
    g_autoptr(GString) plain = g_string_sized_new(size);
    for (gsize at = 0; at < size; at++) {
        if (bytes[at] == '\x1b' && at + 1 < size && bytes[at + 1] == '[') {
            for (at += 2; at < size && bytes[at] >= ' ' && bytes[at] < '@';)
                at++;
        } else {
            bool lone_return = bytes[at] == '\r' && (at + 1 == size || bytes[at + 1] != '\n');
            g_string_append_c(plain, lone_return ? ' ' : bytes[at]);
        }
    }
    return text_printable(plain->str, (gssize)plain->len);
}

char *text_line(const char *text) {
    g_autofree char *printable = text_printable(text, -1);
    GString *line = g_string_new(printable);
    g_string_replace(line, "\n", "\\x0a", 0);
    g_string_replace(line, "\t", "\\x09", 0);
    return g_string_free(line, FALSE);
}

char *text_excerpt(const char *text, int width) {
    g_autofree char *line = g_strstrip(g_strdelimit(text_printable(text, -1), "\n\t", ' '));
    if (g_utf8_strlen(line, -1) <= width)
        return g_steal_pointer(&line);
    *g_utf8_offset_to_pointer(line, width - 3) = '\0';
    return g_strconcat(line, "...", NULL);
}

char *text_command(const char *const *argv) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=./,:@%";
    GString *command = g_string_new(NULL);
    for (const char *const *word = argv; *word; word++) {
        bool needs_quotes = !**word || (*word)[strspn(*word, plain)];
        g_autofree char *typed = needs_quotes ? g_shell_quote(*word) : g_strdup(*word);
        g_string_append_printf(command, "%s%s", word == argv ? "" : " ", typed);
    }
    return g_string_free(command, FALSE);
}

char *text_duration(double ns) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        ns /= 1000;
    return g_strdup_printf(ns >= 999.5 ? "%.0f %s" : "%.3g %s", ns, units[unit]);
}

char *text_moment(gint64 microseconds) {
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(microseconds / G_USEC_PER_SEC);
    return moment ? g_date_time_format(moment, "%Y-%m-%dT%H:%M:%SZ") : g_strdup("unknown");
}

/* Drops the return type and the parameters, which lie outside every template bracket. */
static char *bare_name(const char *signature) {
    g_autoptr(GString) name = g_string_new(signature);
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    const char *start = name->str, *end = start;
    for (int depth = 0; *end && (*end != '(' || depth > 0); end++) {
        depth += (*end == '<') - (*end == '>');
        if (*end == ' ' && depth == 0)
            start = end + 1;
    }
    return g_strndup(start, (gsize)(end - start));
}

char *text_kernel_name(const char *mangled) {
    static char *(*demangle)(const char *, char *, size_t *, int *);
    if (!g_str_has_prefix(mangled, "_Z"))
        return g_strdup(mangled);
    /* Loaded on demand: the recorder itself needs no C++ runtime. */
    void *library = demangle ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        *(void **)&demangle = dlsym(library, "__cxa_demangle");
    char *signature = demangle ? demangle(mangled, NULL, NULL, NULL) : NULL;
    char *name = signature ? bare_name(signature) : g_strdup(mangled);
    free(signature);
    return name;
}

const char *text_plural(gint64 count) {
    return count == 1 ? "" : "s";
}

G_GNUC_PRINTF(2, 0) static void say_to(FILE *stream, const char *format, va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *text = text_printable(raw, -1);
    fputs(text, stream);
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_to(stdout, format, arguments);
    va_end(arguments);
}

void say_aside(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    say_to(stderr, format, arguments);
    va_end(arguments);
}

GRegex *text_regex(GRegex **slot, const char *pattern) {
    if (g_once_init_enter(slot)) {
        g_autoptr(GError) error = NULL;
        GRegex *regex = g_regex_new(pattern, G_REGEX_RAW, 0, &error);
        g_assert_no_error(error);
        g_once_init_leave(slot, regex);
    }
    return *slot;
}
