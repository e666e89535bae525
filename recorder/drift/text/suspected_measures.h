/* Suspected measurements: steady numbers that nothing masks, but whose surroundings speak of time,
 * speed or the machine, as in "900 cycles, or 28.1 per load". They are still compared. A change in
 * them alone is no alarm unless there is an edit to blame.
 *
 * Call it for a line that doesn't fit its template. It borrows its arguments. */
#ifndef GPUREC_DRIFT_TEXT_SUSPECTED_MEASURES_H
#define GPUREC_DRIFT_TEXT_SUSPECTED_MEASURES_H

#include "drift/text/line_template.h"

/* Whether such numbers, and nothing else, keep the line from fitting. `header` is that of the table
 * that the baseline's line stands in, or NULL. */
bool differs_in_suspected_measures(LineTemplate *before, const TableHeader *header, Line *after,
                                   const Allowance *allowance);

#endif
