/* Digesting memory, and keeping its bytes for the recorder.
 *
 * Where $GPUREC_VALUES names a folder, the bytes go into a file there that is named after their
 * XXH3 digest, unless it exists. So a night on which nothing has changed writes nothing. */
#ifndef GPUREC_TRACER_CAPTURE_VALUES_H
#define GPUREC_TRACER_CAPTURE_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `layers` of `rows` of `width` bytes. */
typedef struct {
    const char *start;
    size_t width, rows, layers;
    size_t row_pitch, layer_pitch;
} Region;

/* Copies from the device to the host. False where it can't. */
typedef bool DeviceReader(void *to, uintptr_t from, size_t bytes);

size_t region_bytes(const Region *region);

/* Sets `*xxh3`, and `*legacy` unless it is NULL. `reader` is NULL for the host's memory. Where
 * `type` is NULL the bytes may hold pointers, which are masked. False where they can't be read. */
bool values_digest(const Region *region, DeviceReader *reader, const char *type, uint64_t *xxh3,
                   uint64_t *legacy);
/* Writes the file for the digest that values_digest gave. Past a budget, or on a full disk, there
 * is none, and the recorder then says that it lacks the values. */
void values_keep(const Region *region, DeviceReader *reader, const char *type, uint64_t xxh3);

#endif
