/* Starts a program in a session of its own, with every signal at its default and none blocked.
 * posix_spawnp would do, but it can change the child's folder only from glibc 2.29 on.
 *
 * Fill in a Spawn, whose fields are borrowed, and call spawn. The caller waits for the child. Safe
 * to call from several threads. */
#ifndef GPUREC_BASE_SPAWN_H
#define GPUREC_BASE_SPAWN_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *const *argv; /* argv[0] is looked up in the caller's PATH */
    const char *const *environment;
    const char *folder;   /* NULL: the current one */
    const char *input;    /* the file for stdin, opened before the folder changes */
    const char *terminal; /* the controlling terminal, and stdout; NULL: none */
    int output;           /* stdout, where there is no terminal */
    bool drops_stderr;    /* or else it goes where stdout goes */
} Spawn;

/* Returns 0, or the errno of the step that failed, in which case no child is left. */
int spawn(const Spawn *request, pid_t *pid);

#endif
