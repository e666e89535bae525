#include "results.h"

#include "output.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum { WAITING, DIGESTING, DIGESTED, FAILED, ABANDONED } State;

struct Result {
    Result *next;
    State state;
    Region region;
    const char *after;
    CopySource source;
    int thread;
    uint64_t xxh3, legacy_digest;
};

static const char UNFINISHED[] = "a copy to the host did not finish";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Result *first;
static Result **last_link = &first;
static int thread_count;
static _Thread_local int this_thread = -1;

static uintptr_t region_end(const Region *region) {
    return (uintptr_t)region->start + (region->layers - 1) * region->layer_pitch +
           (region->rows - 1) * region->row_pitch + region->width;
}

bool regions_overlap(const Region *a, const Region *b) {
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    if (!region_bytes(a) || !region_bytes(b) || a_start >= region_end(b) ||
        b_start >= region_end(a))
        return false;
    size_t pitch = a->row_pitch;
    if (pitch == 0 || pitch != b->row_pitch)
        return true;
    /* Tiles of one image have interleaved spans, but may lie in different columns. */
    size_t column = (b_start % pitch + pitch - a_start % pitch) % pitch;
    return column < a->width || column + b->width > pitch;
}

static bool digest_region(Result *result) {
    const char *type = result->source.type;
    if (!values_digest(&result->region, NULL, type, &result->xxh3, &result->legacy_digest))
        return false;
    values_keep(&result->region, NULL, type, result->xxh3);
    return true;
}

static void write_event(const Result *result) {
    Lines lines;
    if (!lines_open(&lines))
        return;
    fprintf(lines.stream,
            "{\"event\":\"result\",\"bytes\":%zu,\"digest\":\"%016" PRIx64
            "\",\"xxh3\":\"%016" PRIx64 "\",\"after\":",
            region_bytes(&result->region), result->legacy_digest, result->xxh3);
    lines_string(&lines, result->after);
    fprintf(lines.stream, ",\"type\":\"%s\",\"buffer\":%zu,\"launches\":%zu",
            result->source.type ? result->source.type : "bytes", result->source.buffer,
            result->source.launches);
    if (result->thread > 0)
        fprintf(lines.stream, ",\"thread\":%d", result->thread);
    fprintf(lines.stream, ",\"pid\":%d}\n", (int)getpid());
    lines_commit(&lines);
}

/* Empties the queue up to the first unsettled copy, or through it if `abandon`. Needs the lock. */
static void drain(bool abandon) {
    while (first) {
        Result *result = first;
        bool settled = result->state == DIGESTED || result->state == FAILED;
        if (!settled && !abandon)
            return;
        first = result->next;
        if (result->state == DIGESTED)
            write_event(result);
        else
            output_incomplete(UNFINISHED);
        if (settled)
            free(result);
        else
            result->state = ABANDONED; /* results_settle may yet come, and frees it */
    }
    last_link = &first;
}

Result *results_issue(const Region *region, const char *after, CopySource source) {
    Result *result = malloc(sizeof *result);
    if (!result) {
        output_incomplete("out of memory");
        return NULL;
    }
    pthread_mutex_lock(&lock);
    if (this_thread < 0)
        this_thread = thread_count++;
    *result = (Result){.state = WAITING,
                       .region = *region,
                       .after = after,
                       .source = source,
                       .thread = this_thread};
    *last_link = result;
    last_link = &result->next;
    pthread_mutex_unlock(&lock);
    return result;
}

void results_settle(Result *result, bool arrived) {
    if (!result)
        return;
    pthread_mutex_lock(&lock);
    if (result->state == WAITING && arrived) {
        result->state = DIGESTING;
        pthread_mutex_unlock(&lock); /* a large digest must not hold up other threads' copies */
        arrived = digest_region(result);
        pthread_mutex_lock(&lock);
    }
    if (result->state == ABANDONED) {
        free(result);
    } else {
        result->state = arrived ? DIGESTED : FAILED;
        drain(false);
    }
    pthread_mutex_unlock(&lock);
}

bool results_pending(void) {
    pthread_mutex_lock(&lock);
    bool pending = first != NULL;
    pthread_mutex_unlock(&lock);
    return pending;
}

void results_abandon(void) {
    pthread_mutex_lock(&lock);
    drain(true);
    pthread_mutex_unlock(&lock);
}
