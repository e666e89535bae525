/* The trace file. Lines reach it whole, in one append, so threads and processes may share it. */
#ifndef GPUREC_TRACER_OUTPUT_H
#define GPUREC_TRACER_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Events under construction: print whole lines to `stream`. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} Lines;

/* Writes the `begin` event to `path`, which need not exist. False if it can't be written. */
bool output_begin(const char *path);

/* Writes the `end` event, unless something was lost on the way to the file. */
void output_end(void);

/* Writes an `incomplete` event, once for each reason. */
void output_incomplete(const char *reason);

/* On success the caller must call lines_commit, which appends the lines and frees them. */
bool lines_open(Lines *lines);
void lines_commit(Lines *lines);

/* Prints `text` as a JSON string, or null for NULL. */
void lines_string(Lines *lines, const char *text);

#endif
