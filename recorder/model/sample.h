/* A sample: one execution of a lesson, with all that was seen of it. Structs own their fields. */
#ifndef GPUREC_MODEL_SAMPLE_H
#define GPUREC_MODEL_SAMPLE_H

#include "base/process.h"

enum { UNKNOWN = -1 }; /* for a count or a time that could not be had; null in JSON */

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

/* Data copied back from the device. */
typedef struct {
    gint64 bytes;
    /* "xxh3:9f2c41d07ab35e10". One that names no algorithm is from format 1, or a program's own. */
    char *digest;
    char *legacy_digest; /* beside an XXH3 digest, that of format 1; else NULL */
    char *after;         /* the kernel launched before it, or NULL */
} Copy;

typedef struct {
    char *call;
    int code;
} CallError;

typedef enum { TRACE_ABSENT = 0, TRACE_INCOMPLETE = 1, TRACE_COMPLETE = 2 } TraceState;
extern const char *const trace_state_names[];

/* The reason of an absent trace where the tracer was in place. */
#define TRACE_SILENT "the program did not start CUDA with the tracer"

typedef struct {
    TraceState state;
    char *reason;       /* why it is not complete */
    GPtrArray *kernels; /* Kernel, in order of first launch */
    GPtrArray *copies;  /* Copy, in order */
    GPtrArray *errors;  /* CallError, each pair of call and code once */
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
    bool output_cut; /* only its start was kept, as in a duel that prints a great deal */
    Trace *trace;    /* NULL for a plain run */
    CardState before, after;

    /* What the rules make of the facts above. */
    Status status;
    char *reason;  /* why it did not pass */
    bool assessed; /* by the rules of this very program; not stored */
} Sample;

Sample *sample_new(void);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)
GPtrArray *samples_new(void);

/* The card was throttled or shared, so its times prove nothing. */
bool sample_is_disturbed(const Sample *sample);

/* Complete and empty. */
Trace *trace_new(void);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* "add 8x1x1 256x1x1" with the mangled name, to match on; or readable. The caller frees them. */
char *kernel_key(const Kernel *kernel);
char *kernel_label(const Kernel *kernel);

/* What the host back end said that it lacks, or NULL. The caller frees it. */
char *unsupported_reason(const Outcome *outcome);

#endif
