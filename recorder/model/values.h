/* Values: the contents of a buffer or a file, and how two versions of them differ.
 * Structs own their fields. The values of the enums are stored, and never change. */
#ifndef GPUREC_MODEL_VALUES_H
#define GPUREC_MODEL_VALUES_H

#include <glib.h>
#include <stdbool.h>

enum { UNKNOWN = -1 }; /* for a count, a time or a size that could not be had; null in JSON */

typedef enum {
    TYPE_BYTES = 0,
    TYPE_F16 = 1,
    TYPE_BF16 = 2,
    TYPE_F32 = 3,
    TYPE_F64 = 4,
    TYPE_I8 = 5,
    TYPE_I16 = 6,
    TYPE_I32 = 7,
    TYPE_I64 = 8,
    TYPE_U8 = 9,
    TYPE_U16 = 10,
    TYPE_U32 = 11,
    TYPE_U64 = 12,
} ValueType;
extern const char *const value_type_names[];

size_t value_type_bytes(ValueType type);
/* The gap between 1 and the next value; 0 for a type that is not floating-point. */
double value_type_epsilon(ValueType type);

typedef enum { SIZE_UNKNOWN = 0, SIZE_ROUNDING = 1, SIZE_LARGE = 2 } Size;
extern const char *const size_names[];
/* Large outweighs unknown, and unknown outweighs rounding. */
int size_weight(Size size);
Size size_worse(Size a, Size b);

/* How large a change is. A number that could not be had is UNKNOWN, and a text NULL. */
typedef struct {
    ValueType type;
    gint64 count, changed;
    gint64 nonfinite; /* became nan or inf, or stopped being so */
    gint64 first, worst;
    char *first_old, *first_new, *worst_old, *worst_new; /* exact, as text */
    double max_abs;
    double scaled; /* max_abs over the largest magnitude of the old values */
} Figures;

/* All unknown. */
Figures *figures_new(void);
Figures *figures_copy(const Figures *figures);
void figures_free(Figures *figures);

typedef enum {
    BASIS_VALUES = 0,
    BASIS_SUMMARY =
        1, /* only a summary of the old values was at hand, so errors are at least as large */
    BASIS_PIXELS = 2,
    BASIS_TEXT = 3,
} Basis;
extern const char *const basis_names[];

/* One value that changed, with both versions as exact text. */
typedef struct {
    gint64 index;
    char *old, *new;
} ChangedValue;

/* Where the changed values lie, and how their errors are spread. The report draws it. */
typedef struct {
    /* int: for each of some equal parts of the values, how many changed, and how many of those by
     * more than rounding does against their neighbours. */
    GArray *changed, *large;
    /* int: how many finite errors lie in each power of ten, from 10 to the `first_decade` up. */
    GArray *decades;
    int first_decade;
    GPtrArray *worst; /* ChangedValue, the worst first */
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);

/* What was measured between two versions. It is a fact, kept so that a result can be judged again
 * where the values themselves are gone. */
typedef struct {
    char *before, *after; /* their digests */
    Basis basis;
    Figures *figures;
    bool inferred; /* the type is a guess from the old values */
    bool reshaped; /* another length, or a picture of another size */
    bool permuted; /* the same values in another order */
    /* The largest error of a value over its own magnitude, or over its neighbours' if that is more.
     */
    double local;
    gint64 beyond_tolerance, beyond_rounding; /* how many values are */
    gint64
        fields; /* of bytes: a bit for each 4-byte word, counted modulo 60, in which some differ */
    char *detail; /* for a picture or a text: "line 3: 7 -> 8" */
    Size text_size;

    /* From running both builds launch by launch; NULL where that found nothing. */
    char *began_in;     /* the first kernel after which memory differs */
    char *grew_in;      /* where it began as rounding, the first after which it is large */
    bool inputs_differ; /* the host gave the kernels other data */

    Profile *profile; /* NULL where no values were compared, or no finding is about it */
} Difference;

Difference *difference_new(void);
void difference_free(Difference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Difference, difference_free)
/* A set of the Differences in an array, which it borrows, by their digests. The caller frees it. */
GHashTable *differences_index(const GPtrArray *differences);
/* Borrowed, or NULL. */
Difference *differences_look_up(GHashTable *index, const char *before, const char *after);
/* Drops the old and new values that it quotes. */
void difference_forget_examples(Difference *difference);

/* Values that the record keeps, whole or as a summary. */
typedef struct {
    char *digest;
    char *sha256; /* of `content`, under which the store has it */
    bool is_summary;
    GBytes *content;  /* NULL in a stored result */
    gint64 nonfinite; /* how many are nan or inf; UNKNOWN where none were found */
} KeptValues;

KeptValues *kept_values_new(void);
void kept_values_free(KeptValues *kept);

#endif
