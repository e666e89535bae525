/* The text of a baseline file (model/baseline_file.h), which schemas/baseline.schema.json
 * describes. Whatever a function returns belongs to the caller. `name` is the file's path, for
 * messages. */
#ifndef GPUREC_STORE_BASELINE_JSON_H
#define GPUREC_STORE_BASELINE_JSON_H

#include "model/baseline_file.h"
#include "store/store.h"

enum { BASELINE_MIB_LIMIT = 64 };

char *baseline_file_text(const BaselineFile *file);

/* A file that is altered, newer or in conflict is an input error. Other JSON is none of gpurec's,
 * and gives NULL with no error. Line ends, indentation and a byte order mark change nothing. */
bool baseline_file_parse(const char *name, GBytes *text, BaselineFile **file, GError **error);

/* Sets the file's record, from what bundle_of_decisions returned. */
void baseline_file_set_record(BaselineFile *file, GBytes *bundle);

/* Adds its record to the store, as filed decisions. The caller has begun a transaction. */
bool baseline_file_import(Store *store, const char *name, const BaselineFile *file, GError **error);

#endif
