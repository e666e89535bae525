/* Asks GNU make what it would run.
 *
 * Even `make -n` runs $(shell ...) and remakes included files, so it is asked in a scratch copy.
 * It gets none of the user's variables, no GPU and a stand-in for nvcc, so that it answers alike on
 * every machine. Each question is asked once; the Tree owns the answers and the copy. */
#ifndef GPUREC_PLAN_MAKE_ASK_H
#define GPUREC_PLAN_MAKE_ASK_H

#include "plan/make_answer.h"

/* `arguments` are goals, assignments and options. */
const MakeAnswer *make_ask(Node *makefile, char *const *arguments);

#endif
