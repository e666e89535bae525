/* zlib streams, with their state kept from one record to the next. `dictionary` may be NULL. */
#ifndef GPUREC_STORE_COMPRESSOR_H
#define GPUREC_STORE_COMPRESSOR_H

#include <glib.h>

/* How far back deflate can see, and so the most of a dictionary that is of use. */
enum { DICTIONARY_SIZE = 32 * 1024 };

typedef struct Compressor Compressor;

Compressor *compressor_new(void);
void compressor_free(Compressor *compressor);

GString *compressor_deflate(Compressor *compressor, const void *data, size_t size,
                            GBytes *dictionary);

/* Followed by an uncounted NUL. NULL unless it inflates to `full_size` and its checksum holds. */
GBytes *compressor_inflate(Compressor *compressor, const void *data, size_t size, gint64 full_size,
                           GBytes *dictionary);

#endif
