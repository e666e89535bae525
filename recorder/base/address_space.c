#include "base/address_space.h"

#include <malloc.h>
#include <pthread.h>

enum { THREAD_STACK_BYTES = 512 * 1024, OWN_MAPPING_BYTES = 1024 * 1024 };

static pthread_attr_t usual_threads;

static void restore_stacks(void) {
    pthread_setattr_default_np(&usual_threads);
}

/* A forked probe gets the usual size back, for the driver's threads. */
static void shrink_stacks(void) {
    pthread_attr_t small;
    if (pthread_getattr_default_np(&usual_threads) != 0 || pthread_attr_init(&small) != 0)
        return;
    pthread_atfork(NULL, NULL, restore_stacks);
    pthread_attr_setstacksize(&small, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&small);
    pthread_attr_destroy(&small);
}

void address_space_conserve(void) {
    /* Builds take a thread for each core, and glibc would reserve 64 MiB of heap and 8 MiB of stack
     * for each. They mostly wait for compilers, so they lose nothing by sharing one heap. */
    mallopt(M_ARENA_MAX, 1);
    shrink_stacks();
    /* Left alone, this grows to 32 MiB, and freed outputs stay behind as holes in the heap. */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
}
