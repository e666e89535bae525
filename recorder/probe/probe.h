/* Facts about the GPUs, from a child process, because a sick driver hangs its caller.
 *
 * The child lives as long as the Probe and keeps the driver warm, which halves the start-up of
 * every lesson. Every question has a time limit, and every error is the machine's. */
#ifndef GPUREC_PROBE_PROBE_H
#define GPUREC_PROBE_PROBE_H

#include "model/run.h"
#include "model/sample.h"

typedef struct Probe Probe;

/* Whether an NVIDIA driver is installed, working or not. Starts nothing. */
bool probe_driver_installed(void);

/* Returns at once, so that other work overlaps the driver's start. It forks: call it before any
 * thread is started or database opened. The child stays in the caller's session. */
Probe *probe_start(GError **error);

/* Doesn't wait for the driver to wind down. */
void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

/* The indices (int) of the visible GPUs that `device` names: "gpu", "all", an index, or a UUID or
 * the start of one. Never empty: no GPU is an error, and a malformed name is an input error. */
GArray *probe_choose(Probe *probe, const char *device, GError **error);

/* Fills in the model, card, compute capability, driver and properties of one GPU.
 * `card` is fit for CUDA_VISIBLE_DEVICES. */
bool probe_describe(Probe *probe, int gpu, Environment *environment, GError **error);

/* Call it between lessons. Fails where the driver hangs or the GPU is gone. */
bool probe_card_state(Probe *probe, int gpu, CardState *state, GError **error);

/* A thorough check, for after a lesson has failed: can a new process still use this GPU? */
bool probe_check_health(Probe *probe, int gpu, GError **error);

#endif
