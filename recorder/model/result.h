/* A result: one lesson in one run. Structs own their fields.
 *
 * A result has facts, which are what was seen and never change, and a verdict, which is what the
 * rules make of them. flows/judge.h derives the verdict, on the night and at any time after. */
#ifndef GPUREC_MODEL_RESULT_H
#define GPUREC_MODEL_RESULT_H

#include "model/doubt.h"
#include "model/recipe.h"
#include "model/run.h"
#include "model/sample.h"

#define SINGLE_QUEUE_VARIABLE "CUDA_DEVICE_MAX_CONNECTIONS"

/* The values of this file's enums are stored, and never change. */
typedef enum { VERDICT_NEW = 0, VERDICT_SAME = 1, VERDICT_DRIFT = 2, VERDICT_UNSURE = 3 } Verdict;
extern const char *const verdict_names[];

typedef enum {
    KIND_STATUS = 0,
    KIND_OUTPUT = 1,
    KIND_RESULT = 2,
    KIND_LAUNCH = 3,
    KIND_BUILD = 4,
    KIND_TIMING = 5,
    KIND_FILE = 6,
} Kind;
extern const char *const kind_names[];

/* A note, such as a speed-up, leaves the verdict alone. */
typedef enum { LEVEL_NOTE = 0, LEVEL_UNSURE = 1, LEVEL_DRIFT = 2 } Level;
extern const char *const level_names[];

typedef struct {
    Kind kind;
    Level level;
    char *summary; /* one printable line */
    char *subject; /* the key of the series that a timing finding is about, or NULL */
    /* For the kinds output, result and file. */
    Size size;
    char *kernel;    /* the first after which memory differs, as its source spells it; or NULL */
    Figures *values; /* or NULL */
    char *before, *after; /* the digests of the data that it is about, or NULL */
    /* The name of the result, if it is still there and has no new nan or inf; not stored. */
    char *altered;
    bool excused;   /* drift, but for a race or the order of a sum; not stored */
    bool was_there; /* as drift, on the night before too; not stored, and known only to `run` */
} Finding;

/* Something beside the lesson's behaviour that differs between two results. */
typedef struct {
    const char *what; /* "source", "flags", "toolkit", "host compiler", "variables", "package",
                         "driver", "card", "GPU model" or "system" */
    char *from, *to;  /* for "source", the start of each identity */
    char *summary;    /* "the toolkit went from 12.6.85 to 13.0.88", "add.cu changed" */
    bool own; /* it lies in the lesson's own files or commands, so no other lesson shares it */
} Cause;

/* What ptxas reported for one kernel on one target. */
typedef struct {
    char *name; /* as in Kernel */
    int registers, spill_bytes;
} KernelUsage;

typedef struct {
    GPtrArray *commands; /* GStrv: as they ran, after any retargeting */
    char *retargeted;    /* why the pinned target was replaced, or NULL */
    char *log;           /* printable, without ptxas's figures or this machine's paths */
    GPtrArray *usage;    /* KernelUsage */
    GPtrArray *warnings; /* char *: sorted, without line numbers */
} Build;

/* One tool of a sanitizer pass. */
typedef struct {
    char *tool;
    int findings; /* UNKNOWN where the tool could not run */
    char *report; /* printable; what it found, or why it could not run */
    bool routine; /* of the pass that a new build gets, which is milder than --sanitize */
} Inspection;

/* One night's value of something timed. */
typedef struct {
    char *key;   /* the same from night to night */
    char *label; /* for people */
    char *unit;  /* "ns" for a kernel or a printed time; a rate keeps its own, such as "GB/s" */
    bool printed;
    double value;
} Timing;

/* Why a lesson did not run: it was skipped, missing, only built, or did not build. */
typedef struct {
    Status status;
    char *reason;
} Halt;

/* How a result that has no baseline stands to those of another model; see flows/record/peers.h. */
typedef enum { AGREEMENT_NONE, AGREEMENT_AGREES, AGREEMENT_DIFFERS, AGREEMENT_UNKNOWN } Agreement;

typedef struct {
    Run *run;
    char *lesson;     /* its name on that night */
    char *lesson_id;  /* stays when the name changes */
    char *transcript; /* from the course's root: "lessons/day04/evidence/run-2026-12-25.txt" */
    Halt *halt;       /* NULL where there are samples */
    Recipe *recipe;   /* NULL for a missing lesson and one that could not be planned */
    Rules *rules;     /* never NULL */
    char *build_key;  /* hash of sources, commands and compilers; NULL with no recipe */
    Build *build;     /* NULL where nothing was compiled */
    GStrv packages;   /* "Python 3.12.3", "torch 2.11.0"; NULL unless it is a Python lesson */
    /* Sample, in order of execution. The first is plain, and is the one that transcripts show. */
    GPtrArray *samples;
    bool single_queue;      /* they ran with SINGLE_QUEUE_VARIABLE set to 1 */
    GPtrArray *inspections; /* Inspection */
    char *inspected_in; /* the earlier run whose sanitizer pass stands for this build, or NULL */

    /* A duel runs the timing baseline's build and tonight's by turns on one card. */
    char *duel_key;                 /* the old build's build_key; NULL where there was no duel */
    GPtrArray *duel_old, *duel_new; /* Sample */

    GPtrArray *kept;        /* KeptValues: what a later night needs to measure a change from it */
    GPtrArray *differences; /* Difference: from the baseline, and between its own samples */
    char *unpinned;         /* why its seeds could not be pinned, or NULL */
    char *
        unconfirmed; /* what went wrong in a run side by side, which was then made alone; or NULL */
    char *repeats_run; /* for a failure that was run once: the run that holds its repeats */

    /* The verdict, which is derived from the facts above. */
    char *edition; /* of the rules that gave it; NULL for those of format 1 */
    Status status;
    char *reason;       /* why it did not pass: "1 of 4 runs: line 3 says FAIL" */
    char *baseline_run; /* the id that it was judged against, or NULL */
    Verdict verdict;
    char *timing_run;    /* the id of its timing baseline, where that is not the baseline */
    bool known;          /* a failure that was accepted, and has not changed since */
    GPtrArray *findings; /* Finding */
    GPtrArray *timings;  /* Timing */
    GPtrArray *doubts;   /* Doubt: those that no acceptance has cleared */

    /* Not stored. Where it becomes the timing baseline, its Decision's `speed_up`; else 0. */
    double speed_up;
    /* Not stored either. Both texts are NULL for AGREEMENT_NONE, and the second may be otherwise.
     */
    Agreement agreement;
    char *peer_model, *peer_remark;
} Result;

/* Takes a reference to `run`. Arrays are empty, the rules are the defaults, and the id is that of
 * a lesson which has always had this name. `lesson` may be NULL. */
Result *result_new(Run *run, const char *lesson);
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

/* The id that a lesson gets from its first name. The caller frees it. */
char *lesson_id_for(const char *name);
void result_set_lesson_id(Result *result, const char *id);
/* Records that the lesson did not run, and takes `reason`. */
void result_halt(Result *result, Status status, char *reason);
/* Its samples, followed by those of its duel. The caller frees the array, which borrows them. */
GPtrArray *result_all_samples(const Result *result);
/* The hashes (char *) of all that is stored apart from it. The caller frees only the array. */
GPtrArray *result_content_hashes(const Result *result);
/* Whether one of its samples has `output_omitted`. */
bool result_lacks_output(const Result *result);
/* Frees the outputs that are stored apart; store_load_outputs brings them back. */
void result_drop_outputs(Result *result);

/* The plain sample that shows how the lesson ended: the first failing one, else the first.
 * NULL where nothing ran. Borrowed. */
const Sample *result_shown_sample(const Result *result);

/* The first trace, or NULL. Borrowed. */
const Trace *result_trace(const Result *result);

/* The first failed call that the rules don't expect, or NULL. Borrowed. */
const CallError *trace_unexpected_error(const Trace *trace, const Rules *rules);

/* Whether any of its traces is whole. */
bool result_has_complete_trace(const Result *result);
/* Whether `sample` is a traced run that reached the time limit, with no failed call, where every
 * plain run ended by itself. The tracer may be to blame, so it costs the trace and is no failure.
 */
bool result_hung_when_traced(const Result *result, const Sample *sample);
/* Whether some of its samples had their seeds fixed. */
bool result_is_pinned(const Result *result);
/* Whether its sources, flags or compilers differ from those of `baseline`. */
bool result_is_rebuilt(const Result *result, const Result *baseline);
/* Its own entry for `package`, which is another result's, where the versions differ; else NULL. */
const char *result_other_version(const Result *result, const char *package);
/* Whether Python, or a package that both import, has another version in the one. */
bool result_has_other_packages(const Result *result, const Result *baseline);
/* Whether the host back end stood in for nvcc and the GPU. */
bool result_is_emulated(const Result *result);
/* Whether it passed and was not emulated, so that its times mean something. */
bool result_has_real_times(const Result *result);

/* Whether it holds the repeats that a baseline needs. A quiet night's result doesn't. */
bool result_can_be_baseline(const Result *result);

/* Whether it has a reason for not passing that none of its findings gives. */
bool result_reason_is_untold(const Result *result);

/* What this result alone would make `run` exit with. */
ExitCode result_exit_code(const Result *result);

void inspection_free(Inspection *inspection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inspection, inspection_free)
/* The start of its report, as one line. The caller frees it. */
char *inspection_headline(const Inspection *inspection);
/* For a tool that did not finish: that and why, as one line. The caller frees it. */
char *inspection_gap(const Inspection *inspection);

Build *build_new(void);
void build_free(Build *build);

GPtrArray *findings_new(void);
/* Whether findings of this kind have a size. */
bool kind_has_size(Kind kind);
/* How a finding of any kind weighs: a status as large, a build as rounding, and a launch or a
 * timing as unknown. */
Size finding_size(const Finding *finding);
/* Whether it tells of a change that is, or may be, more than rounding. */
bool finding_exceeds_rounding(const Finding *finding);
/* The size of its drift: rounding only where no finding, not even an unsure one, exceeds that. */
Size result_size(const Result *result);
/* Drift before unsure findings and notes, and in each the largest first. The caller frees the
 * array, which borrows them. */
GPtrArray *findings_by_size(const GPtrArray *findings);
Finding *finding_copy(const Finding *finding);
/* The summary is made printable and cut to one line. Returns the new finding, borrowed. */
Finding *findings_add(GPtrArray *findings, Kind kind, Level level, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

GPtrArray *timings_new(void);

#endif
