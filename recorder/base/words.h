/* Lists of words that are separated by spaces. */
#ifndef GPUREC_BASE_WORDS_H
#define GPUREC_BASE_WORDS_H

#include <glib.h>
#include <stdbool.h>

/* The words (char *) between spaces, with no regard to quotes. The caller frees the array. */
GPtrArray *split_words(const char *text);

/* Whether `word` is in a list that is separated by spaces. */
bool word_listed(const char *list, const char *word);

#endif
