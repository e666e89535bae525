#include "execute/steps.h"

#include "base/embedded.h"

enum { BUILD_OUTPUT_BYTES = 32 << 20 };

bool steps_start(Steps *steps, const Builder *builder, GError **error) {
    /* Warnings are compared as text, and a make that started the recorder is none of the build's.
     */
    GStrv environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    environment = g_environ_unsetenv(g_environ_unsetenv(environment, "MAKEFLAGS"), "MAKELEVEL");
    *steps = (Steps){.environment = environment,
                     .log = g_string_new(NULL),
                     .dependencies = g_string_new(NULL),
                     .commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    g_autofree char *folder =
        embedded_extract(builder->cache, (const char *[]){STEPS_SUPPORT, NULL}, error);
    steps->support = folder ? g_canonicalize_filename(STEPS_SUPPORT, folder) : NULL;
    return folder;
}

void steps_clear(Steps *steps) {
    if (!steps->log)
        return;
    g_free(steps->support);
    g_strfreev(steps->environment);
    outcome_clear(&steps->last);
    g_string_free(steps->log, TRUE);
    g_string_free(steps->dependencies, TRUE);
    g_ptr_array_unref(steps->commands);
    g_free(steps->retargeted);
    g_strfreev(steps->run);
    *steps = (Steps){0};
}

void steps_set_variable(Steps *steps, const char *name, const char *value) {
    steps->environment = g_environ_setenv(steps->environment, name, value, TRUE);
}

void steps_prepend_folder(Steps *steps, const char *name, const char *folder) {
    g_autofree char *list =
        g_strjoin(":", folder, g_environ_getenv(steps->environment, name), NULL);
    steps_set_variable(steps, name, list);
}

void steps_observe(Steps *steps, const Builder *builder, const char *linked) {
    g_autofree char *flags =
        g_strjoin(" ", builder->inspected ? "-Xptxas -v -lineinfo" : "-Xptxas -v",
                  g_getenv("NVCC_APPEND_FLAGS"), NULL);
    g_autofree char *linker = g_build_filename(steps->support, "linker", NULL);
    steps_set_variable(steps, "NVCC_APPEND_FLAGS", flags);
    steps_prepend_folder(steps, "COMPILER_PATH", linker);
    steps_set_variable(steps, "GPUREC_LINKED", linked);
}

void steps_read_dependencies(Steps *steps, const char *headers, const char *linked) {
    g_autofree char *included = NULL, *listed = NULL;
    g_file_get_contents(headers, &included, NULL, NULL);
    g_file_get_contents(linked, &listed, NULL, NULL);
    /* Some linkers write "archive(member)". */
    g_autoptr(GString) libraries = g_string_new(listed ? g_strdelimit(listed, "()", '\n') : NULL);
    g_string_replace(libraries, " ", "\\ ", 0);
    g_string_append_printf(steps->dependencies, "%s\n%s\n", included ? included : "",
                           libraries->str);
}

bool steps_run(Steps *steps, const char *const *argv, const char *folder, GError **error) {
    Process process = {argv, folder, (const char *const *)steps->environment, BUILD_SECONDS,
                       .output_limit = BUILD_OUTPUT_BYTES};
    outcome_clear(&steps->last);
    return process_run(&process, &steps->last, error);
}
