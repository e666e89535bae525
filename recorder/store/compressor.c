#include "store/compressor.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GREATEST_RATIO = 1032 }; /* of deflate */

struct Compressor {
    z_stream deflater, inflater;
};

Compressor *compressor_new(void) {
    Compressor *compressor = g_new0(Compressor, 1);
    if (deflateInit(&compressor->deflater, Z_DEFAULT_COMPRESSION) != Z_OK ||
        inflateInit(&compressor->inflater) != Z_OK)
        g_error("out of memory");
    return compressor;
}

void compressor_free(Compressor *compressor) {
    deflateEnd(&compressor->deflater);
    inflateEnd(&compressor->inflater);
    g_free(compressor);
}

static void aim(z_stream *stream, const void *from, size_t size, void *to, size_t room) {
    stream->next_in = from;
    stream->avail_in = size;
    stream->next_out = to;
    stream->avail_out = room;
}

GString *compressor_deflate(Compressor *compressor, const void *data, size_t size,
                            GBytes *dictionary) {
    z_stream *stream = &compressor->deflater;
    deflateReset(stream);
    if (dictionary)
        deflateSetDictionary(stream, g_bytes_get_data(dictionary, NULL),
                             g_bytes_get_size(dictionary));
    size_t room = deflateBound(stream, size);
    GString *deflated = g_string_sized_new(room);
    aim(stream, data, size, deflated->str, room);
    if (deflate(stream, Z_FINISH) != Z_STREAM_END)
        g_error("cannot deflate %zu bytes", size);
    return g_string_set_size(deflated, stream->total_out);
}

GBytes *compressor_inflate(Compressor *compressor, const void *data, size_t size, gint64 full_size,
                           GBytes *dictionary) {
    if (full_size < 0 || full_size > G_MAXINT || (size_t)full_size / GREATEST_RATIO > size)
        return NULL;
    z_stream *stream = &compressor->inflater;
    g_autofree char *full = g_malloc(full_size + 1);
    inflateReset(stream);
    aim(stream, data, size, full, full_size);
    int status = inflate(stream, Z_FINISH);
    if (status == Z_NEED_DICT && dictionary &&
        inflateSetDictionary(stream, g_bytes_get_data(dictionary, NULL),
                             g_bytes_get_size(dictionary)) == Z_OK)
        status = inflate(stream, Z_FINISH);
    if (status != Z_STREAM_END || stream->avail_out)
        return NULL;
    full[full_size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&full), full_size);
}
