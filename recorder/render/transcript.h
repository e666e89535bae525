/* One result as a section of a transcript. The caller frees what is returned. */
#ifndef GPUREC_RENDER_TRANSCRIPT_H
#define GPUREC_RENDER_TRANSCRIPT_H

#include "model/result.h"

/* Printable, and ends with transcript_ending. */
char *transcript_section(const Result *result);

/* The section's last line, between two newlines. Nothing that a lesson prints can imitate it. */
char *transcript_ending(const Result *result);

#endif
