/* Bringing a database to the current format.
 *
 * An upgrade is one transaction, so a kill or a full disk leaves the old file as it was. A copy of
 * a file of format 1 stays beside it, as FILE.format-1. */
#ifndef GPUREC_STORE_UPGRADE_H
#define GPUREC_STORE_UPGRADE_H

#include "store/db.h"

enum { CURRENT_FORMAT = 3 };

/* Format 0 is a file with nothing in it yet. A foreign or newer file is an input error. */
bool format_read(Store *store, gint64 *format, GError **error);
/* Upgrades `file`, to which `store` is connected. */
bool upgrade_file(Store *store, const char *file, GError **error);
/* For a file that can't be written: connects `store` to a temporary database with all that
 * `file` holds, which is of this `format`. */
bool upgrade_privately(Store *store, const char *file, gint64 format, GError **error);

#endif
