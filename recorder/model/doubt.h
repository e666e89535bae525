/* A doubt: something that the rules can't decide, and that a person should look at once.
 *
 * Rules raise doubts with doubts_add while a result is judged. An acceptance stores the `key` of
 * each open doubt, and a doubt with a stored key is not raised again. */
#ifndef GPUREC_MODEL_DOUBT_H
#define GPUREC_MODEL_DOUBT_H

#include <glib.h>
#include <stdbool.h>

/* These values are stored, and never change. */
typedef enum {
    DOUBT_LINE = 0,       /* a printed line may report a failure */
    DOUBT_NONFINITE = 1,  /* nan or inf that no person has seen */
    DOUBT_REPEATS = 2,    /* one run disagrees with the others */
    DOUBT_RACE = 3,       /* pinned results vary widely, or from one card to the next */
    DOUBT_UNCOMPARED = 4, /* an edited lesson's results or times could not be compared */
    DOUBT_UNTRACED = 5,   /* the tracer could not see a GPU lesson */
    DOUBT_SANITIZER = 6,  /* initcheck or racecheck reported something */
} DoubtKind;
extern const char *const doubt_kind_names[];

/* Owns its fields. */
typedef struct {
    DoubtKind kind;
    char *summary; /* one printable line that shows the evidence */
    char *key;     /* a hash of the kind and the evidence */
} Doubt;

GPtrArray *doubts_new(void);

/* Adds a doubt, unless `doubts` has one with the same key. `evidence` decides when a person is
 * asked again, so it must leave out whatever varies by itself: times, addresses, line numbers. */
void doubts_add(GPtrArray *doubts, DoubtKind kind, const char *evidence, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds a copy of `doubt` in the same way. */
void doubts_add_copy(GPtrArray *doubts, const Doubt *doubt);
/* Removes those with these keys. `keys` may be NULL. */
void doubts_remove(GPtrArray *doubts, char **keys);

#endif
