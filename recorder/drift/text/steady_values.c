#include "drift/text/steady_values.h"

#include "base/each.h"
#include "base/text.h"
#include "drift/text/ambient.h"
#include "drift/text/dates.h"
#include "drift/text/pairing.h"
#include "drift/text/timelike.h"

#include <math.h>
#include <string.h>

enum { LEAST_RUNS = 2, MOST_CHANGES = 4096, DEVICE_ALIGNMENT = 256 };
/* A clock that is read to three digits can repeat itself all night, and be two steps off on the
 * next. Even one that is read finely may, if it ticks coarsely, but it then stays near. */
static const double coarse_steps = 1000, clock_steps = 2.5, clock_share = 0.1;

/* A steady value that is another in the output in hand. */
typedef struct {
    LineTemplate *line;
    Line *tonight;
    guint first, end; /* its tokens in the baseline's line */
    Ambient ambient;
    const char *before, *after;
} Change;

/* What is known of it from all outputs. */
typedef struct {
    guint index, first, end; /* of the fixed line, and as in Change */
    char *after;
    Level level;
    bool may_be_measured;
    guint runs; /* tonight's that show it */
} Suspect;

typedef enum { FIRST_RUN, LATER_RUN, OLD_BUILD } Stage;

typedef struct {
    const Result *baseline, *tonight;
    bool pinned;
    Stage stage;
    GHashTable *suspects; /* by the index of their first field */
} Search;

static void suspect_free(void *suspect) {
    g_free(((Suspect *)suspect)->after);
    g_free(suspect);
}

static Measure measure_of(const Change *change) {
    return change->line->fields[change->first].measure;
}

static bool has_word(const Change *change, const char *words) {
    return line_has_word(change->line->first, 0, change->line->first->count, words);
}

static bool says_timed(const Change *change) {
    return has_word(change, " in kernel gpu cpu time took elapsed eta peak speedup ") ||
           line_ranks_times(change->line->first) ||
           label_is_timelike(change->line->first, change->first);
}

/* Whether both sides are a number with the same unit. */
static bool read_numbers(const Change *change, Token *before, Token *after) {
    guint before_end = 0, after_end = 0;
    return token_next(change->before, &before_end, before) && before->kind == TOKEN_NUMBER &&
           token_next(change->after, &after_end, after) && after->kind == TOKEN_NUMBER &&
           g_str_equal(change->before + before_end, change->after + after_end);
}

/* Whether it is written as timers write, which "finish time = 17" and "2.5 L/s" are not. */
static bool looks_timed(const Change *change, const Token *number) {
    if (has_word(change, " sim simulated simulation "))
        return false;
    const Line *line = change->line->first;
    guint next = change->first + 1;
    double unit_ns = next < line->count ? time_unit_ns(line_token(line, next)) : 0;
    if (!unit_ns && change->first >= 2 && !token_has_fraction(number) &&
        time_unit_ns(line_token(line, change->first - 2)))
        return false; /* "ns=7" may be a variable */
    if (measure_of(change) == MEASURE_RATE)
        return has_word(
                   change,
                   " kb mb gb tb kib mib gib tib gbps flop gflop tflop mflops gflops tflops ") ||
               (token_has_fraction(number) && says_timed(change));
    if (token_has_fraction(number))
        return says_timed(change) || (unit_ns > 0 && unit_ns < 1e9);
    if (measure_of(change) == MEASURE_RATIO)
        return has_word(change, " of speedup faster slower overhead ");
    return says_timed(change)
               ? has_word(change, " ns us ms s sec seconds milliseconds microseconds ")
               : unit_ns > 0 && token_value(number) < 10;
}

static Level level_of_time(const Change *change) {
    Token before, after;
    if (!read_numbers(change, &before, &after))
        return LEVEL_UNSURE;
    double step = fmax(token_step(&before), token_step(&after)), value = fabs(token_value(&before));
    double gap = fabs(token_value(&after) - token_value(&before));
    if (!measure_of(change))
        return says_timed(change) || gap < clock_steps * step ? LEVEL_UNSURE : LEVEL_DRIFT;
    if (value >= coarse_steps * step)
        return gap > clock_share * value ? LEVEL_DRIFT : LEVEL_UNSURE;
    return gap < clock_steps * step && looks_timed(change, &before) ? LEVEL_NOTE : LEVEL_UNSURE;
}

static bool is_aligned(const char *address) {
    return g_ascii_strtoull(address, NULL, 16) % DEVICE_ALIGNMENT == 0;
}

static bool may_be_pointer(const Change *change) {
    return (is_aligned(change->before) && is_aligned(change->after)) ||
           has_word(change, " address addr pointer ptr allocated ");
}

static bool tells_today(Line *line, const Result *result) {
    const char *blanked = ambient_blanked(line);
    Token token;
    for (guint at = 0; blanked && token_next(blanked, &at, &token);) {
        if (ambient_at(line, token.start) != AMBIENT_DATE)
            continue;
        g_autofree char *date = line_text_shown(&line->text, token.start, at);
        if (date_is_near(date, result->run->started))
            return true;
    }
    return false;
}

static Level level_of_date(const Search *search, const Change *change) {
    bool is_day = change->ambient == AMBIENT_DATE && !date_is_clock(change->before);
    bool of_build = has_word(change, " built compiled build ");
    bool was_today = tells_today(change->line->first, search->baseline);
    bool is_today = tells_today(change->tonight, search->tonight);
    if (of_build ? is_today || !is_day : was_today && is_today)
        return LEVEL_NOTE;
    return is_day && !of_build && !was_today && !is_today ? LEVEL_DRIFT : LEVEL_UNSURE;
}

/* Names such as "gpu_temp" count too. Only a short line has ambient text. */
static bool names_hardware(const Line *line) {
    static GRegex *names;
    return text_matches(&names, "(?i)[cg]pu|device|card|board|clock|draw|fan|nvml|power_|_[km]hz",
                        line->text.whole);
}

static bool counts_cycles(const Change *change) {
    return measure_of(change) == MEASURE_RATIO && !strchr(change->before, '.') &&
           has_word(change, " cycles ");
}

static bool may_be_time(const Change *change) {
    Measure measure = measure_of(change);
    return change->ambient
               ? change->ambient == AMBIENT_DURATION || change->ambient == AMBIENT_RATE
               : measure != MEASURE_ADDRESS && measure != MEASURE_MACHINE && !counts_cycles(change);
}

/* Drift where it must be a fact, and unsure where another night could bring the change about. */
static Level level_of(const Search *search, const Change *change) {
    if (may_be_time(change))
        return search->pinned ? LEVEL_NOTE : level_of_time(change);
    if (change->ambient == AMBIENT_DATE || change->ambient == AMBIENT_MOMENT)
        return level_of_date(search, change);
    if (change->ambient == AMBIENT_SENSOR)
        return names_hardware(change->line->first) ? LEVEL_UNSURE : LEVEL_DRIFT;
    if (measure_of(change) == MEASURE_ADDRESS)
        return may_be_pointer(change) ? LEVEL_UNSURE : LEVEL_DRIFT;
    return counts_cycles(change) ? LEVEL_DRIFT : LEVEL_UNSURE;
}

static bool was_steady(const Change *change) {
    for (guint i = change->first; i < change->end; i++)
        if (change->line->fields[i].mask != MASK_ROUNDING && !token_is_steady(change->line, i))
            return false;
    return true;
}

static void note_change(Search *search, guint index, guint field, const Change *change) {
    Suspect *suspect = g_hash_table_lookup(search->suspects, GUINT_TO_POINTER(field));
    if (suspect) {
        bool as_before = g_str_equal(suspect->after, change->after);
        if (search->stage == LATER_RUN)
            suspect->runs += as_before || !suspect->may_be_measured;
        else if (search->stage == OLD_BUILD) /* then the edit is not what moves it */
            suspect->level = as_before && (may_be_time(change) || !suspect->may_be_measured)
                                 ? MIN(suspect->level, LEVEL_UNSURE)
                                 : LEVEL_NOTE;
        return;
    }
    if (search->stage != FIRST_RUN || g_hash_table_size(search->suspects) == MOST_CHANGES ||
        !was_steady(change))
        return;
    Level level = level_of(search, change);
    /* Pinned runs are few, and their clock is made up. */
    if (level == LEVEL_NOTE || (search->pinned && (level < LEVEL_DRIFT || counts_cycles(change))))
        return;
    bool is_fact =
        level == LEVEL_DRIFT && (measure_of(change) == MEASURE_ADDRESS ||
                                 change->line->fields[change->first].mask == MASK_ROUNDING);
    Suspect found = {index, change->first, change->end, g_strdup(change->after), level, !is_fact,
                     1};
    g_hash_table_insert(search->suspects, GUINT_TO_POINTER(field), g_memdup2(&found, sizeof found));
}

/* Two lines that fit each other. */
typedef struct {
    Search *search;
    guint index, first_field;
    LineTemplate *line;
    Line *tonight;
} Partners;

static void note_piece(const Partners *partners, const Piece *piece) {
    const Line *first = partners->line->first;
    g_autofree char *before =
        line_text_shown(&first->text, piece->before.start, token_end(&piece->before));
    g_autofree char *after =
        line_text_shown(&partners->tonight->text, piece->after.start, token_end(&piece->after));
    Change change = {partners->line,
                     partners->tonight,
                     line_token_at(first, piece->before.start),
                     line_token_at(first, token_end(&piece->before) - 1) + 1,
                     piece->kind,
                     before,
                     after};
    if ((change.ambient || measure_of(&change)) && !g_str_equal(before, after))
        note_change(partners->search, partners->index, partners->first_field + change.first,
                    &change);
}

static void note_tokens(const Partners *partners) {
    for (guint i = 0; i < partners->tonight->count; i++) {
        Piece piece = {.before = *line_token(partners->line->first, i),
                       .after = *line_token(partners->tonight, i)};
        piece.kind = piece.before.kind == TOKEN_DATE ? AMBIENT_DATE : AMBIENT_NONE;
        if (piece.kind || (partners->line->fields[i].measure && token_is_steady(partners->line, i)))
            note_piece(partners, &piece);
    }
}

static void note_pair(const Pairing *pairing, const LinePair *pair, void *search) {
    if (pair->kind != ROW_SAME || !pair->before.output || !pair->after.output ||
        places_have_same_bytes(pair->before, pair->after))
        return;
    const FixedLines *fixed = pairing->template->fixed;
    g_auto(LineTemplate) line = fixed_line_open(fixed, pair->index);
    g_autoptr(Line) tonight = place_line(pair->after);
    if (line.traits->ragged || line.traits->names_card)
        return;
    Partners partners = {search, pair->index, fixed_line_first_field(fixed, pair->index), &line,
                         tonight};
    if (tokens_fit(&line, tonight, &pairing->allowance)) {
        note_tokens(&partners);
    } else if (line_has_ambient(line.first) && line_has_ambient(tonight)) {
        AmbientWalk walk = ambient_walk(line.first, tonight);
        for (Piece piece; ambient_next_piece(&walk, &piece);)
            note_piece(&partners, &piece);
    }
}

static void search_output(Search *search, const Template *template, GBytes *output, Stage stage) {
    if (stage != FIRST_RUN && !g_hash_table_size(search->suspects))
        return;
    search->stage = stage;
    g_autoptr(Pairing) pairing = pairing_new(template, output);
    pairing_visit(pairing, note_pair, search);
}

static void unmask(const FixedLines *fixed, const Suspect *suspect) {
    Field *fields = fixed_line_fields(fixed, suspect->index);
    for (guint i = suspect->first; i < suspect->end; i++) {
        fields[i].mask = MASK_NONE;
        fields[i].measure = MEASURE_NONE;
    }
    fixed->traits[suspect->index].literal = true;
}

Level steady_values_unmask(Template *template, const Result *baseline, const Result *tonight,
                           const Result *duel) {
    Runs runs = template->pinned ? RUNS_PINNED : RUNS_PLAIN;
    g_autoptr(GPtrArray) known = outputs_of(baseline, runs), outputs = outputs_of(tonight, runs);
    if (known->len < LEAST_RUNS)
        return LEVEL_NOTE;
    g_autoptr(GHashTable) suspects = g_hash_table_new_full(NULL, NULL, NULL, suspect_free);
    Search search = {baseline, tonight, template->pinned, FIRST_RUN, suspects};
    for (guint run = 0; run < outputs->len; run++)
        search_output(&search, template, outputs->pdata[run], run ? LATER_RUN : FIRST_RUN);
    if (duel)
        EACH (const Sample, sample, duel->duel_old)
            if (!sample->output_cut && (sample->pinned || !template->pinned))
                search_output(&search, template, sample->outcome.output, OLD_BUILD);
    Level level = LEVEL_NOTE;
    g_autoptr(GList) all = g_hash_table_get_values(suspects);
    for (const GList *item = all; item; item = item->next) {
        const Suspect *suspect = item->data;
        if (suspect->runs < outputs->len || suspect->level == LEVEL_NOTE)
            continue;
        unmask(template->fixed, suspect);
        level = MAX(level, suspect->level);
    }
    return level;
}
