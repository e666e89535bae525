#include "base/text.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_printable(gunichar c) {
    bool reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_validate(c) && c != 0xfffe && c != 0xffff && !reorders_text &&
           (!g_unichar_iscntrl(c) || c == '\n' || c == '\t');
}

static bool is_plain_ascii(char c) {
    return c >= ' ' && c < 0x7f;
}

/* One character, made printable. */
typedef struct {
    char text[TEXT_WIDEST_CHARACTER];
    size_t length;
    size_t taken; /* of the bytes that it came from */
} Character;

static Character escape(guchar byte) {
    static const char hex[] = "0123456789abcdef";
    return (Character){{'\\', 'x', hex[byte >> 4], hex[byte & 15]}, 4, 1};
}

static Character read_character(const char *bytes, size_t size) {
    guchar first = (guchar)*bytes;
    gunichar c = first < 0x80 ? first : g_utf8_get_char_validated(bytes, (gssize)size);
    if (c == '\r' && size > 1 && bytes[1] == '\n')
        return (Character){"\n", 1, 2};
    if (!is_printable(c))
        return escape(first);
    Character character = {0};
    character.length = character.taken = (size_t)g_unichar_to_utf8(c, character.text);
    return character;
}

char *text_printable(const char *bytes, gssize size) {
    size_t length = size < 0 ? strlen(bytes) : (size_t)size;
    GString *text = g_string_sized_new(length);
    for (size_t at = 0; at < length;) {
        if (is_plain_ascii(bytes[at])) {
            g_string_append_c(text, bytes[at++]);
            continue;
        }
        Character character = read_character(bytes + at, length - at);
        g_string_append_len(text, character.text, (gssize)character.length);
        at += character.taken;
    }
    size_t used = text->len + 1;
    return g_realloc(g_string_free(text, FALSE), used);
}

char *text_of_bytes(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return text_printable(data, (gssize)size);
}

static bool starts_colour(const char *bytes, size_t size, size_t at) {
    return at + 1 < size && bytes[at] == '\x1b' && bytes[at + 1] == '[';
}

size_t text_skip_colours(const char *bytes, size_t size, size_t at) {
    while (starts_colour(bytes, size, at)) {
        for (at += 2; at < size && bytes[at] >= ' ' && bytes[at] < '@';)
            at++;
        at += at < size;
    }
    return at;
}

/* A colour may change between the bytes of one character. */
static Character read_across_colours(const char *bytes, size_t size, size_t at) {
    if (bytes[at] == '\r' && (at + 1 == size || bytes[at + 1] != '\n'))
        return (Character){" ", 1, 1};
    if ((guchar)bytes[at] < 0x80)
        return read_character(bytes + at, size - at);
    if ((guchar)bytes[at] < 0xc2 || (guchar)bytes[at] > 0xf4)
        return escape((guchar)bytes[at]); /* no character of UTF-8 starts so */
    char joined[TEXT_WIDEST_CHARACTER] = {0};
    size_t taken[TEXT_WIDEST_CHARACTER] = {0}, count = 0;
    for (size_t next = at; count < sizeof joined && next < size;
         next = text_skip_colours(bytes, size, next + 1)) {
        joined[count] = bytes[next];
        taken[count++] = next + 1 - at;
    }
    Character character = read_character(joined, count);
    character.taken = taken[character.taken - 1];
    return character;
}

size_t text_decode(const char *bytes, size_t size, size_t *position, char *out, size_t room) {
    size_t at = *position, length = 0;
    while (at < size && length + TEXT_WIDEST_CHARACTER <= room) {
        if (is_plain_ascii(bytes[at]) || bytes[at] == '\n') {
            out[length++] = bytes[at++];
            continue;
        }
        if (starts_colour(bytes, size, at)) {
            at = text_skip_colours(bytes, size, at);
            continue;
        }
        Character character = read_across_colours(bytes, size, at);
        memcpy(out + length, character.text, sizeof character.text);
        length += character.length;
        at += character.taken;
    }
    *position = at;
    return length;
}

char *text_without_colours(GBytes *output) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(output, &size);
    char *text = g_malloc(size * TEXT_WIDEST_CHARACTER + 1);
    size_t length = text_decode(bytes, size, &(size_t){0}, text, size * TEXT_WIDEST_CHARACTER);
    text[length] = '\0';
    return g_realloc(text, length + 1);
}

char *text_line(const char *text) {
    g_autofree char *printable = text_printable(text, -1);
    GString *line = g_string_new(printable);
    g_string_replace(line, "\n", "\\x0a", 0);
    g_string_replace(line, "\t", "\\x09", 0);
    return g_string_free(line, FALSE);
}

/* Whether the byte is left as a space, a tab or a newline in printable text. */
static bool is_blank(const char *text, size_t size, size_t at) {
    return text[at] == ' ' || text[at] == '\t' || text[at] == '\n' ||
           (text[at] == '\r' && at + 1 < size && text[at + 1] == '\n');
}

char *text_excerpt(const char *text, int width) {
    return text_excerpt_part(text, strlen(text), width);
}

char *text_excerpt_part(const char *text, size_t size, int width) {
    size_t start = 0, end = size;
    while (start < end && is_blank(text, size, start))
        start++;
    while (start < end && is_blank(text, size, end - 1))
        end--;
    size_t enough = MIN(end - start, ((size_t)width + 1) * TEXT_WIDEST_CHARACTER);
    g_autofree char *line = g_strdelimit(text_printable(text + start, (gssize)enough), "\n\t", ' ');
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

char *text_figure(double value, int digits) {
    return fabs(value) >= pow(10, digits - 1) && fabs(value) < 1e9
               ? g_strdup_printf("%.0f", value)
               : g_strdup_printf("%.*g", digits, value);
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

bool text_matches(GRegex **slot, const char *pattern, const char *text) {
    return g_regex_match(text_regex(slot, pattern), text, 0, NULL);
}

char *text_capture(GRegex **slot, const char *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(text_regex(slot, pattern), text, 0, &match) ? g_match_info_fetch(match, 1)
                                                                     : NULL;
}
