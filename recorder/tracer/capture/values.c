#include "values.h"

#include "../digest.h"
#include "allocations.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { PIECE_BYTES = 4 << 20, MOST_FILES_KEPT = 8192 };
static const uint64_t most_bytes_kept = (uint64_t)2 << 30, least_free_bytes = 256 << 20;

typedef bool PieceSink(const void *piece, size_t bytes, void *context);

size_t region_bytes(const Region *region) {
    return region->width * region->rows * region->layers;
}

static const char *row_start(const Region *region, size_t row) {
    return region->start + row / region->rows * region->layer_pitch +
           row % region->rows * region->row_pitch;
}

/* Where the piece can be read: at `from` itself, or in `room`. NULL where it can't. */
static const void *fetch_piece(const char *from, size_t bytes, DeviceReader *reader,
                               const char *type, char *room) {
    if (reader && !reader(room, (uintptr_t)from, bytes))
        return NULL;
    const char *piece = reader ? room : from;
    if (type)
        return piece;
    allocations_lock();
    bool masked = allocations_mask_pointers(piece, bytes, room);
    allocations_unlock();
    return masked ? room : piece;
}

static bool visit_pieces(const Region *region, DeviceReader *reader, const char *type,
                         PieceSink *sink, void *context) {
    size_t most = region->width < PIECE_BYTES ? region->width : (size_t)PIECE_BYTES;
    char *room = (char *)malloc(most + 1);
    bool going = room;
    for (size_t row = 0; going && row < region->rows * region->layers; row++) {
        for (size_t at = 0; going && at < region->width; at += most) {
            size_t bytes = region->width - at < most ? region->width - at : most;
            const void *piece = fetch_piece(row_start(region, row) + at, bytes, reader, type, room);
            going = piece && sink(piece, bytes, context);
        }
    }
    free(room);
    return going;
}

static bool digest_piece(const void *piece, size_t bytes, void *state) {
    return XXH3_64bits_update((XXH3_state_t *)state, piece, bytes) == XXH_OK;
}

bool values_digest(const Region *region, DeviceReader *reader, const char *type, uint64_t *xxh3,
                   uint64_t *legacy) {
    XXH3_state_t state;
    memset(&state, 0, sizeof state);
    XXH3_64bits_reset(&state);
    if (!visit_pieces(region, reader, type, digest_piece, &state))
        return false;
    *xxh3 = XXH3_64bits_digest(&state);
    for (size_t row = 0; legacy && row < region->rows * region->layers; row++)
        *legacy = legacy_digest(row ? *legacy : 0, row_start(region, row), region->width);
    return true;
}

static bool write_piece(const void *piece, size_t bytes, void *file) {
    return fwrite(piece, 1, bytes, (FILE *)file) == bytes;
}

static bool is_within_budget(size_t bytes) {
    static uint64_t bytes_kept, files_kept;
    if (bytes > most_bytes_kept - __atomic_load_n(&bytes_kept, __ATOMIC_RELAXED))
        return false;
    return __atomic_add_fetch(&bytes_kept, bytes, __ATOMIC_RELAXED) <= most_bytes_kept &&
           __atomic_add_fetch(&files_kept, 1, __ATOMIC_RELAXED) <= MOST_FILES_KEPT;
}

/* The cache must never fill the disk that a lesson or the database needs. */
static bool has_room(const char *folder, size_t bytes) {
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 &&
           (uint64_t)disk.f_bavail * disk.f_frsize >= bytes + least_free_bytes;
}

void values_keep(const Region *region, DeviceReader *reader, const char *type, uint64_t xxh3) {
    const char *folder = getenv("GPUREC_VALUES");
    char path[PATH_MAX], draft[PATH_MAX];
    if (!folder || snprintf(path, sizeof path, "%s/%016" PRIx64, folder, xxh3) >= (int)sizeof path)
        return;
    /* A new time keeps a file that is still in use from being pruned. */
    if (utimensat(AT_FDCWD, path, NULL, 0) == 0 || !has_room(folder, region_bytes(region)) ||
        !is_within_budget(region_bytes(region)))
        return;
    snprintf(draft, sizeof draft, "%s/draft-XXXXXX", folder);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        return;
    bool written = visit_pieces(region, reader, type, write_piece, file);
    if (fclose(file) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}
