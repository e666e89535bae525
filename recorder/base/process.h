/* Child processes. Each runs in a session of its own, and nothing in its process group
 * outlives it. Safe to call from several threads.
 *
 * Fill in a Process, whose fields are borrowed, and call process_run. A child that fails is an
 * Outcome and no error. Clear the Outcome either way.
 *
 * A command that starts children calls process_catch_interrupts first. Before it exits, it raises
 * process_interrupt() again, if that is not 0. */
#ifndef GPUREC_BASE_PROCESS_H
#define GPUREC_BASE_PROCESS_H

#include "base/error.h"

typedef enum {
    ENDING_EXITED,
    ENDING_SIGNALED,
    ENDING_TIMED_OUT,
    ENDING_FLOODED,   /* stopped at the output limit */
    ENDING_UNSTARTED, /* no such program, or not executable; the output says which */
} Ending;

typedef struct {
    const char *const *argv;        /* argv[0] is looked up in PATH; no shell is involved */
    const char *folder;             /* NULL: the current one */
    const char *const *environment; /* NULL: the recorder's own */
    double timeout_seconds;         /* 0: none */
    size_t output_limit;            /* in bytes; 0: none */
    bool terminal;                  /* a raw pseudo-terminal, so that a crash loses no output */
    const char *input;              /* the file that it reads as stdin; NULL: none */
    bool drops_stderr;
} Process;

typedef struct {
    Ending ending;
    int code;       /* the exit code or the signal */
    GBytes *output; /* stdout and stderr in order, followed by an uncounted NUL */
    gint64 wall_ns;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

bool outcome_succeeded(const Outcome *outcome);
const char *outcome_text(const Outcome *outcome);

/* Fails only where the machine can't start processes, or on an interrupt. */
bool process_run(const Process *process, Outcome *outcome, GError **error);

/* What a quick tool printed, without surrounding space; NULL unless it exited 0. Caller frees. */
char *process_ask(const char *const *argv, const char *folder);

/* From now on INT, TERM and HUP stop running children, and make process_run fail. */
void process_catch_interrupts(void);

/* The signal that was caught, or 0. */
int process_interrupt(void);

/* Makes the recorder the parent of whatever its children orphan. */
void process_adopt_orphans(void);

/* Kills adopted processes, such as a lesson's daemon. No process_run may be under way. */
void process_kill_orphans(void);

#endif
