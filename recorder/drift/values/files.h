/* Comparing two versions of a file that a lesson wrote: pictures by pixel, and text by the rules
 * for output. Each function returns a new Difference with no digests, or NULL where the file is not
 * of its kind. */
#ifndef GPUREC_DRIFT_VALUES_FILES_H
#define GPUREC_DRIFT_VALUES_FILES_H

#include "model/result.h"

/* Beyond these sizes, a file is compared as bytes. */
enum { LARGEST_TEXT_FILE = 8 << 20, LARGEST_PICTURE_FILE = 64 << 20 };

/* PNM, PNG or BMP, of up to 48 MiB once decoded. */
Difference *pictures_compare(GBytes *before, GBytes *after, const Rules *rules);

bool file_is_picture(GBytes *content);
/* UTF-8, and no picture. */
bool file_is_text(GBytes *content);
/* `versions` holds the GBytes of each of the baseline's runs, which teach what varies. */
Difference *texts_compare(const GPtrArray *versions, GBytes *after, const Rules *rules);

#endif
