/* Telling measurements from facts by their units: after the value, in its label, or in the header
 * of its column. Repeated runs can't: a coarse time may be steady on one card and not the next. */
#ifndef GPUREC_DRIFT_TEXT_MEASURES_H
#define GPUREC_DRIFT_TEXT_MEASURES_H

#include "drift/text/page.h"

/* Sets `measure` and `unit` in the page's tokens. */
void mark_measures(Page *page);

/* The nanoseconds in the unit that the token names, or 0. */
double time_unit_ns(const Token *token);

/* Whether the line tells one card from another of its model, by a UUID or a bus id. */
bool line_names_card(const Line *line);

#endif
