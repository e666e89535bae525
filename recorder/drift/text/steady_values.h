/* Steady values: what looks like a measurement or like ambient text, yet was the same in every run
 * of the baseline. If an edit changes such a value, its looks don't excuse it.
 *
 * Call steady_values_unmask on a template before the edited lesson's outputs are held against it.
 * Everything is borrowed. */
#ifndef GPUREC_DRIFT_TEXT_STEADY_VALUES_H
#define GPUREC_DRIFT_TEXT_STEADY_VALUES_H

#include "drift/text/template.h"

/* The template was learned from `baseline`. `duel` has runs of the baseline's build, or is NULL.
 * Takes the masks off the steady values that all of tonight's runs changed, and returns what the
 * gravest change weighs: LEVEL_NOTE where there is none. */
Level steady_values_unmask(Template *template, const Result *baseline, const Result *tonight,
                           const Result *duel);

#endif
