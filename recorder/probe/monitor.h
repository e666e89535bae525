/* The probe's first child, which starts the driver once and then answers questions about GPUs.
 *
 * Both functions run in that child: pass them to channel_open. Where monitor_start fails, its error
 * is the answer to every question. */
#ifndef GPUREC_PROBE_MONITOR_H
#define GPUREC_PROBE_MONITOR_H

#include <glib.h>
#include <jansson.h>

/* A question is {"ask": Question, "gpu": index}. */
typedef enum {
    ASK_CARDS,       /* {"cards": [UUID...]} */
    ASK_DESCRIPTION, /* the fields of an Environment */
    ASK_STATE,       /* the fields of a CardState */
} Question;

void monitor_start(void);
json_t *monitor_answer(const json_t *question, GError **error);

#endif
