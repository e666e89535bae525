/* A run: one pass over a course on one device, and the decisions that people make about runs.
 * Structs own their fields. Times are microseconds since 1970. */
#ifndef GPUREC_MODEL_RUN_H
#define GPUREC_MODEL_RUN_H

#include "model/values.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Only RUN_GPU is evidence about a GPU. */
typedef enum { RUN_GPU, RUN_HOST, RUN_BUILD } RunKind;
extern const char *const run_kind_names[];

/* A string is NULL where the fact is unknown, and `unknown` then says why. */
typedef struct {
    char *model;              /* "NVIDIA H200", "host", or "build-only sm_90" */
    char *card;               /* the GPU's UUID */
    char *compute_capability; /* "9.0" */
    char *driver;             /* "580.178.04" */
    char *driver_cuda;        /* the newest CUDA that the driver supports: "13.0" */
    char *toolkit;            /* "13.0.88" */
    char *host_compiler;      /* "gcc 12.2.0" */
    char *os;                 /* "Debian GNU/Linux 12, Linux 6.1.0 x86_64" */
    json_t *properties;       /* object: the device's figures, such as "multiprocessors": 132 */
    json_t *variables;        /* object: those set of the variables that affect builds and runs */
    json_t *unknown;          /* object: the name of a field or property, and the reason */
} Environment;

typedef struct {
    char *id;    /* globally unique: "20261225-030000-9f2c41d07ab3" */
    char *night; /* the date in its transcripts' names */
    RunKind kind;
    gint64 started; /* by the machine's clock */
    gint64 order;   /* `started`, or later where the clock went back; the id breaks ties */
    char *commit;   /* of the course, with "+changes" where the tree differs; NULL outside git */
    Environment environment;
    /* Clocks can be wrong, so which run came after which is recorded; see heads.h. */
    char *origin; /* names its database and its card together; NULL in a run of format 1 */
    json_t *seen; /* object: other origins, and the `order` of the latest run known from each */
} Run;

typedef enum {
    DECISION_ADOPT,  /* by gpurec: the first passing result */
    DECISION_ACCEPT, /* by a person */
    DECISION_RETIME, /* by gpurec: only the result's times take the place of the baseline's */
    DECISION_UNDO,   /* by a person: an acceptance of this result no longer counts */
} DecisionKind;
extern const char *const decision_kind_names[];

/* Makes one result the baseline, or the timing baseline, of its lesson on its model. */
typedef struct {
    DecisionKind kind;
    char *lesson, *lesson_id;
    char *model;
    char *run;    /* the id of the run that holds the result */
    gint64 at;    /* by the machine's clock */
    gint64 order; /* as in Run */
    char *by;     /* NULL unless a person decided, as is `reason` */
    char *reason;
    char *baseline_run; /* of a retiming: the baseline that it was made under */
    double speed_up;    /* of a retiming: how many times faster than that baseline, from 1 up */
    bool failure;       /* it was accepted as a failure */
    GStrv settles;      /* the runs whose results an acceptance makes obsolete; NULL in format 1 */
    GStrv cleared; /* the keys of all doubts that this and earlier acceptances cleared; or NULL */
    GStrv changes; /* what an acceptance accepted, in words, the largest first; or NULL */
    Size size;     /* of all that */
    gint64 undoes; /* of an undoing: the `order` of that acceptance; else 0 or less */
} Decision;

/* Takes a run out of every verdict. Its results stay in the record. */
typedef struct {
    char *run;
    gint64 at;
    char *by, *reason;
} Retraction;

/* NULL strings and empty objects. Runs are shared by their results, and so counted. */
Run *run_new(void);
/* The same with a new id, starting now. */
Run *run_begin(RunKind kind);
Run *run_ref(Run *run);
void run_unref(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_unref)

/* Negative where `a` stands before `b` in the record: by order, and then by id. */
int run_compare(const Run *a, const Run *b);
/* The model as people see it: "host" reads "host (no GPU)". Borrowed. */
const char *model_label(const char *model);

void decision_free(Decision *decision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decision, decision_free)

void retraction_free(Retraction *retraction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Retraction, retraction_free)

/* The index of `name` in a NULL-terminated table such as run_kind_names, or -1. */
int name_index(const char *const *names, const char *name);

#endif
