/* Runs a built lesson once, in a scratch copy of its files.
 *
 * Fill in a Runner for the device and a Program for the lesson, and call runner_sample for each
 * run. Call it from one thread, with no build under way: after a run it kills every orphan. */
#ifndef GPUREC_EXECUTE_RUNNER_H
#define GPUREC_EXECUTE_RUNNER_H

#include "execute/builder.h"

enum { OUTPUT_LIMIT_BYTES = 8 << 20 };

/* All borrowed, and all but `scratch` may be NULL. */
typedef struct {
    const char *scratch;
    const char *card;      /* the one GPU that lessons see */
    const char *libraries; /* the toolkit's */
    const char *tracer;
    const char *no_tracer_reason;
} Runner;

/* A built lesson. All borrowed. */
typedef struct {
    const Recipe *recipe;
    const Product *product;
    const Rules *rules;
} Program;

/* The caller frees the sample, which is not assessed yet. An error is the machine's. */
Sample *runner_sample(const Runner *runner, const Program *program, bool traced, GError **error);

/* Runs it untraced behind the words of `wrapper`, with `slowdown` times its time-out.
 * The caller clears the outcome. */
bool runner_wrap(const Runner *runner, const Program *program, const char *const *wrapper,
                 double slowdown, Outcome *outcome, GError **error);

/* Whether it is run with SINGLE_QUEUE_VARIABLE set to 1, which halves CUDA's start-up. Only a
 * program with several streams could tell, so none that may have them is. */
bool runner_uses_single_queue(const Runner *runner, const Recipe *recipe);

#endif
