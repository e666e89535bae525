/* What `run` says about one device's night: a line for each lesson as it is recorded, and at the
 * end a summary or a JSON document. */
#ifndef GPUREC_RENDER_NIGHT_REPORT_H
#define GPUREC_RENDER_NIGHT_REPORT_H

#include "model/result.h"

typedef struct NightReport NightReport;

/* Prints the heading. With `json` all text goes to stderr. A `check` records nothing. `evidence` is
 * the folder that holds the transcripts in place of the course, or NULL. Both `run` and `evidence`
 * are borrowed. */
NightReport *night_report_new(const Run *run, bool json, bool check, const char *evidence);
void night_report_free(NightReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NightReport, night_report_free)

/* `causes` holds the Causes that may explain it. `fix` mends its build, and may be NULL. */
void night_report_add(NightReport *report, const Result *result, const GPtrArray *causes,
                      const char *fix);

void night_report_summarize(const NightReport *report);

/* A new reference. `error` is what cut the night short, or NULL. */
json_t *night_report_json(const NightReport *report, const char *error);

ExitCode night_report_exit_code(const NightReport *report);

/* An array of each Cause's `what` and `summary`; a new reference. */
json_t *causes_json(const GPtrArray *causes);

#endif
