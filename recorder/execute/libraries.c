#include "execute/libraries.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/messages.h"

#include <fcntl.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { COMPILE_SECONDS = 300, OLDEST_TRACED_CUDA = 12 };

/* All borrowed. */
typedef struct {
    const char *file, *sources; /* "tracer.so", from the embedded files under "recorder/tracer/" */
    const char *failure;
    const char *const *flags;
    const char *platform;   /* text that changes whenever it must be compiled again */
    const char *dependency; /* a file of which the same holds, or "" */
    bool names_units;       /* `flags` name the C files, which are not all of them */
} Library;

static bool compile(const Library *library, const char *cache, const char *staging,
                    GError **error) {
    g_autofree char *support =
        embedded_extract(cache, (const char *[]){library->sources, NULL}, error);
    if (!support)
        return false;
    g_autofree char *path = g_build_filename(staging, library->file, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "cc", "-std=c11", "-D_GNU_SOURCE", "-O2", "-shared", "-fPIC",
                            "-fvisibility=hidden", "-pthread", "-o", path, NULL);
    for (const EmbeddedFile *file = embedded_files; file->path && !library->names_units; file++)
        if (g_str_has_prefix(file->path, library->sources) && g_str_has_suffix(file->path, ".c"))
            g_strv_builder_add(words, file->path);
    g_strv_builder_addv(words, (const char **)library->flags);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    Process process = {(const char *const *)argv, support, .timeout_seconds = COMPILE_SECONDS};
    g_auto(Outcome) outcome = {0};
    if (!process_run(&process, &outcome, error))
        return false;
    if (outcome_succeeded(&outcome))
        return true;
    const char *first_error = strstr(outcome_text(&outcome), "error");
    g_autofree char *excerpt =
        text_excerpt(first_error ? first_error : outcome_text(&outcome), 160);
    g_autofree char *message = messages_without_paths(excerpt, support);
    return fail_machine(error, "%s: %s", library->failure, message);
}

static char *prepare(const Library *library, GError **error) {
    g_autofree char *cache = files_cache_folder();
    g_autofree char *digest = embedded_digest((const char *[]){library->sources, NULL});
    g_autofree char *inputs =
        g_strjoin("\n", library->file, digest, library->platform, library->dependency, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    g_autofree char *entry = cache_entry(cache, key);
    if (!cache_touch(entry) || !cache_is_current(entry)) {
        g_autofree char *builds = cache_entry(cache, NULL);
        g_autoptr(TempFolder) staging = temp_folder_new(builds, error);
        if (!staging || !compile(library, cache, staging, error) ||
            !cache_publish(staging, entry, "", library->dependency, error))
            return NULL;
    }
    return g_build_filename(entry, library->file, NULL);
}

char *libraries_tracer(const Toolkit *toolkit, GError **error) {
    if (strtol(toolkit->version, NULL, 10) < OLDEST_TRACED_CUDA) {
        fail_machine(error,
                     "the tracer needs CUDA %d or later, and this toolkit is CUDA %s; name a newer "
                     "toolkit's nvcc with --nvcc or GPUREC_NVCC",
                     OLDEST_TRACED_CUDA, toolkit->version);
        return NULL;
    }
    if (!toolkit->cupti_include || !toolkit->cupti_library || !toolkit->include) {
        fail_machine(error, "this toolkit has no CUPTI");
        return NULL;
    }
    g_autofree char *cupti_folder = g_path_get_dirname(toolkit->cupti_library);
    g_autofree char *platform = g_strjoin("\n", toolkit->version, toolkit->host_compiler, NULL);
    const char *flags[] = {"-isystem",
                           toolkit->cupti_include,
                           "-isystem",
                           toolkit->include,
                           toolkit->cupti_library,
                           "-Xlinker",
                           "-rpath",
                           "-Xlinker",
                           cupti_folder,
                           NULL};
    return prepare(&(Library){"tracer.so", "recorder/tracer/",
                              "the tracer doesn't compile with this toolkit", flags, platform,
                              toolkit->cupti_library, false},
                   error);
}

/* Nodes with different systems may share one cache. */
static char *describe_platform(void) {
    struct utsname system = {0};
    uname(&system);
    return g_strjoin("\n", system.machine, gnu_get_libc_version(), NULL);
}

char *libraries_sentinel(GError **error) {
    g_autofree char *platform = describe_platform();
    return prepare(&(Library){"sentinel.so", "recorder/sentinel/", "the sentinel doesn't compile",
                              (const char *[]){NULL}, platform, "", false},
                   error);
}

char *libraries_digests(GError **error) {
    g_autofree char *platform = describe_platform();
    const char *flags[] = {"recorder/tracer/capture/values.c",
                           "recorder/tracer/capture/allocations.c", "-fvisibility=default", NULL};
    return prepare(&(Library){"digests.so", "recorder/tracer/",
                              "the library that digests arrays doesn't compile", flags, platform,
                              "", true},
                   error);
}

char *libraries_pin(GError **error) {
    g_autofree char *platform = describe_platform();
    g_autofree char *path =
        prepare(&(Library){"pin.so", "recorder/pin/", "the library that pins seeds doesn't compile",
                           (const char *[]){"-ldl", NULL}, platform, "", false},
                error);
    /* LD_PRELOAD splits at these, and has no escapes. */
    int file = path && strpbrk(path, " :") ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return file < 0 ? g_steal_pointer(&path) : g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
}
