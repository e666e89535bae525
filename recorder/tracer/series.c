#include "series.h"

#include "digest.h"
#include "names.h"

#include <inttypes.h>
#include <stdlib.h>

_Static_assert(sizeof(KernelShape) == sizeof(char *) + 32, "hashed as bytes, so it has no padding");

typedef struct Series {
    struct Series *next_in_bucket;
    KernelShape shape;
    unsigned singles;
    unsigned batched;
    uint64_t *batch;
} Series;

static Series all[SERIES_MAX];
static size_t series_count;
static Series *buckets[SERIES_MAX];

static void print_event(Lines *lines, const KernelShape *shape, uint64_t ns, unsigned count) {
    fputs("{\"event\":\"kernel\",\"name\":", lines->stream);
    lines_string(lines, shape->name);
    fprintf(lines->stream, ",\"grid\":[%d,%d,%d],\"block\":[%d,%d,%d],\"registers\":%" PRId64,
            shape->grid[0], shape->grid[1], shape->grid[2], shape->block[0], shape->block[1],
            shape->block[2], shape->registers);
    if (ns)
        fprintf(lines->stream, ",\"ns\":%" PRIu64, ns);
    else
        fputs(",\"ns\":null", lines->stream);
    if (count > 1)
        fprintf(lines->stream, ",\"count\":%u", count);
    fputs("}\n", lines->stream);
}

static int compare_durations(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The median of the known durations, or 0 if there is none. Sorts them. */
static uint64_t median(uint64_t *durations, size_t count) {
    qsort(durations, count, sizeof *durations, compare_durations);
    for (; count > 0 && durations[0] == 0; count--)
        durations++;
    return count ? (durations[(count - 1) / 2] + durations[count / 2]) / 2 : 0;
}

static void print_batch(Lines *lines, Series *series) {
    if (series->batched > 0)
        print_event(lines, &series->shape, median(series->batch, series->batched), series->batched);
    series->batched = 0;
}

/* NULL if the series is new and there is no room for it. */
static Series *find_series(KernelShape shape) {
    shape.name = names_intern(shape.name);
    if (!shape.name)
        return NULL;
    Series **link = &buckets[XXH3_64bits(&shape, sizeof shape) % SERIES_MAX];
    while (*link && memcmp(&(*link)->shape, &shape, sizeof shape) != 0)
        link = &(*link)->next_in_bucket;
    if (!*link && series_count < SERIES_MAX) {
        *link = &all[series_count++];
        (*link)->shape = shape;
    }
    return *link;
}

void series_add(Lines *lines, KernelShape shape, uint64_t ns) {
    Series *series = find_series(shape);
    if (series && !series->batch && series->singles++ >= SERIES_SINGLES)
        series->batch = malloc(SERIES_BATCH * sizeof *series->batch);
    if (!series || !series->batch) {
        print_event(lines, &shape, ns, 1);
        return;
    }
    series->batch[series->batched++] = ns;
    if (series->batched == SERIES_BATCH)
        print_batch(lines, series);
}

void series_flush(Lines *lines) {
    for (size_t i = 0; i < series_count; i++)
        print_batch(lines, &all[i]);
}
