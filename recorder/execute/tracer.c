#include "execute/tracer.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/messages.h"

#include <string.h>

enum { COMPILE_SECONDS = 300 };
static const char *const sources[] = {"recorder/tracer/", NULL};

static bool compile(const Toolkit *toolkit, const char *cache, const char *library,
                    GError **error) {
    g_autofree char *support = embedded_extract(cache, sources, error);
    if (!support)
        return false;
    g_autofree char *cupti_folder = g_path_get_dirname(toolkit->cupti_library);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "cc", "-std=c11", "-D_GNU_SOURCE", "-O2", "-shared", "-fPIC",
                            "-fvisibility=hidden", "-isystem", toolkit->cupti_include, "-isystem",
                            toolkit->include, "-o", library, NULL);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, sources[0]) && g_str_has_suffix(file->path, ".c"))
            g_strv_builder_add(words, file->path);
    g_strv_builder_add_many(words, toolkit->cupti_library, "-Xlinker", "-rpath", "-Xlinker",
                            cupti_folder, "-pthread", NULL);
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
    return fail_machine(error, "the tracer doesn't compile with this toolkit: %s", message);
}

char *tracer_prepare(const Toolkit *toolkit, GError **error) {
    if (!toolkit->cupti_include || !toolkit->cupti_library || !toolkit->include) {
        fail_machine(error, "this toolkit has no CUPTI");
        return NULL;
    }
    g_autofree char *cache = files_cache_folder();
    g_autofree char *digest = embedded_digest(sources);
    g_autofree char *inputs = g_strjoin("\n", digest, toolkit->version, toolkit->host_compiler,
                                        toolkit->cupti_library, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    g_autofree char *entry = cache_entry(cache, key);
    if (!cache_touch(entry) || !cache_is_current(entry)) {
        g_autofree char *builds = cache_entry(cache, NULL);
        g_autoptr(TempFolder) staging = temp_folder_new(builds, error);
        g_autofree char *library = staging ? g_build_filename(staging, "tracer.so", NULL) : NULL;
        if (!staging || !compile(toolkit, cache, library, error) ||
            !cache_publish(staging, entry, "", toolkit->cupti_library, error))
            return NULL;
    }
    return g_build_filename(entry, "tracer.so", NULL);
}
