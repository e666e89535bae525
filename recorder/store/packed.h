/* The compact form of a struct that the database keeps: its fields in the order of layout.h, with
 * no names. It is exact, whatever bytes the texts hold. */
#ifndef GPUREC_STORE_PACKED_H
#define GPUREC_STORE_PACKED_H

#include "store/layout.h"
#include "store/store.h"

/* Appends `value` to `out`. Large fields go into the store's contents, and leave their hash.
 * Fields whose addresses are in `apart`, which may be NULL, are packed as NULL or zero. */
bool pack(Store *store, const Layout *layout, const void *value, GHashTable *apart, GString *out,
          GError **error);

/* Fills `value`, which is fresh from its constructor and is safe to free after a failure. */
bool unpack(Store *store, const Layout *layout, GBytes *packed, void *value, GError **error);

/* The values alone of Timings. Unpacking is false unless there is exactly one for each. */
void pack_times(const GPtrArray *timings, GString *out);
bool unpack_times(const void *data, size_t size, GPtrArray *timings);

#endif
