#include "drift/text/weighing.h"

#include "base/each.h"
#include "drift/text/hash_counts.h"
#include "drift/text/steady_values.h"
#include "drift/text/uncompared.h"
#include "drift/values/slots.h"

#include <math.h>

/* One run can't tell what is steady under fixed seeds. */
enum { LEAST_PINNED_RUNS = 2, LEAST_COUNTER_RUNS = 3, LEAST_AGREEING_RUNS = 3 };

/* One set of tonight's runs, held against the baseline's. */
typedef struct {
    const ResultPair *pair;
    const OddRuns *odd; /* of the baseline */
    Runs runs;
    GPtrArray *known;   /* GBytes: what the baseline's usual runs of this set printed */
    Template *template; /* NULL until it is needed */
    guint repeats;
    GPtrArray *mismatches; /* Mismatch, in the order of the runs */
    GPtrArray *departures; /* borrowed: those in which more than strays differ */
    guint odd_again;       /* how many of those depart just as an odd run of the baseline did */
} Comparison;

static void comparison_clear(Comparison *comparison) {
    g_ptr_array_unref(comparison->departures);
    g_ptr_array_unref(comparison->mismatches);
    g_clear_pointer(&comparison->template, template_free);
    g_ptr_array_unref(comparison->known);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static Template *template_of(Comparison *comparison) {
    const ResultPair *pair = comparison->pair;
    if (!comparison->template)
        comparison->template = template_learn(pair->baseline, comparison->runs,
                                              pair->tonight->rules, comparison->odd->outputs);
    return comparison->template;
}

static Mismatch *find_mismatch(Comparison *comparison, GBytes *output, guint described) {
    return was_printed(comparison->known, output)
               ? NULL
               : mismatch_find(template_of(comparison), output, described);
}

/* An odd run that the baseline had too is no news, as long as some run prints what is usual. */
static void excuse_known_oddities(Comparison *comparison) {
    GPtrArray *departures = comparison->departures;
    g_autoptr(GHashTable) known = hashes_new();
    for (guint i = 0; departures->len && i < comparison->odd->outputs->len; i++) {
        g_autoptr(Mismatch) mismatch =
            find_mismatch(comparison, comparison->odd->outputs->pdata[i], 0);
        if (mismatch)
            hashes_add(known, mismatch->signature);
    }
    bool some_usual = departures->len < comparison->repeats;
    for (guint i = departures->len; i-- > 0;) {
        if (!hashes_have(known, ((Mismatch *)departures->pdata[i])->signature))
            continue;
        if (some_usual)
            g_ptr_array_remove(comparison->mismatches, g_ptr_array_remove_index(departures, i));
        else
            comparison->odd_again++;
    }
}

static void find_mismatches(Comparison *comparison) {
    g_ptr_array_set_size(comparison->departures, 0);
    g_ptr_array_set_size(comparison->mismatches, 0);
    comparison->odd_again = 0;
    g_autoptr(GPtrArray) outputs = outputs_of(comparison->pair->tonight, comparison->runs);
    comparison->repeats = outputs->len;
    EACH (GBytes, output, outputs) {
        Mismatch *mismatch = find_mismatch(comparison, output, MOST_FINDINGS_OF_A_KIND);
        if (mismatch)
            g_ptr_array_add(comparison->mismatches, mismatch);
        if (mismatch && mismatch->departs)
            g_ptr_array_add(comparison->departures, mismatch);
    }
    excuse_known_oddities(comparison);
}

static Comparison compare_runs(const ResultPair *pair, const OddRuns *odd, Runs runs) {
    Comparison comparison = {.pair = pair,
                             .odd = odd,
                             .runs = runs,
                             .known = outputs_of(pair->baseline, runs),
                             .mismatches =
                                 g_ptr_array_new_with_free_func((GDestroyNotify)mismatch_free),
                             .departures = g_ptr_array_new()};
    outputs_remove(comparison.known, odd->outputs);
    if (runs == RUNS_PLAIN || comparison.known->len >= LEAST_PINNED_RUNS)
        find_mismatches(&comparison);
    return comparison;
}

/* Whether the baseline's own build, run tonight, departs too; or strays, at the field `stray`. */
static bool old_build_differs(Comparison *comparison, const guint *stray) {
    if (!comparison->pair->duel)
        return false;
    EACH (const Sample, sample, comparison->pair->duel->duel_old) {
        if (sample->output_cut || (comparison->runs == RUNS_PINNED && !sample->pinned))
            continue;
        g_autoptr(Mismatch) mismatch = find_mismatch(comparison, sample->outcome.output, 0);
        if (mismatch && (stray ? bitset_has(mismatch->strays, *stray) : mismatch->departs))
            return true;
    }
    return false;
}

static bool all_changed(const GPtrArray *mismatches, guint value) {
    EACH (const Mismatch, mismatch, mismatches)
        if (!mismatch->reshaped && !bitset_has(mismatch->values, value))
            return false;
    return true;
}

/* Whether every repeat departs in the same place, which chance doesn't bring about. */
static bool depart_alike(const Comparison *comparison) {
    const GPtrArray *departures = comparison->departures;
    if (departures->len < comparison->repeats)
        return false;
    const Bitset *values = ((const Mismatch *)departures->pdata[0])->values;
    for (guint at = 0; (at = bitset_next(values, at)) < values->size; at++)
        if (all_changed(departures, at))
            return true;
    EACH (const Mismatch, mismatch, departures)
        if (!mismatch->reshaped)
            return false;
    return true;
}

static int gravity(const Mismatch *mismatch) {
    int kind = mismatch->nonfinite   ? 4
               : mismatch->reordered ? 0
                                     : 1 + mismatch->substantial + mismatch->reworded;
    return 3 * kind + size_weight(mismatch->size);
}

static Mismatch *gravest(const GPtrArray *mismatches) {
    Mismatch *found = mismatches->pdata[0];
    EACH (Mismatch, mismatch, mismatches)
        if (gravity(mismatch) > gravity(found))
            found = mismatch;
    return found;
}

/* Whether chance explains a mismatch: the order of a sum, or data that is known to vary. */
static bool is_natural(const Mismatch *mismatch, const Result *baseline) {
    return !mismatch->substantial || (!mismatch->reworded && results_vary(baseline));
}

/* Whether most departures are one and the same. */
static bool depart_as_one(const GPtrArray *departures) {
    g_autoptr(GHashTable) counts = hashes_new();
    EACH (const Mismatch, mismatch, departures)
        if (hashes_increase(counts, mismatch->signature, 1) * 2 > departures->len)
            return true;
    return false;
}

/* A lesson that had odd runs may, by chance, have nothing else one night. */
static bool may_all_be_odd(const Comparison *comparison) {
    const OddRuns *odd = comparison->odd;
    bool were_rare = odd->odd_repeats * 4 <= odd->repeats;
    if (!odd->odd_repeats || (comparison->pair->rebuilt && were_rare))
        return false;
    return comparison->odd_again * 2 > comparison->departures->len ||
           !depart_as_one(comparison->departures);
}

static bool may_all_be_measured(const Comparison *comparison) {
    EACH (const Mismatch, mismatch, comparison->departures)
        if (mismatch->factual)
            return false;
    return !edit_is_unproven(comparison->pair);
}

static Level level_of_departures(Comparison *comparison) {
    const ResultPair *pair = comparison->pair;
    const Mismatch *shown = gravest(comparison->departures);
    const Trace *trace = result_trace(pair->baseline);
    bool always = comparison->departures->len == comparison->repeats;
    if (shown->reordered && !pair->rebuilt)
        return always && !(trace && trace->kernels->len) ? LEVEL_UNSURE : LEVEL_NOTE;
    if (depart_alike(comparison)) {
        bool excused = may_all_be_odd(comparison) || may_all_be_measured(comparison);
        return excused && !shown->nonfinite ? LEVEL_UNSURE : LEVEL_DRIFT;
    }
    if (!pair->rebuilt && is_natural(shown, pair->baseline))
        return LEVEL_NOTE;
    return shown->nonfinite ? LEVEL_DRIFT
                            : level_of_wavering(pair, comparison->odd->odd_repeats ||
                                                          old_build_differs(comparison, NULL));
}

/* Pinned runs are traced, and fewer teach their template. So a word or a short number may have
 * been steady by chance, or be a coarse time. */
static Level level_of_pinned_departures(Comparison *comparison) {
    const Mismatch *shown = gravest(comparison->departures);
    Level level = level_of_departures(comparison);
    if (shown->nonfinite || (shown->precise && !shown->reordered))
        return level;
    bool by_the_edit = comparison->pair->rebuilt && !old_build_differs(comparison, NULL);
    if (depart_alike(comparison))
        return MIN(level, by_the_edit ? LEVEL_DRIFT : LEVEL_UNSURE);
    return MIN(level, by_the_edit ? LEVEL_UNSURE : LEVEL_NOTE);
}

/* The seeds change the numbers and the pictures of some runs. They don't change all runs alike, or
 * make a nan. */
static Level level_if_seeded(const Comparison *comparison, Level level) {
    const Mismatch *shown = gravest(comparison->departures);
    if (shown->nonfinite)
        return level;
    bool verbal = false;
    EACH (const Mismatch, mismatch, comparison->departures)
        verbal |= mismatch->verbal;
    bool redrawn = shown->reworded && !verbal && !depart_as_one(comparison->departures);
    if (redrawn || !depart_alike(comparison))
        return MIN(level, verbal ? LEVEL_UNSURE : LEVEL_NOTE);
    /* The pinned runs vouch only for what is compared in them. */
    bool vouched = !comparison->pair->rebuilt && !verbal && !shown->timelike;
    return vouched ? MIN(level, LEVEL_UNSURE) : level;
}

/* Whether it rose through the baseline's runs, and rises through tonight's. */
static bool is_counter(const Comparison *comparison, guint field) {
    double last = -INFINITY;
    EACH (const Mismatch, mismatch, comparison->mismatches) {
        double value = -INFINITY;
        EACH_VALUE (const Rising, rising, mismatch->rising)
            value = rising->field == field ? rising->value : value;
        if (value <= last)
            return false;
        last = value;
    }
    return comparison->mismatches->len >= LEAST_COUNTER_RUNS;
}

/* What the strays of all repeats come to. */
typedef struct {
    Mismatch *shown; /* borrowed; NULL where there are none, or only counters */
    bool always;     /* some field strays in every repeat */
    bool far;        /* and is far in each */
    guint field;     /* that one */
} Strays;

static void note_stray(const Comparison *comparison, Mismatch *own, guint field, Strays *strays) {
    guint beyond = 0, far = 0;
    EACH (const Mismatch, mismatch, comparison->mismatches) {
        beyond += bitset_has(mismatch->strays, field);
        far += bitset_has(mismatch->far, field);
    }
    Strays found = {own, beyond == comparison->repeats, far == comparison->repeats, field};
    if ((!strays->shown || found.always + found.far > strays->always + strays->far) &&
        !is_counter(comparison, field))
        *strays = found;
}

static Strays find_strays(const Comparison *comparison) {
    Strays strays = {0};
    EACH (Mismatch, mismatch, comparison->mismatches)
        for (guint at = 0; (at = bitset_next(mismatch->strays, at)) < mismatch->strays->size; at++)
            if (!mismatch->reordered)
                note_stray(comparison, mismatch, at, &strays);
    return strays;
}

/* A stray in one run is no note, so that more rounds are run. */
static Level level_of_strays(Comparison *comparison, const Strays *strays) {
    if (!strays->always)
        return strays->shown ? LEVEL_UNSURE : LEVEL_NOTE;
    return strays->far ||
                   (comparison->pair->rebuilt && !old_build_differs(comparison, &strays->field))
               ? LEVEL_DRIFT
               : LEVEL_UNSURE;
}

static Weighing weigh(Comparison *comparison) {
    Weighing weighing = {.runs = comparison->runs,
                         .repeats = comparison->repeats,
                         .differing = comparison->departures->len};
    if (comparison->departures->len) {
        weighing.shown = gravest(comparison->departures);
        weighing.level = comparison->runs == RUNS_PINNED ? level_of_pinned_departures(comparison)
                                                         : level_of_departures(comparison);
        weighing.if_seeded = level_if_seeded(comparison, weighing.level);
    }
    Strays strays = find_strays(comparison);
    Level level = level_of_strays(comparison, &strays);
    if (level > weighing.level) {
        weighing.shown = strays.shown;
        weighing.level = level;
        weighing.differing = comparison->mismatches->len;
    }
    EACH (const Mismatch, mismatch, comparison->mismatches)
        if (mismatch->unseeded)
            weighing.if_seeded = MAX(weighing.if_seeded, level);
    if (!weighing.shown)
        return weighing;
    weighing.size = SIZE_ROUNDING;
    EACH (const Mismatch, mismatch, comparison->mismatches)
        weighing.size = size_worse(weighing.size, mismatch->size);
    weighing.figures = tally_figures(weighing.shown->tally, comparison->template);
    guint index = 0;
    g_ptr_array_find(comparison->mismatches, weighing.shown, &index);
    g_ptr_array_steal_index(comparison->mismatches, index);
    return weighing;
}

static bool prints_something_new(const Comparison *comparison) {
    g_autoptr(GPtrArray) outputs = outputs_of(comparison->pair->tonight, comparison->runs);
    return comparison->repeats && !was_printed(comparison->known, outputs->pdata[0]);
}

/* Weighs it anew where an edit changed values that only their looks had masked. */
static void add_steady_values(Comparison *comparison, Weighing *weighing) {
    const ResultPair *pair = comparison->pair;
    if (!edit_is_unproven(pair) || !prints_something_new(comparison))
        return;
    Level level =
        steady_values_unmask(template_of(comparison), pair->baseline, pair->tonight, pair->duel);
    if (level == LEVEL_NOTE)
        return;
    find_mismatches(comparison);
    Weighing anew = weigh(comparison);
    anew.level = MAX(level, weighing->level);
    anew.if_seeded = MAX(level, weighing->if_seeded);
    weighing_clear(weighing);
    *weighing = anew;
}

/* Where only a few runs are odd, the usual output is still compared. */
static void add_uncompared(Comparison *comparison, Weighing *weighing) {
    if (weighing->level < LEVEL_DRIFT && !comparison->odd->odd_repeats &&
        edit_rests_on_output(comparison->pair, comparison->runs))
        weighing->uncompared = first_uncompared_line(template_of(comparison));
}

Weighing weigh_plain_runs(const ResultPair *pair, const OddRuns *odd) {
    g_auto(Comparison) comparison = compare_runs(pair, odd, RUNS_PLAIN);
    Weighing weighing = weigh(&comparison);
    add_steady_values(&comparison, &weighing);
    add_uncompared(&comparison, &weighing);
    return weighing;
}

/* How the baseline's plain runs, each with seeds of its own, differ from its pinned ones. */
typedef enum {
    SEEDS_UNSEEN,  /* in none: the pinned runs have nothing to add */
    SEEDS_PERHAPS, /* in a few, as a race would too */
    SEEDS_SHOW,    /* in most */
} Seeding;

static Seeding seeding_of(Comparison *pinned) {
    g_autoptr(GPtrArray) outputs = outputs_of(pinned->pair->baseline, RUNS_PLAIN);
    guint differing = 0;
    bool substantial = false;
    EACH (GBytes, output, outputs) {
        g_autoptr(Mismatch) mismatch = find_mismatch(pinned, output, 0);
        if (!mismatch || mismatch->reordered)
            continue;
        substantial |= mismatch->substantial || !mismatch->departs;
        if (++differing * 2 > outputs->len)
            return SEEDS_SHOW;
    }
    return substantial ? SEEDS_PERHAPS : SEEDS_UNSEEN;
}

bool tracing_changes_output(const ResultPair *pair) {
    g_autoptr(OddRuns) odd = odd_runs_find(pair->baseline, pair->tonight->rules);
    g_auto(Comparison) pinned = compare_runs(pair, odd, RUNS_PINNED);
    if (pinned.known->len < LEAST_PINNED_RUNS)
        return false;
    g_autoptr(GPtrArray) outputs = outputs_of(pair->baseline, RUNS_PLAIN);
    g_autoptr(GHashTable) counts = hashes_new();
    EACH (GBytes, output, outputs) {
        g_autoptr(Mismatch) mismatch = find_mismatch(&pinned, output, 0);
        if (mismatch && mismatch->substantial && mismatch->factual && !mismatch->reordered &&
            hashes_increase(counts, mismatch->signature, 1) >= LEAST_AGREEING_RUNS)
            return true;
    }
    return false;
}

/* A Python lesson's few plain runs may have agreed by chance, on a rounding error that follows from
 * unseeded data or from the configuration that won. */
static bool is_left_to_chance(const ResultPair *pair, const Weighing *plain) {
    const Recipe *recipe = pair->tonight->recipe;
    return recipe && recipe->python && (recipe->tunes || plain->differing < plain->repeats);
}

Weighing weigh_pinned_runs(const ResultPair *pair, const OddRuns *odd, Weighing *plain) {
    bool adds_nothing =
        plain->level == LEVEL_DRIFT && plain->if_seeded == LEVEL_DRIFT && plain->size == SIZE_LARGE;
    if (adds_nothing)
        return (Weighing){.runs = RUNS_PINNED};
    g_auto(Comparison) comparison = compare_runs(pair, odd, RUNS_PINNED);
    bool matches = comparison.repeats && !comparison.mismatches->len;
    Weighing weighing = {.runs = RUNS_PINNED};
    if (comparison.mismatches->len && seeding_of(&comparison) != SEEDS_UNSEEN)
        weighing = weigh(&comparison);
    if (matches && plain->if_seeded < plain->level && seeding_of(&comparison) == SEEDS_SHOW)
        plain->level = plain->if_seeded;
    if (matches && is_left_to_chance(pair, plain))
        plain->level = MIN(plain->level, pair->rebuilt ? LEVEL_UNSURE : LEVEL_NOTE);
    if (plain->level == LEVEL_NOTE)
        add_steady_values(&comparison, &weighing);
    add_uncompared(&comparison, &weighing);
    return weighing;
}

void weighing_clear(Weighing *weighing) {
    g_clear_pointer(&weighing->shown, mismatch_free);
    g_clear_pointer(&weighing->figures, figures_free);
    g_clear_pointer(&weighing->uncompared, g_free);
}
