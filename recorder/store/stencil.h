/* An output as a stencil, which holds the text that stays the same from night to night, and the
 * words that fill its holes. It costs as little as deflate, and the view `outputs` can undo it.
 *
 * "took 1.25 ms" and "took 1.31 ms" share the stencil "took 1.\1 ms", with the words "25" and "31".
 * Whatever a function returns belongs to the caller. */
#ifndef GPUREC_STORE_STENCIL_H
#define GPUREC_STORE_STENCIL_H

#include <glib.h>

/* The stencil for `output`: `earlier` (a stencil, or NULL) with more holes where needed. `*words`
 * gets what fills them, with commas between. Where the two differ in more than words, the stencil
 * is `output` itself and `*words` is NULL. */
GBytes *stencil_fit(GBytes *earlier, GBytes *output, char **words);
/* The output again, followed by an uncounted NUL. NULL unless there is a word for each hole. */
GBytes *stencil_fill(GBytes *stencil, const char *words);

#endif
