/* Runs a built lesson once, in a scratch copy of its files.
 *
 * Fill in a Runner for the device and a Program for the lesson, and call runner_sample for each
 * run. After a run it kills every orphan, so nothing else may be running. Runs side by side are the
 * exception: any number of threads may make them, and the caller kills the orphans at the end. */
#ifndef GPUREC_EXECUTE_RUNNER_H
#define GPUREC_EXECUTE_RUNNER_H

#include "execute/builder.h"

enum { OUTPUT_LIMIT_BYTES = 8 << 20 };

/* All borrowed, and all but `scratch` may be NULL. */
typedef struct {
    const char *scratch;
    const char *card;             /* the one GPU that lessons see */
    const char *libraries;        /* the toolkit's */
    const char *tracer;           /* or the sentinel in its place */
    const char *no_tracer_reason; /* set unless `tracer` is the real one */
    const char *pin;              /* the library that pins seeds */
    const char *values;           /* the value cache */
    const Python *python;
} Runner;

/* A built lesson. All borrowed. */
typedef struct {
    const Recipe *recipe;
    const Product *product;
    const Rules *rules;
    bool unpinned; /* it fails with its seeds pinned, or if Python, with its arrays watched */
} Program;

typedef struct {
    bool traced; /* and pinned, where it can be */
    int repeat;  /* from 1 on, a plain run's time of day is moved, so that it draws other seeds */
    bool side_by_side;
    const char *steps; /* to look at memory after every launch: the folder for its values */
} RunMode;

/* The caller frees the sample, which is not assessed yet. An error is the machine's. */
Sample *runner_sample(const Runner *runner, const Program *program, RunMode mode, GError **error);

/* Whether its traced runs are pinned. */
bool runner_pins(const Runner *runner, const Program *program);
/* Whether RunMode's `repeat` is sure to reach it. A script or a static program keeps its clock. */
bool runner_moves_clock(const Runner *runner, const Program *program);

/* Runs it untraced behind the words of `wrapper`, for at most `seconds`.
 * The caller clears the outcome. */
bool runner_wrap(const Runner *runner, const Program *program, const char *const *wrapper,
                 double seconds, RunMode mode, Outcome *outcome, GError **error);

/* Whether it is run with SINGLE_QUEUE_VARIABLE set to 1, which halves CUDA's start-up. Only a
 * program with several streams could tell, so none that may have them is. */
bool runner_uses_single_queue(const Runner *runner, const Recipe *recipe);

#endif
