#include "drift/values/summary.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { PARTS = 64, DECODED_AT_ONCE = 1024 };
enum { BYTES_A_THREAD = 8 << 20, MOST_THREADS = 8 };

typedef struct {
    guint64 xxh3;
    double mean, largest; /* of the finite values */
    gint64 nonfinite;
} Part;

/* Every machine that runs CUDA is little-endian, so this is its stored form too. */
typedef struct {
    gint64 bytes, type, inferred;
    Part parts[PARTS];
} Summary;

static gint64 part_start(const Summary *summary, int part) {
    gint64 count = summary->bytes / (gint64)value_type_bytes(summary->type);
    return count / PARTS * part + MIN(count % PARTS, part);
}

static void add_values(Part *part, ValueType type, const char *data, size_t count, double share) {
    double values[DECODED_AT_ONCE];
    for (size_t done = 0; done < count; done += DECODED_AT_ONCE) {
        size_t some = MIN(count - done, DECODED_AT_ONCE);
        elements_decode(type, data + done * value_type_bytes(type), some, values);
        for (size_t i = 0; i < some; i++) {
            if (!isfinite(values[i])) {
                part->nonfinite++;
                continue;
            }
            part->mean += values[i] * share;
            part->largest = MAX(part->largest, fabs(values[i]));
        }
    }
}

/* All borrowed. */
typedef struct {
    Summary *summary;
    const ValueSource *source;
    int failed;
} Summarizing;

static void summarize_part(void *data, void *context) {
    Summarizing *job = context;
    Summary *summary = job->summary;
    Part *part = data;
    int index = (int)(part - summary->parts);
    gint64 width = (gint64)value_type_bytes(summary->type),
           start = part_start(summary, index) * width, end = part_start(summary, index + 1) * width;
    g_autofree char *piece = g_malloc((size_t)MIN(end - start, VALUES_PIECE_BYTES));
    Part sums = {0};
    for (gint64 at = start; at < end; at += VALUES_PIECE_BYTES) {
        size_t size = (size_t)MIN(end - at, VALUES_PIECE_BYTES);
        if (!job->source->read(job->source->context, at, size, piece)) {
            g_atomic_int_set(&job->failed, true);
            return;
        }
        sums.xxh3 = XXH3_64bits_withSeed(piece, size, sums.xxh3);
        add_values(&sums, summary->type, piece, size / (size_t)width,
                   (double)width / (double)(end - start));
    }
    *part = sums;
}

static bool summarize(Summary *summary, const ValueSource *source) {
    Summarizing job = {summary, source, false};
    int threads =
        (int)MIN(source->bytes / BYTES_A_THREAD, MIN(g_get_num_processors(), MOST_THREADS));
    GThreadPool *pool =
        threads > 1 ? g_thread_pool_new(summarize_part, &job, threads, TRUE, NULL) : NULL;
    for (int index = 0; index < PARTS; index++) {
        if (pool)
            g_thread_pool_push(pool, &summary->parts[index], NULL);
        else
            summarize_part(&summary->parts[index], &job);
    }
    if (pool)
        g_thread_pool_free(pool, FALSE, TRUE);
    return !job.failed;
}

GBytes *summary_make(const ValueSource *source, ValueType type) {
    bool inferred = type == TYPE_BYTES && (type = elements_infer_type(source)) != TYPE_BYTES;
    Summary summary = {.bytes = source->bytes,
                       .type = source->bytes % (gint64)value_type_bytes(type) ? TYPE_BYTES : type,
                       .inferred = inferred};
    return summarize(&summary, source) ? g_bytes_new(&summary, sizeof summary) : NULL;
}

gint64 summary_count_nonfinite(GBytes *summary) {
    const Summary *made = g_bytes_get_data(summary, NULL);
    gint64 count = 0;
    for (int i = 0; i < PARTS; i++)
        count += made->parts[i].nonfinite;
    return made->inferred ? 0 : count;
}

static void compare_parts(Difference *difference, const Summary *old, const Summary *new) {
    Figures *figures = difference->figures;
    double largest = 0, error = 0;
    gint64 nonfinite = 0;
    int changed = 0, first = 0;
    for (int i = 0; i < PARTS; i++) {
        const Part *a = &old->parts[i], *b = &new->parts[i];
        largest = fmax(largest, a->largest);
        if (a->xxh3 == b->xxh3)
            continue;
        first = changed++ ? first : i;
        nonfinite += ABS(CLAMP(a->nonfinite, 0, old->bytes) - b->nonfinite);
        error = fmax(error, fmax(fabs(a->mean - b->mean), fabs(a->largest - b->largest)));
    }
    if (value_type_epsilon(figures->type)) {
        figures->nonfinite = nonfinite;
        figures->max_abs = fmin(error, G_MAXDOUBLE);
        figures->scaled = largest > 0 ? fmin(error / largest, G_MAXDOUBLE) : UNKNOWN;
    }
    difference->detail =
        g_strdup_printf("%d of its %d parts differ, the first from index %" G_GINT64_FORMAT " on",
                        changed, PARTS, part_start(old, first));
}

Difference *summary_compare(GBytes *summary, const ValueSource *after) {
    Summary old;
    if (g_bytes_get_size(summary) != sizeof old)
        return NULL;
    memcpy(&old, g_bytes_get_data(summary, NULL), sizeof old);
    if (old.type < TYPE_BYTES || old.type > TYPE_U64)
        return NULL;
    Summary new = {.bytes = after->bytes, .type = old.type};
    g_autoptr(Difference) difference = difference_new();
    difference->basis = BASIS_SUMMARY;
    difference->inferred = old.inferred;
    difference->reshaped = old.bytes != new.bytes;
    difference->figures->type = old.type;
    difference->figures->count = new.bytes / (gint64)value_type_bytes(old.type);
    if (!difference->reshaped && !summarize(&new, after))
        return NULL;
    if (!difference->reshaped)
        compare_parts(difference, &old, &new);
    return g_steal_pointer(&difference);
}
