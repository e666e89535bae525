/* Reading what the first release stored, in which a result's facts and verdict were one record. */
#ifndef GPUREC_STORE_FORMAT1_H
#define GPUREC_STORE_FORMAT1_H

#include "store/store.h"

/* Each completes a record that was read with its layout of format 1. */
void format1_convert_result(Result *result);
/* `named` is the result that it names, or NULL. */
void format1_convert_decision(Decision *decision, const Result *named);

/* Adds all that the database `old` holds to `store`, in the transaction that is open there. */
bool format1_copy(Store *old, Store *store, GError **error);

#endif
