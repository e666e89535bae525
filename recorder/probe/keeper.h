/* The probe's children, which are the only processes of gpurec that start the driver. */
#ifndef GPUREC_PROBE_KEEPER_H
#define GPUREC_PROBE_KEEPER_H

#include "probe/channel.h"

/* A question is {"ask": Question, "gpu": index}. */
typedef enum {
    ASK_CARDS,       /* {"cards": [UUID...]} */
    ASK_DESCRIPTION, /* the fields of an Environment */
    ASK_STATE,       /* the fields of a CardState */
} Question;

/* The keeper starts the driver once, and stays. */
void keeper_prepare(void);
json_t *keeper_answer(const json_t *question, GError **error);

/* The examiner never starts the driver itself. For each question it forks a process that does,
 * and that moves data on the GPU. The answer is {}. */
json_t *examiner_answer(const json_t *question, GError **error);

#endif
