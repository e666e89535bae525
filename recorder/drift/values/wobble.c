#include "drift/values/wobble.h"

#include "base/each.h"
#include "drift/values/compare.h"

#include <math.h>

/* A few repeats show only part of a wobble, so tonight's may be this many times as wide. */
enum { WOBBLE_ROOM = 8 };
/* From this error on, over the largest magnitude, a bound on the wobble would hold nothing. */
static const double widest_wobble = 0.01;

Wobble wobble_learn(const Slot *slot, GHashTable *differences) {
    const Copy *first = versions_first(slot->before);
    Wobble wobble = {.measured = true, .permuted = true, .tolerated = true};
    for (guint run = 0; first && run < slot->before->len; run++) {
        const Copy *copy = slot->before->pdata[run];
        wobble.comes_and_goes |= !copy;
        if (!copy || copies_equal(first, copy))
            continue;
        const Difference *difference =
            differences_look_up(differences, first->digest, copy->digest);
        wobble.varies = true;
        wobble.measured &= difference != NULL;
        wobble.tolerated &= difference && difference_is_tolerated(difference);
        wobble.reshaped |= copy->bytes != first->bytes;
        if (!difference)
            continue;
        const Figures *figures = difference->figures;
        if (!wobble.widest || figures->scaled > wobble.widest->figures->scaled)
            wobble.widest = difference;
        wobble.type = figures->type;
        wobble.is_text |= difference->basis == BASIS_TEXT;
        wobble.nonfinite |= figures->nonfinite > 0;
        wobble.permuted &= difference->permuted;
        wobble.scaled = fmax(wobble.scaled, figures->scaled < 0 ? 1 : figures->scaled);
        wobble.local = fmax(wobble.local, difference->local);
        wobble.beyond_rounding = MAX(wobble.beyond_rounding, difference->beyond_rounding);
        wobble.fields |= difference->fields;
    }
    return wobble;
}

static bool is_narrow(const Wobble *wobble) {
    return !wobble->reshaped && !wobble->nonfinite && wobble->scaled < widest_wobble;
}

bool wobble_is_bounded(const Wobble *wobble) {
    return !wobble->varies ||
           (wobble->measured && (wobble->is_text || wobble->permuted || is_narrow(wobble)));
}

bool wobble_is_wide(const Wobble *wobble) {
    return wobble->measured && !wobble_is_bounded(wobble);
}

bool wobble_allows(const Wobble *wobble, const Difference *difference) {
    const Figures *figures = difference->figures;
    if (difference->basis == BASIS_TEXT || (figures->nonfinite > 0 && !wobble->nonfinite))
        return false;
    if (wobble->reshaped || difference->reshaped)
        return wobble->reshaped;
    if (wobble->permuted && difference->basis != BASIS_SUMMARY)
        return difference->permuted;
    /* The padding of a struct may vary, and its fields not. */
    if (wobble->type == TYPE_BYTES)
        return !(difference->fields & ~wobble->fields);
    if (!is_narrow(wobble))
        return difference->beyond_rounding <= WOBBLE_ROOM * (wobble->beyond_rounding + 1);
    return difference_size(difference) == SIZE_ROUNDING ||
           (figures->scaled <= fmax(WOBBLE_ROOM * wobble->scaled, rounding_limit(figures->type)) &&
            difference->local <= fmax(WOBBLE_ROOM * wobble->local, rounding_limit(figures->type)));
}

static bool any_result(const Result *result, bool (*test)(const Wobble *)) {
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    g_autoptr(GHashTable) differences = differences_index(result->differences);
    EACH (const Slot, slot, slots) {
        Wobble wobble = wobble_learn(slot, differences);
        if (slot->kind != SLOT_FILE && test(&wobble))
            return true;
    }
    return false;
}

static bool is_unbounded(const Wobble *wobble) {
    return wobble->comes_and_goes || !wobble_is_bounded(wobble);
}

bool results_vary_widely(const Result *result) {
    return any_result(result, is_unbounded);
}

static bool suggests_race(const Wobble *wobble) {
    return wobble_is_wide(wobble) && !wobble->widest->inputs_differ;
}

bool results_race(const Result *result) {
    return result_is_pinned(result) && any_result(result, suggests_race);
}
