/* Finds the source lines that differ between two recipes, to show beside their drift. */
#ifndef GPUREC_FLOWS_SOURCES_H
#define GPUREC_FLOWS_SOURCES_H

#include "model/source_diff.h"
#include "store/store.h"

/* NULL where no file differs, or a recipe is NULL. The caller frees the diff.
 *
 * Only the files that differ are read from the store. One that can't be read is named, and is no
 * error. Unless `whole` is set, the diff holds the first lines of the first few files.
 *
 * A recipe's files have no Verified stamp. To match an editor, the line numbers count the stamp
 * that the file has under `checkout`, the course's root. Where that is NULL, they count the stamp
 * that `after` knows of. */
SourceDiff *sources_compare(Store *store, const char *checkout, const Recipe *before,
                            const Recipe *after, bool whole);

#endif
