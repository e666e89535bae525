/* A child process that answers questions, so that its caller outlives a hang or a crash.
 * Questions and answers are JSON objects, one to a packet.
 *
 * Start with a zeroed Channel, and call channel_open, channel_ask any number of times, and then
 * channel_close, even if opening failed. After a hang or a crash, every question fails alike. */
#ifndef GPUREC_PROBE_CHANNEL_H
#define GPUREC_PROBE_CHANNEL_H

#include "base/error.h"

#include <jansson.h>
#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 unless it was started and not yet closed */
    int socket;
    GError *broken; /* why it can't be asked again */
} Channel;

/* Runs in the child. Returns the answer, or NULL with an error. */
typedef json_t *(*AnswerFunction)(const json_t *question, GError **error);

/* Forks. The child calls `prepare` (unless NULL) at once. It dies with the caller, and holds none
 * of the caller's files. */
bool channel_open(Channel *channel, void (*prepare)(void), AnswerFunction answer, GError **error);

/* Releases the question, and waits a limited time. The caller releases the answer. */
json_t *channel_ask(Channel *channel, json_t *question, GError **error);

/* Kills the child without waiting for it. */
void channel_close(Channel *channel);

/* Like fork, but the child is killed when its parent ends. */
pid_t fork_dependent(void);

/* How long a reply may take. */
double channel_limit_seconds(void);

#endif
