/* The fixed sequence that stands in for randomness. Each forked child has one of its own.
 * Call these in any order, from any thread or signal handler; threads share the sequence. */
#ifndef GPUREC_PIN_SEQUENCE_H
#define GPUREC_PIN_SEQUENCE_H

#include <stddef.h>
#include <stdint.h>

uint64_t sequence_next(void);
void sequence_fill(void *buffer, size_t size);

/* Tells this process from its parent and siblings, as a process id does, but alike in every run. */
uint64_t sequence_process(void);

#endif
