#include "base/words.h"

#include <string.h>

GPtrArray *split_words(const char *text) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (size_t length; *(text += strspn(text, " \t\n")); text += length) {
        length = strcspn(text, " \t\n");
        g_ptr_array_add(words, g_strndup(text, length));
    }
    return words;
}

bool word_listed(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}
