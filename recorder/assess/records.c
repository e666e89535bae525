#include "assess/records.h"

#include <stdbool.h>
#include <string.h>

#define CURLY_APOSTROPHE "\xe2\x80\x99"

static bool is_name_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* Whether a quoted key, as JSON and Python print it, starts the line or follows a brace. */
static bool is_json(const char *line) {
    const char *brace = strchr(line, '{'), *first = line + strspn(line, " \t");
    const char *key = is_quote(*first) || !brace ? first : brace + 1 + strspn(brace + 1, " ");
    const char *end = is_quote(*key) ? strchr(key + 1, *key) : NULL;
    return end && end[1 + strspn(end + 1, " ")] == ':';
}

/* A name that is a key is spelled as words. The names of CUDA's errors stay whole. */
static const char *spell_name(GString *out, const char *name) {
    const char *end = name;
    bool has_small_letter = false;
    for (; is_name_character(*end); end++)
        has_small_letter |= *end >= 'a' && *end <= 'z';
    const char *next = end + is_quote(*end);
    next += *next == ' ';
    bool is_key = *next == ':' || *next == '=';
    bool is_zero = is_key && next[1 + (next[1] == ' ')] == '0';
    if (!is_key || !(has_small_letter || is_zero) ||
        !strncmp(name, "cudaError", strlen("cudaError"))) {
        g_string_append_len(out, name, end - name);
        return end;
    }
    for (const char *at = name; at < end; at++) {
        bool is_nan = at > name + 1 && !strncmp(at - 2, "NaN", 3);
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]) && !is_nan)
            g_string_append_c(out, ' ');
        g_string_append_c(out, *at == '_' ? ' ' : *at);
    }
    return end;
}

static void end_field(GString *out) {
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    if (out->len && out->str[out->len - 1] != ';')
        g_string_append_c(out, ';');
    if (out->len)
        g_string_append_c(out, ' ');
}

/* The digits of an object's first value, where that is a count above zero. */
static size_t first_count(const char *inside, const char **digits) {
    const char *colon = inside + strcspn(inside, ":}\n");
    if (*colon != ':')
        return 0;
    *digits = colon + 1 + strspn(colon + 1, " ");
    size_t length = strspn(*digits, "0123456789");
    return **digits != '0' && strchr(",} \n", (*digits)[length]) ? length : 0;
}

/* What follows a key. An empty value is "none", and a list that holds more than numbers is "some".
 * An object that starts with a count has that value, and the key of any other is dropped. */
static const char *spell_value(GString *out, const char *value, const char *rest) {
    value += strspn(value, " ");
    bool opens = *value == '[' || *value == '{';
    const char *inside = opens ? value + 1 + strspn(value + 1, " ") : value;
    if (opens && !*inside)
        inside = rest + strspn(rest, " \t\n");
    const char *digits = NULL;
    size_t length = *value == '{' ? first_count(inside, &digits) : 0;
    if (length) {
        g_string_append_len(g_string_append(out, " = "), digits, (gssize)length);
    } else if (opens ? *inside == ']' || *inside == '}' : is_quote(*value) && value[1] == *value) {
        g_string_append(out, " = none");
    } else if (*value == '{') {
        const char *field = memrchr(out->str, ';', out->len);
        g_string_truncate(out, field ? (gsize)(field - out->str) : 0);
    } else if (opens && (is_quote(*inside) || *inside == '{')) {
        g_string_append(out, " = some");
    } else {
        g_string_append(out, " = ");
        return value + opens;
    }
    return value;
}

/* Spells the punctuation at `at`, which is outside a string, or returns NULL. */
static const char *spell_json_mark(GString *out, const char *at, const char *rest) {
    if (*at == ':' && is_quote(at[-1 - (at[-1] == ' ')]))
        return spell_value(out, at + 1, rest);
    if (!strchr("{}[],", *at))
        return NULL;
    end_field(out);
    return at + 1 + strspn(at + 1, " ");
}

/* Spells one character, gap or name. */
static const char *spell_text(GString *out, const char *at) {
    if (is_name_character(*at))
        return spell_name(out, at);
    if (*at == ' ' || *at == '\t') {
        size_t gap = strspn(at, " \t");
        if (out->len)
            g_string_append(out, gap > 1 || *at == '\t' ? "  " : " ");
        return at + gap;
    }
    if (at[0] == '\\' && at[1] == 'x' && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3])) {
        end_field(out);
        return at + strlen("\\x0d");
    }
    if (*at == '"')
        return at + 1;
    bool curly = !strncmp(at, CURLY_APOSTROPHE, strlen(CURLY_APOSTROPHE));
    g_string_append_c(out, curly ? '\'' : *at);
    return at + (curly ? strlen(CURLY_APOSTROPHE) : 1);
}

void record_spell(GString *out, const char *line, const char *rest) {
    g_string_truncate(out, 0);
    bool json = is_json(line);
    char quote = 0;
    for (const char *at = line, *next; *at; at = next) {
        if (json && (quote ? *at == quote && at[-1] != '\\' : is_quote(*at))) {
            quote = quote ? 0 : *at;
            next = at + 1;
        } else if (!json || quote || (*at == ':' && at < line + 2) ||
                   !(next = spell_json_mark(out, at, rest))) {
            next = spell_text(out, at);
        }
    }
    while (out->len && strchr(json ? "; " : " ", out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
}
