#include "drift/text/bounds.h"

#include "drift/text/ambient.h"
#include "drift/text/timelike.h"

#include <math.h>

/* A few runs show little of a spread, so the room is wide: in spreads, and as a share. */
enum { ROOM = 20, FAR_ROOM = 200, ALIKE_ROOM = 3 };
static const double least_gap = 0.05, far_gap = 0.5;
/* Times seldom repeat this closely, and never grow by this much. */
static const double narrow_spread = 0.02, vast_gap = 1000;
enum { NEIGHBOURS_EACH_SIDE = 3, LEAST_RISING_RUNS = 3 };

typedef struct {
    double low, high;
} Range;

static const Range no_range = {INFINITY, -INFINITY};

static Range extended(Range range, double value) {
    return (Range){fmin(range.low, value), fmax(range.high, value)};
}

static double spread_of(Range range) {
    return range.high - range.low;
}

static double magnitude_of(Range range) {
    return fmax(fabs(range.low), fabs(range.high));
}

static double gap_to(Range range, double value) {
    return fmax(range.low - value, value - range.high);
}

static bool is_near(Range range, double spread, double value) {
    return gap_to(range, value) <= fmax(ROOM * spread, least_gap * magnitude_of(range));
}

static bool is_varying_number(const LineTemplate *line, guint token) {
    return !line->traits->ragged && !line->traits->names_card && token < line->first->count &&
           line->fields[token].mask == MASK_VALUE &&
           line->fields[token].kinds_seen == 1 << TOKEN_NUMBER;
}

/* The spread of a neighbour that takes values like those in `own`; else 0. */
static double spread_if_alike(LineTemplate *line, guint token, Range own) {
    if (!is_varying_number(line, token))
        return 0;
    Range range = no_range;
    for (guint run = 0; run < line->variants.count; run++)
        range = extended(range, token_value(variant_token(line, run, token)));
    return gap_to(range, own.low) <= ALIKE_ROOM * spread_of(range) ? spread_of(range) : 0;
}

static double spread_along_row(LineTemplate *line, guint token, int side, Range own) {
    double spread = 0;
    for (guint at = token + side, seen = 0; at < line->first->count && seen < NEIGHBOURS_EACH_SIDE;
         at += side) {
        if (line->fields[at].kind == TOKEN_WORD)
            break; /* what lies past a label is another quantity */
        seen += line->fields[at].kind == TOKEN_NUMBER;
        spread = fmax(spread, spread_if_alike(line, at, own));
    }
    return spread;
}

static double spread_along_column(const Bounds *bounds, guint token, int side, Range own) {
    const FixedLines *fixed = bounds->template->fixed;
    double spread = 0;
    for (guint row = bounds->index + side, seen = 0;
         row < fixed->count && seen < NEIGHBOURS_EACH_SIDE; row += side, seen++) {
        g_auto(LineTemplate) other = fixed_line_open(fixed, row);
        if (other.first->format == bounds->line->first->format)
            spread = fmax(spread, spread_if_alike(&other, token, own));
    }
    return spread;
}

/* Among many random numbers some fall close together by chance, but not their neighbours too. */
static double spread_of_neighbours(const Bounds *bounds, guint token, Range own) {
    double spread = 0;
    for (int side = -1; side <= 1; side += 2)
        spread = fmax(spread, fmax(spread_along_row(bounds->line, token, side, own),
                                   spread_along_column(bounds, token, side, own)));
    return spread;
}

static Reach reach_beyond(Range range, double spread, double value) {
    double gap = gap_to(range, value), magnitude = magnitude_of(range);
    bool was_narrow = spread <= narrow_spread * magnitude;
    return gap > FAR_ROOM * spread && gap > (was_narrow ? far_gap : vast_gap) * magnitude
               ? REACH_FAR
               : REACH_BEYOND;
}

Reach bounds_reach(const Bounds *bounds, const Line *tonight, guint token) {
    LineTemplate *line = bounds->line;
    if (!is_varying_number(line, token) || tonight->count != line->first->count ||
        line_token(tonight, token)->kind != TOKEN_NUMBER)
        return REACH_WITHIN;
    double value = token_value(line_token(tonight, token));
    Range range = no_range;
    bool is_fraction = false;
    /* Most values are near the first run's or two, which spares reading the others. */
    for (guint run = 0; run < line->variants.count; run++) {
        const Token *known = variant_token(line, run, token);
        double known_value = token_value(known);
        is_fraction |= number_is_fraction(known);
        range = extended(range, known_value);
        if (is_near(range, spread_of(range), value) ||
            tolerance_covers(bounds->template->tolerance, known_value, value))
            return REACH_WITHIN;
    }
    if (!is_fraction || is_timelike(line->first, token) || line_ranks_times(line->first) ||
        ambient_at(line->first, line_token(line->first, token)->start))
        return REACH_WITHIN;
    /* "0.00" and "-0.00" vary, and have no spread. */
    double spread =
        spread_of(range) > 0 ? spread_of(range) : token_step(line_token(line->first, token));
    spread = fmax(spread, spread_of_neighbours(bounds, token, range));
    return is_near(range, spread, value) ? REACH_WITHIN : reach_beyond(range, spread, value);
}

bool bounds_hold(const Bounds *bounds, const Line *tonight) {
    for (guint i = 0; i < tonight->count; i++)
        if (bounds_reach(bounds, tonight, i))
            return false;
    return true;
}

bool bounds_rose(const Bounds *bounds, guint token) {
    double last = -INFINITY;
    for (guint run = 0; run < bounds->template->in_order; run++) {
        double value = token_value(variant_token(bounds->line, run, token));
        if (value <= last)
            return false;
        last = value;
    }
    return bounds->template->in_order >= LEAST_RISING_RUNS;
}

bool bounds_steady_when_traced(const Bounds *bounds, guint token) {
    LineTemplate *line = bounds->line;
    guint first = bounds->template->in_order;
    for (guint run = first + 1; run < line->variants.count; run++)
        if (!token_equal(variant_token(line, first, token), variant_token(line, run, token)))
            return false;
    return first < line->variants.count;
}
