#include "base/host_compiler.h"

#include "base/process.h"

/* $CXX may hold several words, as in "ccache g++". */
GStrvBuilder *host_compiler_command(void) {
    const char *chosen = g_getenv("CXX");
    g_auto(GStrv) words = NULL;
    GStrvBuilder *command = g_strv_builder_new();
    if (chosen && g_shell_parse_argv(chosen, NULL, &words, NULL))
        g_strv_builder_addv(command, (const char **)words);
    else
        g_strv_builder_add(command, "c++");
    return command;
}

char *host_compiler_version(void) {
    g_autoptr(GStrvBuilder) command = host_compiler_command();
    g_strv_builder_add(command, "--version");
    g_auto(GStrv) argv = g_strv_builder_end(command);
    return process_ask((const char *const *)argv, NULL);
}
