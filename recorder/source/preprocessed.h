/* The output of a preprocessor as a list of tokens, for the host back end to rewrite. */
#ifndef GPUREC_SOURCE_PREPROCESSED_H
#define GPUREC_SOURCE_PREPROCESSED_H

#include "source/lexer.h"

#include <glib.h>

/* Every Token but space, comments, pragmas and line markers, and then one TOKEN_END. The caller
 * frees the array, and keeps `text` for as long. */
GArray *preprocessed_tokens(const char *text, size_t size);

#endif
