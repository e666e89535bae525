/* The overview's parts on stdout, for people. Colour only adds to marks that are there anyway. */
#ifndef GPUREC_RENDER_OVERVIEW_TEXT_H
#define GPUREC_RENDER_OVERVIEW_TEXT_H

#include "model/overview.h"

/* Findings, changed lines (with `whole`, all lines), masks and causes. */
void print_standing(const Standing *standing, bool whole);

/* "12 results: 1 drift, 11 same" */
void print_tally(const GPtrArray *standings);

/* Each open one, or with `quiet_too` every one, and a tally. `unpaired` (char *) are the lessons
 * that only one of two runs has. */
void print_standings(const GPtrArray *standings, const GPtrArray *unpaired, bool quiet_too,
                     bool whole);
void print_comparisons(const GPtrArray *comparisons, bool whole);
/* One line, which points to the report. */
void print_overview(const Overview *overview, const char *index_path);
void print_gate(const Gate *gate);
/* `limit` is the most entries that each Timeline was loaded with. */
void print_timelines(const GPtrArray *timelines, guint limit);

/* "day04 on NVIDIA H200: it has not been recorded there". The caller frees it. */
char *obstacle_text(const Obstacle *obstacle);

/* A timing's value with its unit. The caller frees it. */
char *timing_text(const Timing *timing, double value);

/* "accepted by Ada: new toolkit", "adopted as the first passing result". The caller frees it. */
char *decision_text(const Decision *decision);

#endif
