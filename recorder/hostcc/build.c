#include "hostcc/build.h"

#include "base/each.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/host_compiler.h"
#include "base/process.h"
#include "hostcc/rewrite.h"
#include "hostcc/unsupported.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const Job *job;
    char *support; /* where the embedded sources lie */
    TempFolder *scratch;
} Build;

static void build_clear(Build *build) {
    g_free(build->support);
    g_clear_pointer(&build->scratch, temp_folder_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

#define ADD(command, ...) g_strv_builder_add_many(command, __VA_ARGS__, NULL)

static void add_all(GStrvBuilder *command, const GPtrArray *words) {
    EACH (char, word, words)
        ADD(command, word);
}

/* What every step shares: the headers, the sanitizers, and no absolute path in the program. */
static GStrvBuilder *new_step(const Build *build) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *headers = g_strdup_printf("-I%s/kernels/host/include", build->support);
    g_autofree char *hide_here = g_strdup_printf("-ffile-prefix-map=%s=.", here);
    g_autofree char *hide_support = g_strdup_printf("-ffile-prefix-map=%s=gpurec", build->support);
    GStrvBuilder *command = host_compiler_command();
    /* Warnings are off because nvcc never shows device code to the host compiler. */
    ADD(command, "-DGPUREC_HOST", headers, hide_here, hide_support, "-w", "-pthread",
        "-fno-omit-frame-pointer");
    if (build->job->sanitize)
        ADD(command, "-g", "-fsanitize=address,bounds,alignment", "-fno-sanitize-recover=all");
    return command;
}

static bool run_step(const Build *build, GStrvBuilder *command, GError **error) {
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    g_auto(Outcome) outcome = {0};
    Process process = {.argv = (const char *const *)argv,
                       .environment = (const char *const *)environment};
    if (!process_run(&process, &outcome, error))
        return false;
    bool succeeded = outcome_succeeded(&outcome);
    g_autofree char *feature = succeeded ? NULL : unsupported_feature(outcome_text(&outcome));
    if (feature)
        return fail_unsupported(error, "%s", feature);
    g_autoptr(GString) messages = g_string_new(outcome_text(&outcome));
    g_string_replace(messages, build->scratch, "gpurec", 0);
    g_string_replace(messages, build->support, "gpurec", 0);
    fputs(messages->str, stderr);
    if (!succeeded)
        g_set_error(error, GPUREC_ERROR, EXIT_COMPILE_ERROR, "the build failed");
    return succeeded;
}

/* The runtime is compiled once for each compiler, as one unit, which is the quickest. */
static char *runtime_object(const Build *build, const char *compiler, GError **error) {
    g_autofree char *identity = g_strconcat(GPUREC_VERSION, compiler, g_getenv("CXX"), NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_autofree char *folder = g_strdup_printf("%s/runtime-%.16s%s", build->support, key,
                                              build->job->sanitize ? "-sanitize" : "");
    g_autofree char *object = g_build_filename(folder, "runtime.o", NULL);
    if (g_file_test(object, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&object);
    g_autoptr(TempFolder) staging = temp_folder_new(build->support, error);
    if (!staging)
        return NULL;
    g_autofree char *staged_object = g_build_filename(staging, "runtime.o", NULL);
    g_autoptr(GStrvBuilder) command = new_step(build);
    /* A fortified longjmp refuses to change stacks. */
    ADD(command, "-std=c++17", "-O2", "-fPIE", "-U_FORTIFY_SOURCE", "-fno-sanitize=all", "-I",
        build->support);
    if (build->job->sanitize)
        ADD(command, "-DGPUREC_SANITIZE");
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "kernels/host/") && g_str_has_suffix(file->path, ".cpp"))
            ADD(command, "-include", file->path);
    ADD(command, "-c", "-x", "c++", "/dev/null", "-o", staged_object);
    if (!run_step(build, command, error) || !files_publish_folder(staging, folder, error))
        return NULL;
    return g_steal_pointer(&object);
}

static GStrvBuilder *new_compile_step(const Build *build, const char *language) {
    GStrvBuilder *command = new_step(build);
    g_autofree char *standard = g_strconcat("-std=", build->job->standard, NULL);
    if (!g_str_equal(language, "c"))
        ADD(command, standard);
    add_all(command, build->job->compile_flags);
    ADD(command, "-x", language);
    return command;
}

static bool compile_rewritten(const Build *build, const char *source, const char *optimization,
                              const char *object, GError **error) {
    g_autoptr(GStrvBuilder) command = new_compile_step(build, "c++-cpp-output");
    /* Kernels cast pointers and overflow integers freely, and a GPU lets them. */
    ADD(command, optimization, "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off",
        "-Wno-narrowing", "-c", source, "-o", object);
    return run_step(build, command, error);
}

static bool rewrite_file(const char *path, GError **error) {
    g_autoptr(GBytes) text = files_read(path, error);
    if (!text)
        return false;
    bool has_ptx = false;
    g_autoptr(GBytes) rewritten = g_string_free_to_bytes(
        rewrite_cuda(g_bytes_get_data(text, NULL), g_bytes_get_size(text), &has_ptx));
    return has_ptx ? fail_unsupported(error, "inline PTX")
                   : files_write(path, rewritten, false, error);
}

static bool calls_active_mask(const char *object) {
    static const char symbol[] = "gpurec_host12active_lanes";
    g_autoptr(GBytes) code = files_read(object, NULL);
    return code &&
           memmem(g_bytes_get_data(code, NULL), g_bytes_get_size(code), symbol, sizeof symbol - 1);
}

static bool compile_cuda(const Build *build, const char *source, const char *object,
                         GError **error) {
    g_autofree char *text = g_build_filename(build->scratch, "source.ii", NULL);
    g_autoptr(GStrvBuilder) command = new_compile_step(build, "c++");
    ADD(command, "-D__CUDACC__", "-include", "cuda_runtime.h", "-E", source, "-o", text);
    if (!run_step(build, command, error) || !rewrite_file(text, error) ||
        !compile_rewritten(build, text, build->job->sanitize ? "-O1" : "-O2", object, error))
        return false;
    /* __activemask tells branches apart by their addresses, which an optimizer merges and moves. */
    return !calls_active_mask(object) || compile_rewritten(build, text, "-O0", object, error);
}

/* NULL for what goes straight to the linker. */
static const char *language_of(const Job *job, const char *input) {
    if (g_regex_match_simple("\\.(o|a|so[.0-9]*)$", input, G_REGEX_RAW, 0))
        return NULL;
    if (job->language)
        return job->language;
    return g_str_has_suffix(input, ".cu") ? "cu" : g_str_has_suffix(input, ".c") ? "c" : "c++";
}

static bool compile(const Build *build, const char *source, const char *language,
                    const char *object, GError **error) {
    if (g_str_equal(language, "cu"))
        return compile_cuda(build, source, object, error);
    g_autoptr(GStrvBuilder) command = new_compile_step(build, language);
    ADD(command, "-c", source, "-o", object);
    return run_step(build, command, error);
}

static char *object_path(const Build *build, guint input) {
    const Job *job = build->job;
    if (!job->compile_only)
        return g_strdup_printf("%s/%u.o", build->scratch, input);
    if (job->output)
        return g_strdup(job->output);
    g_autofree char *name = g_path_get_basename(job->inputs->pdata[input]);
    const char *dot = strrchr(name, '.');
    return g_strdup_printf("%.*s.o", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

bool host_build(const Job *job, GError **error) {
    g_autofree char *compiler = host_compiler_version();
    if (!compiler)
        return fail_machine(error, "no C++ compiler runs: install g++, or name one in CXX");
    g_autofree char *cache = g_canonicalize_filename(job->cache, NULL);
    g_auto(Build) build = {.job = job};
    if (!(build.support = embedded_extract(cache, embedded_host_backend, error)) ||
        !(build.scratch = temp_folder_new(cache, error)))
        return false;

    g_autoptr(GStrvBuilder) link = new_step(&build);
    for (guint i = 0; i < job->inputs->len; i++) {
        const char *input = job->inputs->pdata[i], *language = language_of(job, input);
        g_autofree char *object = language ? object_path(&build, i) : g_strdup(input);
        if (language && !compile(&build, input, language, object, error))
            return false;
        ADD(link, object);
    }
    if (job->compile_only)
        return true;
    g_autofree char *runtime = runtime_object(&build, compiler, error);
    if (!runtime)
        return false;
    ADD(link, runtime, "-o", job->output ? job->output : "a.out");
    add_all(link, job->link_flags);
    ADD(link, "-ldl"); /* for the runtime; no part of libc before glibc 2.34 */
    return run_step(&build, link, error);
}
