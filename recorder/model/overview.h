/* What the record says today: the one model behind diff, review, gate, history and the report.
 * A cell is one lesson on one model. Structs own their fields unless they say otherwise. */
#ifndef GPUREC_MODEL_OVERVIEW_H
#define GPUREC_MODEL_OVERVIEW_H

#include "model/diff.h"
#include "model/plan.h"
#include "model/result.h"
#include "model/source_diff.h"

/* A status and a verdict in one word, the most urgent first. */
typedef enum {
    STATE_FAILING,
    STATE_MISSING,
    STATE_DRIFT,
    STATE_UNSURE,
    STATE_KNOWN, /* an accepted failure */
    STATE_SKIPPED,
    STATE_BUILT,
    STATE_NEW,
    STATE_SAME,
    STATE_RETIRED, /* gone, and accepted as gone */
} State;
extern const char *const state_names[];

State state_of(Status status, Verdict verdict, bool known);
/* It makes a night exit with other than 0. */
bool state_is_open(State state);

/* Where one cell stands, or how any result compares with another. */
typedef struct {
    Result *result;    /* judged against the baseline of today, not that of its night */
    Result *baseline;  /* NULL where there is none, or nothing to compare */
    bool is_baseline;  /* `result` is the cell's baseline */
    bool has_baseline; /* the cell has one, loaded or not */
    bool acceptable;   /* `result` holds the repeats that a baseline needs */
    bool promoted;     /* set by accept: though its state is not open, it is to be the baseline */
    State state;
    GPtrArray *causes; /* Cause: what else differs from the baseline */
    DiffMaker diff_maker;
    SourceDiff *sources; /* set by standing_load_sources, where any differ from the baseline's */

    /* NULL unless it stands for its cell. */
    char *revision;
    Run *unfinished; /* a night that has not reached the lesson at this revision, if any */
    GStrv obsoletes; /* the runs whose results would count no longer if this one were accepted */

    /* NULL unless it waits; and the first two, unless its state is open. */
    char *since;         /* the night on which it opened: "2026-12-25", "2026-10-27 or earlier" */
    char *trigger;       /* the likeliest thing that changed on that night; may be NULL even so */
    char *command;       /* settles it */
    bool trigger_is_own; /* as in Cause */

    char *outdated; /* set by the gate: why `result` says nothing about today's lesson */
    char *thin;     /* set for the report: what a `same` left uncompared, or NULL */
} Standing;

/* Takes `result`. */
Standing *standing_new(Result *result, DiffMaker diff_maker);
void standing_free(Standing *standing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standing, standing_free)
GPtrArray *standings_new(void);

const char *standing_model(const Standing *standing);
/* It has doubts, and nothing else in it waits for a person. */
bool standing_is_doubted(const Standing *standing);
/* Its state is open, or it has doubts. */
bool standing_waits(const Standing *standing);
/* It waits or is unsure, so that `diff` shows it unasked. */
bool standing_is_shown(const Standing *standing);
/* The name of its state, or "doubt" where it is doubted. */
const char *standing_word(const Standing *standing);
/* Where it is doubted, its first doubt. Else its gravest finding, else why it did not pass, else
 * its status. Borrowed. */
const char *standing_headline(const Standing *standing);
/* Whether the gate lists it where it is no obstacle: it is unsure, known or skipped, or a sanitizer
 * did not finish. */
bool standing_has_remark(const Standing *standing);
/* What the gate says of one that has a remark. The caller frees it. */
char *standing_remark(const Standing *standing);
ExitCode standings_exit_code(const GPtrArray *standings);
guint standings_count_doubted(const GPtrArray *standings);

/* Only one of result and baseline has a complete trace, so what kernels did was not compared. */
bool standing_is_half_traced(const Standing *standing);
/* The size of its drift. What was not compared is never called rounding. */
Size standing_size(const Standing *standing);
/* It is drift, and all of it is rounding or of the kind `build`. */
bool standing_is_rounding(const Standing *standing);

/* Higher for what a person should see first: failures, missing lessons, then drift that is large,
 * of unknown size and rounding, then doubts and unsure results. It is 0 for all others. */
int standing_urgency(const Standing *standing);
/* The most urgent first; equals keep their order. */
void standings_sort(GPtrArray *standings);

/* What one call of `accept` does with the Standings that it covers. */
typedef struct {
    GPtrArray *standings; /* Standing: all of them; the arrays below borrow from it */
    GPtrArray *taken;
    GPtrArray *left_open; /* by --rounding, the most urgent first */
    bool clears_doubts;   /* --rounding leaves them open */
    GPtrArray *settled;   /* named outright, but with nothing to accept */
} Acceptance;

/* Takes `standings`. */
Acceptance *acceptance_new(GPtrArray *standings);
void acceptance_free(Acceptance *acceptance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Acceptance, acceptance_free)

/* GPU models on which a lesson does the same. */
typedef struct {
    GPtrArray *models;    /* char * */
    Standing *difference; /* from the lesson's first group; NULL in that one */
} ModelGroup;

typedef struct {
    char *lesson;
    GPtrArray *groups; /* ModelGroup; one where all models agree */
} Comparison;

/* Of the groups' differences, the largest; NULL where all models agree. Borrowed. */
const Standing *comparison_worst(const Comparison *comparison);

typedef struct {
    const char *kind;     /* one of those in schemas/gate.schema.json */
    char *lesson, *model; /* either may be NULL */
    char *summary;
    char *command;  /* clears it; NULL where it takes an edit */
    bool is_result; /* one of the standings waits with it */
} Obstacle;

typedef struct {
    guint lessons;
    Coverage coverage;
    GPtrArray *models;    /* char *: those that count */
    GPtrArray *obstacles; /* Obstacle; none means ready */
    GPtrArray *remarks;   /* Standing, borrowed: no obstacle, but with a standing_remark */
    GPtrArray *earlier;   /* Standing: of the checkout, where a cell's latest is of other sources */
} Gate;

/* Open cells with one cause, one state and one size. */
typedef struct {
    char *title;          /* "14 lessons, since the toolkit went from 12.6 to 13.0" */
    GPtrArray *standings; /* Standing, borrowed */
    /* char *: together they settle these cells and no others. Only rounding is settled in bulk. */
    GPtrArray *commands;
} Group;

typedef struct {
    char *course; /* its name */
    gint64 written;
    GPtrArray *standings; /* Standing */
    GPtrArray *lessons;   /* char *: the matrix's rows, the most urgent first */
    GPtrArray *models;    /* Run, borrowed: the latest of each model, GPUs first */
    Standing **matrix;    /* borrowed, row by row; NULL where nothing was recorded */
    GPtrArray *groups;    /* Group, the most urgent first */
    Gate *gate;
    char *folder; /* the course's, from the top of its git checkout; NULL if that is the same */
} Overview;

Standing *overview_cell(const Overview *overview, guint row, guint column);
/* "3 results need a decision". The caller frees it. */
char *overview_headline(const Overview *overview);

/* One result in a cell's past, as it was judged on its night. */
typedef struct {
    const Run *run; /* borrowed from the timeline's `summaries`, as are `identity` and `timings` */
    const char *identity;
    const GPtrArray *timings;
    Status status;
    Verdict verdict;
    State state;
    bool is_baseline; /* today */
    bool retracted;
    char marks[4]; /* S, T and D, where the source, toolkit and driver changed */
    char *changes; /* the same in words, or NULL */
} HistoryEntry;

typedef struct {
    char *lesson, *model;
    GPtrArray *entries;     /* HistoryEntry, oldest first */
    GPtrArray *decisions;   /* Decision, oldest first */
    GPtrArray *retractions; /* Retraction: of the entries' runs */
    GPtrArray *summaries;
} Timeline;

/* The one of these Timings with this key, or NULL. It looks first at `*place`, and moves that to
 * where it was found. Borrowed. */
const Timing *timings_find(const GPtrArray *timings, const char *key, guint *place);

/* The Timings of the latest night that counts and has any, or NULL. Borrowed. */
const GPtrArray *timeline_timings(const Timeline *timeline);
/* Among those, the longest kernel, or else the first printed value, or NULL. Borrowed. */
const Timing *timeline_chief_series(const Timeline *timeline);

#endif
