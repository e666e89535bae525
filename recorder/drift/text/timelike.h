/* What may rest on a clock or on the machine's state, though measures.h doesn't take it for a
 * measurement. It is a looser reading, for the checks that such a value would trip: bounds, and the
 * outputs of pinned runs. A steady value of a plain run is compared whatever these say.
 *
 * Call them in any order. They borrow the line. */
#ifndef GPUREC_DRIFT_TEXT_TIMELIKE_H
#define GPUREC_DRIFT_TEXT_TIMELIKE_H

#include "drift/text/line.h"

/* Whether the token is a number, nan or inf with such a word in its label or just after it. */
bool is_timelike(const Line *line, guint index);

/* The same by its label alone. */
bool label_is_timelike(const Line *line, guint index);

/* Whether any token from `start` up to `end` is such a word. */
bool line_has_timelike_word(const Line *line, guint start, guint end);

/* As "the GPU was faster" and "fastest block size: 256" do. */
bool line_ranks_times(const Line *line);

#endif
