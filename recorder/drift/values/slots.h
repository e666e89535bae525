/* Lining up the data of several runs. A slot is one copy, one buffer that nobody copied, or one
 * file, with the version of it that each run has.
 *
 * Copies line up by their order, files by their paths, and buffers by their contents, else by the
 * kernel's parameter, else by their order. All that a Slot points to is borrowed. */
#ifndef GPUREC_DRIFT_VALUES_SLOTS_H
#define GPUREC_DRIFT_VALUES_SLOTS_H

#include "model/result.h"

typedef enum { SLOT_COPY, SLOT_MEMORY, SLOT_FILE } SlotKind;

typedef struct {
    SlotKind kind;
    guint index, count; /* among its kind, in the first run that has it */
    /* A Copy for each run that can be compared, or NULL where the run lacks it. */
    GPtrArray *before, *after;
    GPtrArray *old_build; /* from the baseline's build, run tonight */
    bool has_odd_run;     /* the last of `before` differs from three or more that agree */
} Slot;

/* The Slots of a baseline and a result, and of `old_build`, an array of Samples that may be NULL.
 * Where `tonight` is NULL, only `before` is filled. The caller frees the array. */
GPtrArray *slots_line_up(const Result *baseline, const Result *tonight, const GPtrArray *old_build);

/* Whether it is memory that only the baseline or only tonight has read at this point, while the
 * other side has the buffer too: as another reading, or as a copy with the same data. */
bool slot_is_read_elsewhere(const Slot *slot, const GPtrArray *slots);

/* The first version that is there, or NULL. */
const Copy *versions_first(const GPtrArray *versions);
/* Whether they differ in their data, or in being there. */
bool versions_vary(const GPtrArray *versions);
/* By the best digest that both have. Either may be NULL. */
bool copies_equal(const Copy *a, const Copy *b);
bool versions_hold(const GPtrArray *versions, const Copy *copy);

/* Whether its copies or its uncopied memory differed between its runs. */
bool results_vary(const Result *result);

#endif
