#include "next.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *look_up(const char *symbol) {
    void *address = NULL;
    /* On x86-64, dlsym may give the version for an older layout of pthread_cond_t. */
    if (strcmp(symbol, "pthread_cond_timedwait") == 0)
        address = dlvsym(RTLD_NEXT, symbol, "GLIBC_2.3.2");
    if (!address)
        address = dlsym(RTLD_NEXT, symbol);
    if (!address)
        dlerror(); /* or the program would find this failure */
    return address;
}

void *next_find(Next *next) {
    if (!next->address) {
        int saved = errno;
        next->address = look_up(next->symbol);
        errno = saved;
    }
    return next->address;
}

static void *look_in(const char *library, const char *symbol) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;
    void *address = dlsym(handle, symbol);
    dlclose(handle);
    return address;
}

/* A C program such as Python loads libstdc++ with a plug-in, where RTLD_NEXT does not reach. */
void *next_for(Next *next, const void *caller) {
    void *address = next_find(next);
    Dl_info object;
    if (!address && dladdr(caller, &object))
        address = look_in(object.dli_fname, next->symbol);
    if (!address)
        address = look_in("libstdc++.so.6", next->symbol);
    if (!address) {
        fprintf(stderr, "gpurec: the library that pins seeds can't find %s\n", next->symbol);
        abort();
    }
    return address;
}

static Next real_clock = {"clock_gettime", NULL};

__attribute__((constructor)) static void find_real_clock(void) {
    next_find(&real_clock);
}

int64_t real_time(clockid_t clock) {
    int (*read_clock)(clockid_t, struct timespec *) = next_find(&real_clock);
    struct timespec now = {0};
    read_clock(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}
