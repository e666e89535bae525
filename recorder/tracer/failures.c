#include "failures.h"

#include "output.h"

#include <pthread.h>
#include <string.h>

/* The runtime and the driver number these alike. */
enum { CODE_SUCCESS = 0, CODE_SHUTTING_DOWN = 4, CODE_NOT_READY = 600 };
enum { MAX_KINDS = 256, MAX_CALL = 96 };

typedef struct {
    char call[MAX_CALL];
    int code;
    int written;
} Kind;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Kind kinds[MAX_KINDS];
static size_t kind_count;

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool failures_returns_code(const char *function) {
    if (starts_with(function, "__")) /* calls that nvcc generates */
        return starts_with(function, "__cudaLaunchKernel");
    return !starts_with(function, "cudaGetError") &&
           !starts_with(function, "cudaCreateChannelDesc");
}

/* The name in the source, whatever the toolkit: __cudaLaunchKernel_ptsz is cudaLaunchKernel. */
static Kind kind_of(const char *function, int code) {
    Kind kind = {.code = code};
    function += strspn(function, "_");
    snprintf(kind.call, sizeof kind.call, "%.*s", (int)strcspn(function, "_"), function);
    return kind;
}

/* Counts the failure, and says whether to write it. Needs the lock. */
static bool admit(const Kind *kind, bool only_unseen) {
    for (size_t i = 0; i < kind_count; i++) {
        if (kinds[i].code != kind->code)
            continue;
        if (only_unseen)
            return false;
        if (strcmp(kinds[i].call, kind->call) == 0)
            return kinds[i].written < FAILURES_REPEATS && ++kinds[i].written;
    }
    if (kind_count == MAX_KINDS) {
        output_incomplete("too many different CUDA calls failed");
        return false;
    }
    kinds[kind_count] = *kind;
    kinds[kind_count++].written = 1;
    return true;
}

static void report(const char *function, int code, const char *after, bool only_unseen) {
    if (code == CODE_SUCCESS || code == CODE_NOT_READY || code == CODE_SHUTTING_DOWN)
        return;
    Kind kind = kind_of(function, code);
    Lines lines;
    pthread_mutex_lock(&lock);
    if (admit(&kind, only_unseen) && lines_open(&lines)) {
        fputs("{\"event\":\"error\",\"call\":", lines.stream);
        lines_string(&lines, kind.call);
        fprintf(lines.stream, ",\"code\":%d,\"after\":", code);
        lines_string(&lines, after);
        fputs("}\n", lines.stream);
        lines_commit(&lines);
    }
    pthread_mutex_unlock(&lock);
}

void failures_report(const char *function, int code, const char *after) {
    /* These two only repeat what an earlier call returned. */
    report(function, code, after,
           starts_with(function, "cudaGetLastError") ||
               starts_with(function, "cudaPeekAtLastError"));
}

void failures_report_unseen(const char *function, int code, const char *after) {
    report(function, code, after, true);
}
