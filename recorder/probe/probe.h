/* Facts about the GPUs, from child processes, because a sick driver hangs its caller.
 *
 * 1. probe_start, early.
 * 2. probe_choose, which gives the indices that the other functions take.
 * 3. probe_describe once for each GPU, probe_card_state between lessons, and probe_check_health
 *    after a failure.
 * 4. probe_free.
 *
 * The children live as long as the Probe. One keeps the driver warm, which halves the start-up of
 * every lesson. Every question has a time limit, and every error is the machine's. */
#ifndef GPUREC_PROBE_PROBE_H
#define GPUREC_PROBE_PROBE_H

#include "model/run.h"
#include "model/sample.h"

typedef struct Probe Probe;

/* Whether an NVIDIA driver is installed, working or not. Starts nothing. */
bool probe_driver_installed(void);

/* How long the driver may take to answer: 60 s, or $GPUREC_PROBE_SECONDS. */
double probe_limit_seconds(void);

/* Returns at once, so that other work overlaps the driver's start. It forks: call it before any
 * thread is started or database opened. The children stay in the caller's session. */
Probe *probe_start(GError **error);

/* Doesn't wait for the driver to wind down. */
void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

/* The indices (int) of the visible GPUs that `device` names: "gpu", "all", an index, or a UUID or
 * the start of one. Never empty: no GPU is an error, and a malformed name is an input error.
 * The caller frees the array. */
GArray *probe_choose(Probe *probe, const char *device, GError **error);

/* Fills in the model, card, compute capability, driver and properties of one GPU.
 * `card` is fit for CUDA_VISIBLE_DEVICES. */
bool probe_describe(Probe *probe, int gpu, Environment *environment, GError **error);

/* Call it between lessons. Fails where the driver hangs or the GPU is gone. */
bool probe_card_state(Probe *probe, int gpu, CardState *state, GError **error);

/* A thorough check, for after a lesson has failed: can a new process still use this GPU? */
bool probe_check_health(Probe *probe, int gpu, GError **error);

#endif
