#include "store/stencil.h"

#include <stdbool.h>
#include <string.h>

enum { HOLE = '\1' };

/* With the spaces before it, since a column's padding changes with its value. 0 for no word. */
static size_t word_length(const char *text) {
    size_t spaces = strspn(text, " "), end = spaces;
    while (g_ascii_isalnum(text[end]) || text[end] == '-')
        end++;
    return end > spaces ? end : 0;
}

/* The view finds the holes in the stencil's JSON form, so nothing else may look like one there. */
static bool is_plain(const char *text, size_t size) {
    return size && g_utf8_validate_len(text, size, NULL) && !strchr(text, HOLE) &&
           !strstr(text, "u0001");
}

static bool cut_holes(const char *old, const char *new, GString *stencil, GString *words) {
    while (*old && *new) {
        size_t old_length = *old == HOLE ? 1 : word_length(old), length = word_length(new);
        if (!old_length && !length && *old == *new)
            old_length = length = MAX(MIN(strspn(old, " "), strspn(new, " ")), 1);
        if (!old_length || !length)
            return false;
        if (old_length == length && !memcmp(old, new, length)) {
            g_string_append_len(stencil, new, (gssize)length);
        } else {
            g_string_append_c(stencil, HOLE);
            g_string_append_printf(words, "%s%.*s", words->len ? "," : "", (int)length, new);
        }
        old += old_length;
        new += length;
    }
    return !*old && !*new;
}

GBytes *stencil_fit(GBytes *earlier, GBytes *output, char **words) {
    gsize size = 0;
    const char *text = g_bytes_get_data(output, &size);
    g_autoptr(GString) stencil = g_string_sized_new(size), holes = g_string_new(NULL);
    bool fits = earlier && g_bytes_get_size(earlier) && is_plain(text, size) &&
                cut_holes(g_bytes_get_data(earlier, NULL), text, stencil, holes) && holes->len;
    *words = fits ? g_strdup(holes->str) : NULL;
    return fits ? g_string_free_to_bytes(g_steal_pointer(&stencil)) : g_bytes_ref(output);
}

GBytes *stencil_fill(GBytes *stencil, const char *words) {
    if (!words)
        return g_bytes_ref(stencil);
    g_autoptr(GString) output = g_string_new(NULL);
    const char *text = g_bytes_get_size(stencil) ? g_bytes_get_data(stencil, NULL) : "";
    for (const char *hole; (hole = strchr(text, HOLE)); text = hole + 1) {
        size_t length = strcspn(words, ",");
        if (!length)
            return NULL;
        g_string_append_len(output, text, hole - text);
        g_string_append_len(output, words, (gssize)length);
        words += length + (words[length] == ',');
    }
    g_string_append(output, text);
    return *words ? NULL : g_string_free_to_bytes(g_steal_pointer(&output));
}
