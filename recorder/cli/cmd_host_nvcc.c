#include "base/host_compiler.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/cli.h"
#include "hostcc/build.h"

#include <stdio.h>

static const char usage[] =
    "usage: gpurec host-nvcc [--cache DIR] [--sanitize] NVCC_ARGUMENT...\n\n"
    "Builds a CUDA program to run without a GPU, using $CXX or else c++.\n\n"
    "  --cache DIR  Keep the compiled runtime there\n"
    "  --sanitize   Stop at an out-of-bounds access, and name its line\n"
    "  --version    Name the compiler\n\n"
    "Exits 1 on a compile error, and 77 if the program needs what only a GPU has.\n";

static bool asks_for(char **arguments, const char *long_name, const char *short_name) {
    const char *const *words = (const char *const *)arguments;
    return g_strv_contains(words, long_name) || g_strv_contains(words, short_name);
}

int cmd_host_nvcc(int argc G_GNUC_UNUSED, char **argv) {
    if (asks_for(argv, "--help", "-h")) {
        fputs(usage, stdout);
        return EXIT_QUIET;
    }
    if (asks_for(argv, "--version", "-V")) {
        g_autofree char *compiler = host_compiler_version();
        printf("gpurec host " GPUREC_VERSION "\n%s\n", compiler ? compiler : "no C++ compiler");
        return compiler ? EXIT_QUIET : EXIT_MACHINE;
    }
    process_catch_interrupts();
    g_autoptr(GError) error = NULL;
    g_auto(Job) job = {0};
    if (job_parse(&job, argv + 1, &error) && host_build(&job, &error))
        return EXIT_QUIET;
    int code = error_exit_code(error);
    if (code != EXIT_COMPILE_ERROR) /* which the compiler has explained */
        say_aside("gpurec host: %s%s\n", code == EXIT_UNSUPPORTED ? "unsupported: " : "",
                  error->message);
    return code;
}
