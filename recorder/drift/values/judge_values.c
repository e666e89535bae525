/* Drift in data: copies back to the host, memory that nobody copied, and files. It rests on
 * digests, and on the Differences that were measured where digests differ. */
#include "base/each.h"
#include "base/pattern.h"
#include "base/text.h"
#include "drift/rules.h"
#include "drift/values/compare.h"
#include "drift/values/describe.h"
#include "drift/values/wobble.h"

#include <string.h>

typedef enum { FITS, TOLERATED, UNMEASURED, DEPARTS } Fit;

typedef struct {
    const ResultPair *pair;
    const GPtrArray *slots;
    GHashTable *own, *tonight; /* the baseline's and tonight's Differences */
    GPtrArray *found;          /* Finding */
    guint uncompared, tolerated, summarized;
    char *first_uncompared;
} Judging;

static const Difference *look_up(GHashTable *index, const Copy *before, const Copy *after) {
    return before && after ? differences_look_up(index, before->digest, after->digest) : NULL;
}

static Fit fit_of(const Judging *judging, const Slot *slot, const Wobble *wobble,
                  const Copy *copy) {
    const Copy *first = versions_first(slot->before);
    if (versions_hold(slot->before, copy))
        return FITS;
    const Difference *difference = look_up(judging->tonight, first, copy);
    if (difference && difference_is_tolerated(difference))
        return difference->figures->changed > 0 ? TOLERATED : FITS;
    if (!wobble->varies || !copy)
        return DEPARTS;
    if (difference && wobble->measured)
        return wobble_allows(wobble, difference) ? FITS : DEPARTS;
    return copy->bytes == first->bytes || wobble->reshaped || slot->kind == SLOT_FILE ? UNMEASURED
                                                                                      : DEPARTS;
}

/* Bytes that pass for floats may be pixels or ids, and an edit can change those by a little. */
static bool is_doubtful_rounding(const ResultPair *pair, const Difference *difference) {
    return difference && difference->inferred && difference_size(difference) == SIZE_ROUNDING &&
           !recipes_have_same_files(pair->baseline->recipe, pair->tonight->recipe) &&
           !sum_order_may_differ(pair);
}

static Size size_of(const Judging *judging, const Slot *slot, const Copy *copy) {
    const Copy *first = versions_first(slot->before);
    const Difference *difference = look_up(judging->tonight, first, copy);
    if (difference)
        return is_doubtful_rounding(judging->pair, difference) ? SIZE_UNKNOWN
                                                               : difference_size(difference);
    return !first || !copy || (first->bytes != copy->bytes && slot->kind != SLOT_FILE)
               ? SIZE_LARGE
               : SIZE_UNKNOWN;
}

/* Tonight's versions that depart, and the worst of them. */
typedef struct {
    guint count, unmeasured;
    const Copy *worst;
    Size size;
    bool nonfinite;
} Departures;

static Departures find_departures(const Judging *judging, const Slot *slot, const Wobble *wobble,
                                  const GPtrArray *versions) {
    Departures found = {.size = SIZE_ROUNDING};
    for (guint run = 0; run < versions->len; run++) {
        const Copy *copy = versions->pdata[run];
        Fit fit = fit_of(judging, slot, wobble, copy);
        found.unmeasured += fit == UNMEASURED;
        if (fit != DEPARTS)
            continue;
        const Difference *difference =
            look_up(judging->tonight, versions_first(slot->before), copy);
        Size size = size_of(judging, slot, copy);
        if (!found.count++ || size_weight(size) > size_weight(found.size))
            found.worst = copy;
        found.size = size_worse(found.size, size);
        found.nonfinite |= difference && difference->figures->nonfinite > 0;
    }
    return found;
}

static Level level_of(const Judging *judging, const Slot *slot, const Wobble *wobble,
                      const Departures *found) {
    const ResultPair *pair = judging->pair;
    bool always = found->count + found->unmeasured == slot->after->len,
         steady = !versions_vary(slot->after);
    bool old_build_departs = find_departures(judging, slot, wobble, slot->old_build).count;
    if (wobble_is_wide(wobble))
        return !always ? LEVEL_NOTE : level_of_wavering(pair, old_build_departs);
    if (found->nonfinite)
        return LEVEL_DRIFT;
    if (found->size == SIZE_ROUNDING && always && steady)
        return LEVEL_DRIFT;
    /* Atomics may give one sum many times over, and then another. */
    if (found->size == SIZE_ROUNDING)
        return pair->rebuilt && !old_build_departs ? LEVEL_DRIFT : LEVEL_NOTE;
    if (always && (steady || (wobble->varies && wobble->measured) || slot->kind == SLOT_FILE))
        return LEVEL_DRIFT;
    return level_of_wavering(pair, old_build_departs);
}

static char *describe_departure(const Slot *slot, const Wobble *wobble, const Copy *copy,
                                const Difference *difference) {
    const Copy *first = versions_first(slot->before);
    if (!first || !copy)
        return g_strdup(copy                      ? " is new"
                        : slot->kind == SLOT_FILE ? " is no longer written"
                        : first && first->path    ? " is gone"
                                                  : " is no longer written by a kernel");
    g_autofree char *change = difference ? difference_text(difference) : NULL;
    g_autofree char *length =
        first->bytes != copy->bytes &&
                (slot->kind != SLOT_FILE || !difference || difference->basis <= BASIS_SUMMARY)
            ? g_strdup_printf(" had %" G_GINT64_FORMAT " bytes", first->bytes)
            : NULL;
    const char *state = length                               ? length
                        : wobble->varies && !wobble->is_text ? " is beyond its usual wobble"
                        : versions_vary(slot->after) && !wobble->is_text
                            ? " now varies from run to run"
                        : change ? ""
                                 : " holds other data";
    return g_strconcat(state, change ? ": " : NULL, change, NULL);
}

static void report(Judging *judging, const Slot *slot, const Wobble *wobble,
                   const Departures *found) {
    const Copy *first = versions_first(slot->before), *copy = found->worst;
    const Difference *difference = look_up(judging->tonight, first, copy);
    const Rules *rules = judging->pair->tonight->rules;
    /* With no values, nothing says whether it is within the tolerance. */
    bool may_be_tolerated =
        found->size == SIZE_UNKNOWN && (rules->tolerance > 0 || rules->absolute_tolerance > 0) &&
        !difference && first && !first->legacy_digest && !g_str_has_prefix(first->digest, "xxh3");
    g_autofree char *name = slot_name(slot, copy ? copy : first);
    g_autofree char *text = describe_departure(slot, wobble, copy, difference);
    g_autofree char *runs =
        found->count < slot->after->len
            ? g_strdup_printf(" (in %u of %u runs)", found->count, slot->after->len)
            : g_strdup("");
    Level level = level_of(judging, slot, wobble, found);
    if (may_be_tolerated && copy && !copy->legacy_digest)
        level = MIN(level, LEVEL_UNSURE);
    if ((!first && slot->kind == SLOT_MEMORY) || (wobble->had_odd_run && !judging->pair->rebuilt))
        level = MIN(level, LEVEL_UNSURE);
    /* A variable may go in tidying up, or come back under another name with a wrong value. */
    if (slot->kind == SLOT_MEMORY && first && first->path && !copy) {
        level = MIN(level, LEVEL_UNSURE);
        doubt_edit(judging->pair, "results", "%s is gone", name);
    }
    /* Other seeds explain it. */
    if (result_is_pinned(judging->pair->baseline) != result_is_pinned(judging->pair->tonight) &&
        first && copy && first->bytes == copy->bytes && !found->nonfinite &&
        (wobble->varies || versions_vary(slot->after)))
        level = MIN(level, LEVEL_UNSURE);
    Finding *finding = findings_add(
        judging->found, slot->kind == SLOT_FILE ? KIND_FILE : KIND_RESULT, level, "%s%s%s%s", name,
        text, runs,
        may_be_tolerated                                  ? ", perhaps within the tolerance"
        : is_doubtful_rounding(judging->pair, difference) ? "; that is rounding if they are floats"
                                                          : "");
    finding->size = found->size;
    finding->altered = first && copy && !found->nonfinite ? g_strdup(name) : NULL;
    if (!difference)
        return;
    finding->before = g_strdup(difference->before);
    finding->after = g_strdup(difference->after);
    g_autofree char *kernel = difference->began_in ? text_kernel_name(difference->began_in) : NULL;
    finding->kernel = kernel && *kernel ? text_line(kernel) : NULL;
    if (difference->basis == BASIS_TEXT && difference->figures->changed == UNKNOWN)
        return;
    finding->values = figures_copy(difference->figures);
    if (difference->basis == BASIS_SUMMARY)
        finding->values->max_abs = finding->values->scaled = finding->values->nonfinite = UNKNOWN;
}

static void note_uncompared(Judging *judging, const Slot *slot, const char *why) {
    g_autofree char *name = slot_name(slot, versions_first(slot->before));
    if (!judging->uncompared++)
        judging->first_uncompared = g_strconcat(name, " ", why, NULL);
}

/* An expression of `ignore` that matches a file's whole path leaves the file out. */
static bool is_ignored(const Copy *file, const Rules *rules) {
    if (!file->path)
        return false;
    g_autoptr(GPtrArray) patterns = patterns_new(rules->ignore);
    EACH (Pattern, pattern, patterns) {
        size_t length = strlen(file->path), start = 0, end = 0;
        if (pattern_find(pattern, file->path, length, &start, &end) && end - start == length)
            return true;
    }
    return false;
}

/* One run that is far from all the others must not widen the bound, so it is set aside. Nor may one
 * that only the tolerance excuses, though that stays among the versions that fit. */
static Wobble learn_wobble(const Judging *judging, Slot *slot) {
    Wobble wobble = wobble_learn(slot, judging->own);
    if (!slot->has_odd_run)
        return wobble;
    bool tolerated = wobble.tolerated && difference_size(wobble.widest) != SIZE_ROUNDING;
    if (wobble_is_bounded(&wobble) && !tolerated)
        return wobble;
    Copy *odd = g_ptr_array_steal_index(slot->before, slot->before->len - 1);
    wobble = wobble_learn(slot, judging->own);
    wobble.had_odd_run = !tolerated;
    if (tolerated)
        g_ptr_array_add(slot->before, odd);
    return wobble;
}

static void judge_slot(Judging *judging, Slot *slot) {
    const Copy *first = versions_first(slot->before), *tonight = versions_first(slot->after);
    /* The count of copies is judged as a whole. */
    if ((!first && !tonight) ||
        (slot->kind == SLOT_COPY && (!first || versions_hold(slot->after, NULL))))
        return;
    if (is_ignored(first ? first : tonight, judging->pair->tonight->rules))
        return;
    if (slot_is_read_elsewhere(slot, judging->slots)) {
        if (first && !first->path)
            note_uncompared(judging, slot, "is no longer read at that point");
        return;
    }
    if (first && (!*first->digest || (tonight && !*tonight->digest))) {
        note_uncompared(judging, slot, "could not be read");
        return;
    }
    Wobble wobble = learn_wobble(judging, slot);
    Departures found = find_departures(judging, slot, &wobble, slot->after);
    if (found.count) {
        report(judging, slot, &wobble, &found);
        return;
    }
    Fit loosest = FITS;
    for (guint run = 0; run < slot->after->len; run++)
        loosest = MAX(loosest, fit_of(judging, slot, &wobble, slot->after->pdata[run]));
    const Difference *difference = look_up(judging->tonight, first, tonight);
    if (loosest == UNMEASURED || (wobble.varies && !wobble.measured))
        note_uncompared(judging, slot, "varies by nature");
    else if (!wobble_is_bounded(&wobble))
        note_uncompared(judging, slot, "varies widely from run to run");
    else
        judging->summarized += difference && difference->basis == BASIS_SUMMARY;
    judging->tolerated += loosest == TOLERATED;
}

static guint copy_count(const Sample *sample) {
    return trace_is_whole(sample->trace) ? sample->trace->copies->len : G_MAXUINT;
}

/* How many of the complete traces have another count of copies than `expected`, out of `*total`. */
static guint count_recounts(const GPtrArray *samples, guint expected, guint *total,
                            guint *example) {
    guint count = 0;
    EACH (const Sample, sample, samples) {
        *total += copy_count(sample) != G_MAXUINT;
        if (copy_count(sample) != G_MAXUINT && copy_count(sample) != expected && !count++)
            *example = copy_count(sample);
    }
    return count;
}

static void judge_copy_count(const Judging *judging) {
    const ResultPair *pair = judging->pair;
    guint before = G_MAXUINT, after = 0, total = 0, unused = 0;
    count_recounts(pair->baseline->samples, G_MAXUINT, &unused, &before);
    guint count = count_recounts(pair->tonight->samples, before, &total, &after);
    if (before == G_MAXUINT || !count ||
        count_recounts(pair->baseline->samples, before, &unused, &unused))
        return;
    bool steady =
        count == total && !count_recounts(pair->tonight->samples, after, &unused, &unused);
    bool old_build_departs =
        pair->duel && count_recounts(pair->duel->duel_old, before, &unused, &unused);
    findings_add(judging->found, KIND_RESULT,
                 steady ? LEVEL_DRIFT : level_of_wavering(pair, old_build_departs),
                 "copies back to the host: %u -> %u", before, after)
        ->size = SIZE_LARGE;
}

static int by_gravity(const void *left, const void *right) {
    const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
    return a->level != b->level ? (int)b->level - (int)a->level
                                : size_weight(b->size) - size_weight(a->size);
}

/* The gravest few of this kind, and one finding that weighs as much as the gravest of the rest. */
static void tell(Judging *judging, Kind kind) {
    const Finding *untold = NULL;
    guint count = 0;
    for (guint i = 0; i < judging->found->len; i++) {
        Finding *finding = judging->found->pdata[i];
        if (finding->kind == kind && count++ < MOST_FINDINGS_OF_A_KIND)
            g_ptr_array_add(judging->pair->findings, g_ptr_array_steal_index(judging->found, i--));
        else if (finding->kind == kind && !untold)
            untold = finding;
    }
    if (untold)
        findings_add(judging->pair->findings, kind, untold->level, "and %u more",
                     count - MOST_FINDINGS_OF_A_KIND)
            ->size = untold->size;
}

static void tell_notes(const Judging *judging) {
    GPtrArray *findings = judging->pair->findings;
    g_autofree char *more = judging->uncompared > 1
                                ? g_strdup_printf(", like %u more", judging->uncompared - 1)
                                : g_strdup("");
    if (judging->uncompared)
        findings_add(findings, KIND_RESULT, LEVEL_NOTE, "%s%s: not compared",
                     judging->first_uncompared, more);
    if (judging->uncompared)
        doubt_edit(judging->pair, "results", "%s%s", judging->first_uncompared, more);
    if (judging->summarized)
        findings_add(
            findings, KIND_RESULT, LEVEL_NOTE,
            "only a summary of the old values was compared for %u large result%s that wobble%s",
            judging->summarized, text_plural(judging->summarized),
            judging->summarized == 1 ? "s" : "");
    if (judging->tolerated)
        findings_add(findings, KIND_RESULT, LEVEL_NOTE, "%u result%s moved within the tolerance",
                     judging->tolerated, text_plural(judging->tolerated));
}

void judge_values(const ResultPair *pair) {
    g_autoptr(GPtrArray) slots =
        slots_line_up(pair->baseline, pair->tonight, pair->duel ? pair->duel->duel_old : NULL);
    g_autoptr(GHashTable) own = differences_index(pair->baseline->differences),
                          tonight = differences_index(pair->tonight->differences);
    g_autoptr(GPtrArray) found = findings_new();
    Judging judging = {
        .pair = pair, .slots = slots, .own = own, .tonight = tonight, .found = found};
    judge_copy_count(&judging);
    EACH (Slot, slot, slots)
        judge_slot(&judging, slot);
    g_ptr_array_sort(found, by_gravity);
    tell(&judging, KIND_RESULT);
    tell(&judging, KIND_FILE);
    tell_notes(&judging);
    g_free(judging.first_uncompared);
}
