#include "flows/transcript_index.h"

#include "flows/sections.h"
#include "render/transcript.h"

#include <string.h>

enum { START_LENGTH = sizeof "YYYYMMDD-HHMMSS" - 1 };

static void entry_free(void *data) {
    IndexEntry *entry = data;
    g_free(entry->run);
    g_free(entry->night);
    g_free(entry->gpu);
    g_free(entry);
}

/* The device is on a section's third line. */
static char *gpu_of(const char *section) {
    for (int skipped = 0; section && skipped < 2; skipped++)
        section = strchr(section + 1, '\n');
    if (!section || !g_str_has_prefix(section, "\nGPU "))
        return NULL;
    section += strlen("\nGPU ");
    section += strspn(section, " ");
    return g_utf8_make_valid(section, (gssize)strcspn(section, "\r\n"));
}

/* `text` is followed by a NUL. */
static void add_entries(GPtrArray *entries, const char *night, const char *text, size_t size) {
    const char *end = text + size;
    size_t length = strlen(TRANSCRIPT_RUN);
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), TRANSCRIPT_RUN, length));
         at += length) {
        bool is_first = at == text || (at == text + 3 && g_str_has_prefix(text, "\xef\xbb\xbf"));
        if (!is_first && at[-1] != '\n')
            continue;
        IndexEntry entry = {g_strndup(at + length, strcspn(at + length, ":\r\n")), g_strdup(night),
                            gpu_of(at), entries->len};
        g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
    }
}

static int latest_first(const void *left, const void *right) {
    const IndexEntry *a = *(IndexEntry *const *)left, *b = *(IndexEntry *const *)right;
    int by_start = strncmp(b->run, a->run, START_LENGTH);
    return by_start ? by_start : (int)b->place - (int)a->place;
}

GPtrArray *transcript_index(const char *root, const char *evidence) {
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    g_auto(GStrv) nights = transcript_nights(root, evidence);
    for (char **night = nights; *night; night++) {
        g_autoptr(GBytes) text = transcript_read(root, evidence, *night);
        if (text && g_bytes_get_size(text))
            add_entries(entries, *night, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    }
    g_ptr_array_sort(entries, latest_first);
    return entries;
}
