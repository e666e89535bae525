/* What `diff`, `review`, `gate`, `history` and `report` print for people; overview_json.h has the
 * same for scripts. A command loads structs of model/overview.h through flows/review/, and passes
 * them to its function here. Arguments are borrowed, and all goes to stdout.
 *
 * `whole` is `diff --full`: it lifts the limits on how many lines are shown. Keep the store open
 * while printing, since a Standing reads a long output only then. */
#ifndef GPUREC_RENDER_OVERVIEW_TEXT_H
#define GPUREC_RENDER_OVERVIEW_TEXT_H

#include "model/overview.h"

/* `diff`: each open or unsure Standing in the order given, or with `quiet_too` every one, and then
 * a tally. `unpaired` (char *) are the lessons that only one of two runs has. */
void print_standings(const GPtrArray *standings, const GPtrArray *unpaired, bool quiet_too,
                     bool whole);

/* `review`: one Standing's findings, changed output, masks and causes. Its changed source lines
 * follow if standing_load_sources was called. */
void print_standing(const Standing *standing, bool whole);

/* `diff --across`: each Comparison in which models disagree, the largest difference first. */
void print_comparisons(const GPtrArray *comparisons, bool whole);

/* `gate`: each obstacle with the command that clears it, and the answer. */
void print_gate(const Gate *gate);

/* `history`. `limit` is the most entries that each Timeline was loaded with. */
void print_timelines(const GPtrArray *timelines, guint limit);

/* `report`: one line, which points to the pages. */
void print_overview(const Overview *overview, const char *index_path);

/* Phrases that the report's pages use too. The caller frees them. */

/* "day04 on NVIDIA H200: it has not been recorded there" */
char *obstacle_text(const Obstacle *obstacle);
/* `value` in the unit of `timing`. */
char *timing_text(const Timing *timing, double value);
/* "accepted by Ada: new toolkit", "adopted as the first passing result" */
char *decision_text(const Decision *decision);

#endif
