#include "scope.h"

#include "maps.h"
#include "next.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHIFT_SECONDS = 7919, MAX_SHIFTS = 100000, SLOTS = 4093 };

typedef enum { OWNER_UNKNOWN, OWNER_PROGRAM, OWNER_LIBSTDCXX, OWNER_OTHER } Owner;

typedef struct {
    const void *_Atomic caller;
    _Atomic Owner owner;
    Site site;
} Slot;

static char root[PATH_MAX];
static bool fixed;
static int64_t shift;

static bool is_under_root(const char *path) {
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(path, root, length) == 0 && path[length] == '/';
}

static bool executable_is_under(const char *folder) {
    char path[PATH_MAX] = "";
    return realpath(folder, root) && readlink("/proc/self/exe", path, sizeof path - 1) > 0 &&
           is_under_root(path);
}

static int64_t parse_shift(const char *mode) {
    static const char prefix[] = "shift:";
    if (strncmp(mode, prefix, strlen(prefix)) != 0)
        return 0;
    char *end;
    long count = strtol(mode + strlen(prefix), &end, 10);
    return *end || count < 1 || count > MAX_SHIFTS ? 0 : count * SHIFT_SECONDS * SECOND;
}

static void read_settings(void) {
    int saved = errno;
    const char *folder = getenv("GPUREC_PIN_ROOT"), *mode = getenv("GPUREC_PIN");
    if (folder && mode && executable_is_under(folder)) {
        fixed = strcmp(mode, "fixed") == 0;
        shift = parse_shift(mode);
    }
    errno = saved;
}

/* Also a constructor, since the program may change its environment or its folder. */
__attribute__((constructor)) static void settle(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (environ) /* not yet set while .preinit_array runs */
        pthread_once(&once, read_settings);
}

bool scope_is_fixed(void) {
    settle();
    return fixed;
}

int64_t scope_shift(void) {
    settle();
    return shift;
}

static Owner find_owner(const void *caller) {
    char path[PATH_MAX];
    if (!maps_find(caller, path, sizeof path))
        return OWNER_UNKNOWN;
    if (strstr(path, "/libstdc++.so"))
        return OWNER_LIBSTDCXX;
    return is_under_root(path) ? OWNER_PROGRAM : OWNER_OTHER;
}

/* NULL once the table is full. It has no lock, since the driver's threads pass through here. */
static Slot *find_slot(const void *caller) {
    static Slot slots[SLOTS];
    for (uintptr_t step = 0; step < SLOTS; step++) {
        Slot *slot = &slots[((uintptr_t)caller + step) % SLOTS];
        const void *held = slot->caller;
        if (!held && atomic_compare_exchange_strong(&slot->caller, &held, caller))
            return slot;
        if (held == caller)
            return slot;
    }
    return NULL;
}

static Owner owner_of(Slot *slot, const void *caller) {
    if (!slot)
        return find_owner(caller);
    if (slot->owner == OWNER_UNKNOWN)
        slot->owner = find_owner(caller);
    return slot->owner;
}

Site *scope_site(const void *caller) {
    static Site overflow;
    if (!scope_is_fixed() && !shift)
        return NULL;
    Slot *slot = find_slot(caller);
    if (owner_of(slot, caller) != OWNER_PROGRAM)
        return NULL;
    return slot ? &slot->site : &overflow;
}

bool scope_fixes(const void *caller) {
    return scope_is_fixed() && scope_site(caller);
}

bool scope_in_libstdcxx(const void *caller) {
    return owner_of(find_slot(caller), caller) == OWNER_LIBSTDCXX;
}
