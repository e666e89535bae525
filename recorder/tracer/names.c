#include "names.h"

#include "digest.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUCKETS = 1024 };

typedef struct Name {
    struct Name *next;
    char text[];
} Name;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Name *buckets[BUCKETS];

const char *names_intern(const char *name) {
    if (!name)
        return NULL;
    size_t size = strlen(name) + 1;
    Name **link = &buckets[XXH3_64bits(name, size) % BUCKETS];
    pthread_mutex_lock(&lock);
    while (*link && strcmp((*link)->text, name) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = calloc(1, sizeof(Name) + size);
        if (*link)
            memcpy((*link)->text, name, size);
    }
    const char *stored = *link ? (*link)->text : NULL;
    pthread_mutex_unlock(&lock);
    return stored;
}
