/* `error` events: which return values are failures, and how often each is written. Thread-safe. */
#ifndef GPUREC_TRACER_FAILURES_H
#define GPUREC_TRACER_FAILURES_H

#include <stdbool.h>

enum { FAILURES_REPEATS = 10 }; /* events for one call with one code */

/* Whether the runtime or driver call `function`, as CUPTI names it, returns an error code. */
bool failures_returns_code(const char *function);

/* Writes an event if `code`, returned by `function`, is a failure. `after` is the kernel that was
 * launched last, or NULL. */
void failures_report(const char *function, int code, const char *after);

/* The same, but silent if any call has reported `code`: for a failure found after the fact. */
void failures_report_unseen(const char *function, int code, const char *after);

#endif
