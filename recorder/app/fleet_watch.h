/* The part of a fleet's night that deals with Slurm. */
#ifndef GPUREC_APP_FLEET_WATCH_H
#define GPUREC_APP_FLEET_WATCH_H

#include "app/fleet.h"

/* Submits each Share's job to run `script`, and returns once all have ended or were cancelled.
 * Sets the gap of each that did not bring its run to an end. */
void fleet_watch(GPtrArray *shares, const FleetRequest *request, const char *script);

/* The first gap of a share stands. */
void share_set_gap(Share *share, Gap gap, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A file in the share's folder. The caller frees the path. */
char *share_file(const Share *share, const char *name);

#endif
