/* What `run --summary` writes, for a pull request or a job's summary. */
#ifndef GPUREC_RENDER_NIGHT_MARKDOWN_H
#define GPUREC_RENDER_NIGHT_MARKDOWN_H

#include <jansson.h>

/* `nights` is an array of what night_report_json returns. The caller frees the text. */
char *night_markdown(const json_t *nights);

#endif
