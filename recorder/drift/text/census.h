/* A census of some runs' outputs: for each column, whether most runs agree on what it holds.
 *
 * A column is one place in all the lines of one wording, such as the second value of every "thread
 * 3 got 7". What it holds is summed up with no regard to order, so threads may print as they like.
 *
 * Take a census, then ask about the columns of a line with a ColumnWalk. It borrows the outputs. */
#ifndef GPUREC_DRIFT_TEXT_CENSUS_H
#define GPUREC_DRIFT_TEXT_CENSUS_H

#include "drift/text/output.h"

enum { MOST_CENSUS_RUNS = 16 };

/* A bit for each run. */
typedef guint16 RunSet;

typedef struct {
    guint runs;
    Output *outputs[MOST_CENSUS_RUNS];
    RunSet traced, pinned;

    /* The rest is set by census_take. */
    RunSet voters;       /* all runs; or the pinned ones, where seeds make the others differ */
    guint noise;         /* columns that vary freely, and not by the clock; counted up to a few */
    bool has_times;      /* some vary by the clock */
    GHashTable *columns; /* private */
} Census;

void census_take(Census *census);
void census_clear(Census *census);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

/* Enough noise for any other value to be steady by chance alone. */
bool census_is_noisy(const Census *census);
/* How many columns set this run apart from most voters. */
guint census_count_dissent(const Census *census, guint run);

/* Steps through a line's columns. The first stands for the line being there, and has no token. */
typedef struct {
    const Line *line;
    guint64 wording;
    guint values, next;

    guint64 key;
    const Token *token; /* or NULL */
    guint index;        /* of the token */
} ColumnWalk;

ColumnWalk column_walk(const Line *line);
bool column_next(ColumnWalk *walk);

/* Whether most voters agree on the column in hand. */
bool column_is_agreed(const Census *census, const ColumnWalk *walk);
/* The voters that don't. Empty where it is not agreed. */
RunSet column_dissent(const Census *census, const ColumnWalk *walk);

static inline bool run_set_has(RunSet set, guint run) {
    return set >> run & 1;
}

static inline guint run_set_size(RunSet set) {
    return (guint)__builtin_popcount(set);
}

#endif
