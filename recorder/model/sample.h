/* A sample: one execution of a lesson, with all that was seen of it. Structs own their fields. */
#ifndef GPUREC_MODEL_SAMPLE_H
#define GPUREC_MODEL_SAMPLE_H

#include "base/process.h"
#include "model/values.h"

/* The values of this file's enums are stored, and never change. */
typedef enum {
    STATUS_PASSED = 0,
    STATUS_FAILED = 1,
    STATUS_CRASHED = 2,
    STATUS_TIMEOUT = 3,
    STATUS_BUILD_FAILED = 4,
    STATUS_BUILT = 5,
    STATUS_SKIPPED = 6,
    STATUS_MISSING = 7,
} Status;
extern const char *const status_names[];

/* Failed, crashed, timed out or didn't build. */
bool status_is_failure(Status status);

/* All launches of one kernel in one shape. */
typedef struct {
    char *name; /* mangled, less the parts that differ from build to build */
    int grid[3], block[3];
    int registers; /* or UNKNOWN */
    gint64 launches;
    gint64 median_ns; /* or UNKNOWN */
} Kernel;

#define XXH3_PREFIX "xxh3:"

/* Data that a run produced: a copy back from the device, memory that nobody copied, or a file. */
typedef struct {
    gint64 bytes;
    /* "xxh3:9f2c41d07ab35e10". One that names no algorithm is from format 1, or a program's own.
     * It is empty where the data was too large to read. */
    char *digest;
    char *legacy_digest; /* of a copy with an XXH3 digest: that of format 1; else NULL */
    char *after;         /* the kernel launched before it, or NULL */
    ValueType type;
    int parameter; /* of memory: which of that kernel's it was, from 0; else UNKNOWN */
    char *path;    /* of a file, from the lesson's folder; a Python array's name, as is `after` */

    /* Not stored: which allocation it is from, and how many launches came before. 0 if unknown. */
    gint64 buffer, launches;
} Copy;

GPtrArray *copies_new(void);
void copy_free(Copy *copy);

/* One buffer around one launch, in a run that looks at every launch. */
typedef enum {
    STEP_UPLOAD, /* before the launch, where the host may have written it */
    STEP_INPUT,  /* the kernel can only read it, so it has no digest */
    STEP_OUTPUT, /* after the launch */
} StepKind;

typedef struct {
    StepKind kind;
    Copy *data; /* `after` is the kernel, and `launches` its number */
} Step;

typedef struct {
    char *call;
    int code;
    char *after; /* the kernel launched before it, or NULL */
} CallError;

typedef enum { TRACE_ABSENT = 0, TRACE_INCOMPLETE = 1, TRACE_COMPLETE = 2 } TraceState;
extern const char *const trace_state_names[];

/* The reason of an absent trace where the tracer, or its sentinel, was in place. */
#define TRACE_SILENT "the program did not start CUDA with the tracer"
/* That of an absent trace where nothing went unseen, as with a script that uses no GPU. */
#define TRACE_NOT_NEEDED "the lesson started no CUDA and wrote no events"

typedef struct {
    TraceState state;
    char *reason;       /* why it is not complete */
    GPtrArray *kernels; /* Kernel, in order of first launch */
    GPtrArray *copies;  /* Copy, in order */
    GPtrArray *errors;  /* CallError, each pair of call and code once */
    bool watched;       /* its buffers were followed, so that `memory` is known */
    GPtrArray *memory;  /* Copy: results that nobody copied, in the order of allocation */
    gint64 peak_gib;    /* the most GPU memory that it held, rounded down; UNKNOWN below one */
    GPtrArray *steps;   /* Step; not stored */
} Trace;

/* Each field may be UNKNOWN. */
typedef struct {
    int sm_mhz, memory_mhz, celsius;
    int throttle; /* NVML's reasons, as bits */
    int other_processes;
} CardState;
#define CARD_STATE_UNKNOWN ((CardState){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN})

typedef struct {
    Outcome outcome;
    /* Names a long output, which is stored apart and is empty until it is loaded; else NULL. */
    char *output_sha256;
    bool output_cut;     /* only its start was kept, as in a duel that prints a great deal */
    bool output_omitted; /* a baseline file left it out, so it stays empty; not stored */
    Trace *trace;        /* NULL for a plain run */
    CardState before, after;
    bool pinned;       /* the seeds that it drew were fixed */
    bool side_by_side; /* other lessons ran at the same time, so its times may be too long */
    bool lists_files;  /* false in format 1 */
    GPtrArray *files;  /* Copy: those that it wrote, sorted by path */

    /* What the rules make of the facts above. */
    Status status;
    char *reason;         /* why it did not pass */
    bool assessed;        /* by the rules of this very program; not stored */
    bool raises_no_doubt; /* its output was read, and need not be read again; not stored */
} Sample;

Sample *sample_new(void);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)
GPtrArray *samples_new(void);
/* Takes the sample. Equal outputs are held once. */
void samples_add(GPtrArray *samples, Sample *sample);

/* From best to worst for timing. A card under load is normally at its power cap. */
typedef enum { CARD_FREE, CARD_CAPPED, CARD_HOT, CARD_SHARED } CardCondition;
CardCondition card_condition(const CardState *state);
/* The worse of those before and after it. */
CardCondition sample_condition(const Sample *sample);

/* Complete and empty. */
Trace *trace_new(void);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)
/* The name of the kernel, where it launched just one, in whatever shapes; else NULL. Borrowed. */
const char *trace_only_kernel(const Trace *trace);

/* Whether it leaves nothing out: it is complete, or there was nothing to trace. False for NULL. */
bool trace_is_whole(const Trace *trace);

/* "add 8x1x1 256x1x1" with the mangled name, to match on; or readable. The caller frees them. */
char *kernel_key(const Kernel *kernel);
char *kernel_label(const Kernel *kernel);

/* What the host back end said that it lacks, or NULL. The caller frees it. */
char *unsupported_reason(const Outcome *outcome);

#endif
