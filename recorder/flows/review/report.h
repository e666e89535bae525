/* Writing the report's files. */
#ifndef GPUREC_FLOWS_REVIEW_REPORT_H
#define GPUREC_FLOWS_REVIEW_REPORT_H

#include "flows/review/overview.h"

/* Writes index.html, summary.md, junit.xml and a page for each of the Cells into `folder`, and
 * removes the pages that only an earlier report had. Other files there are left alone. */
bool report_write(const Workspace *workspace, const GPtrArray *cells, const Overview *overview,
                  const char *folder, GError **error);

#endif
