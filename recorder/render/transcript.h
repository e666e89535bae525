/* One result as a section of a transcript. The caller frees what is returned. */
#ifndef GPUREC_RENDER_TRANSCRIPT_H
#define GPUREC_RENDER_TRANSCRIPT_H

#include "model/result.h"

/* How the first and the last line of a section start. flows/sections.h reads them back. */
#define TRANSCRIPT_RUN "==== run "
#define TRANSCRIPT_RETRACTION "==== retraction of run "
#define TRANSCRIPT_END "==== end of "
enum { TRANSCRIPT_LABEL_WIDTH = 14 };

/* Both are printable. Nothing that a lesson prints can imitate their first or last line. */
char *transcript_section(const Result *result);
char *transcript_retraction(const Retraction *retraction);

#endif
