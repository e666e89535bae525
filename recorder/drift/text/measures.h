/* Telling measurements from facts by their units: after the value, in its label, or in the header
 * of its column. Repeated runs can't: a coarse time may be steady on one card and not the next.
 *
 * Call measures_read on a line, with the TableHeader of the table that it stands in, if any.
 * output.h knows which that is, and makes the call for a line of an output. */
#ifndef GPUREC_DRIFT_TEXT_MEASURES_H
#define GPUREC_DRIFT_TEXT_MEASURES_H

#include "drift/text/line.h"

/* What a token's surroundings say that it is. */
typedef enum {
    MEASURE_NONE,
    MEASURE_TIME,
    MEASURE_TIME_UNIT,
    MEASURE_RATE,
    MEASURE_RATIO, /* a speed-up, a share of a peak, or a count of cycles */
    MEASURE_ADDRESS,
    MEASURE_MACHINE, /* free memory, or a sensor's column in a table */
} Measure;

/* One token's Measure, and where its unit is for measures_unit to find. */
typedef struct Reading {
    guint16 measure : 3;
    gint16 unit_distance : 6; /* in tokens; 0 where the line names no unit */
    guint16 header_cell : 7;  /* 0 unless the header said so */
} Reading;

/* What each column of a table measures. It holds a reference to the line. */
typedef struct TableHeader TableHeader;
bool line_is_table_header(Line *line);
TableHeader *table_header_new(Line *line);
void table_header_free(TableHeader *header);
const Line *table_header_line(const TableHeader *header);

/* A Reading for each token; the caller frees them. `header` may be NULL. */
Reading *measures_read(Line *line, const TableHeader *header);

/* The word that names the unit of the time or rate at `index`, or NULL. */
const Token *measures_unit(const Line *line, const TableHeader *header, Reading reading,
                           guint index);

/* Quick, and true of every line that has a MEASURE_TIME_UNIT. */
bool line_may_have_time_unit(const Line *line);

/* The nanoseconds in the unit that the token names, or 0. */
double time_unit_ns(const Token *token);

/* Whether the label from token `start` up to `end` is that of a time which was set, not measured.
 */
bool line_names_setting(const Line *line, guint start, guint end);
bool token_is_length(const Token *token);

/* Whether the line tells one card from another of its model, by a UUID or a bus id. */
bool line_names_card(const Line *line);

#endif
