#include "output.h"

#include "digest.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_REASONS = 32 };

static char trace_path[PATH_MAX];
static atomic_bool lost;

/* Opened for each write: a descriptor left open is one that the program could close and reuse. */
static bool append(const char *path, const char *text, size_t size) {
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    ssize_t written;
    do
        written = write(file, text, size);
    while (written < 0 && errno == EINTR);
    return close(file) == 0 && written == (ssize_t)size;
}

bool output_begin(const char *path) {
    static const char begin[] = "{\"event\":\"trace\",\"state\":\"begin\"}\n";
    /* An absolute path survives the program's chdir. */
    return append(path, begin, strlen(begin)) && realpath(path, trace_path);
}

void output_end(void) {
    static const char end[] = "{\"event\":\"trace\",\"state\":\"end\"}\n";
    if (!lost)
        append(trace_path, end, strlen(end));
}

static bool is_new_reason(const char *reason) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t given[MAX_REASONS];
    static size_t count;
    uint64_t digest = XXH3_64bits(reason, strlen(reason));
    pthread_mutex_lock(&lock);
    bool is_new = count < MAX_REASONS;
    for (size_t i = 0; is_new && i < count; i++)
        is_new = given[i] != digest;
    if (is_new)
        given[count++] = digest;
    pthread_mutex_unlock(&lock);
    return is_new;
}

void output_incomplete(const char *reason) {
    Lines lines;
    if (!is_new_reason(reason) || !lines_open(&lines))
        return;
    fputs("{\"event\":\"trace\",\"state\":\"incomplete\",\"reason\":", lines.stream);
    lines_string(&lines, reason);
    fputs("}\n", lines.stream);
    lines_commit(&lines);
}

bool lines_open(Lines *lines) {
    *lines = (Lines){0};
    lines->stream = open_memstream(&lines->text, &lines->size);
    if (!lines->stream)
        lost = true;
    return lines->stream != NULL;
}

void lines_commit(Lines *lines) {
    bool whole = !ferror(lines->stream);
    if (fclose(lines->stream) != 0 || !whole ||
        (lines->size > 0 && !append(trace_path, lines->text, lines->size)))
        lost = true;
    free(lines->text);
}

void lines_string(Lines *lines, const char *text) {
    if (!text) {
        fputs("null", lines->stream);
        return;
    }
    fputc('"', lines->stream);
    /* Bytes beyond ASCII are escaped singly, since nothing promises that they are UTF-8. */
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
            fprintf(lines->stream, "\\u%04x", *at);
        else
            fputc_unlocked(*at, lines->stream);
    }
    fputc('"', lines->stream);
}
