/* Finding dates and the scratch folder in a line by their form. They are the same in all of a
 * night's runs, so no baseline could learn that they vary. */
#ifndef GPUREC_DRIFT_TEXT_DATES_H
#define GPUREC_DRIFT_TEXT_DATES_H

#include <glib.h>
#include <stdbool.h>

/* Writes HIDDEN_DATE into `text`, a copy of `shown`, wherever `shown` has one. What is
 * HIDDEN_IGNORED already stays so. */
void hide_dates(const char *shown, char *text);

/* Whether a date, in any spelling, may be within a day of that moment (microseconds since 1970). */
bool date_is_near(const char *date, gint64 moment);
/* Whether it is only a time of day. */
bool date_is_clock(const char *date);

#endif
