/* Finding dates and the scratch folder in a line by their form. They are the same in all of a
 * night's runs, so no baseline could learn that they vary. */
#ifndef GPUREC_DRIFT_TEXT_DATES_H
#define GPUREC_DRIFT_TEXT_DATES_H

/* Writes HIDDEN_DATE into `text`, a copy of `shown`, wherever `shown` has one. What is
 * HIDDEN_IGNORED already stays so. */
void hide_dates(const char *shown, char *text);

#endif
