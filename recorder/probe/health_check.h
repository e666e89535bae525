/* The probe's second child, which checks that a new process can still use a GPU.
 *
 * It never starts the driver itself, since a process that has done so can't fork one that uses
 * it. For each question it forks a process that starts the driver and moves data on the GPU. */
#ifndef GPUREC_PROBE_HEALTH_CHECK_H
#define GPUREC_PROBE_HEALTH_CHECK_H

#include <glib.h>
#include <jansson.h>

/* An AnswerFunction. The question is {"gpu": index}, and the answer {}. */
json_t *health_check_answer(const json_t *question, GError **error);

#endif
