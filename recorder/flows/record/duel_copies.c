#include "flows/record/duel_copies.h"

#include "base/each.h"

enum { DUEL_COPIES = 45000 }; /* room for the largest trace, so the old build's first one stays */

static gsize count_copies(const GPtrArray *samples) {
    gsize count = 0;
    EACH (const Sample, sample, samples)
        if (sample->trace)
            count += sample->trace->copies->len + sample->trace->memory->len;
    return count;
}

void duel_limit_copies(const Result *result, Sample *sample) {
    Trace *trace = sample->trace;
    if (!trace || count_copies(result->duel_old) + count_copies(result->duel_new) <= DUEL_COPIES)
        return;
    g_ptr_array_set_size(trace->copies, 0);
    g_ptr_array_set_size(trace->memory, 0);
    if (trace->state != TRACE_COMPLETE)
        return;
    trace->state = TRACE_INCOMPLETE;
    trace->reason = g_strdup_printf("a duel keeps only %d copies", DUEL_COPIES);
}
