/* "runs" in lesson.json: several named runs of one program, each of which is a lesson. */
#ifndef GPUREC_LESSON_RUNS_H
#define GPUREC_LESSON_RUNS_H

#include "lesson/settings.h"

/* The lesson's document as it holds for one of its runs. The caller releases it. */
json_t *runs_settings(const json_t *lesson, const char *name);

/* The run commands (GStrv) of the document and of its named runs. The caller frees the array. */
GPtrArray *runs_commands(const json_t *lesson);

#endif
