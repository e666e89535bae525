#include "base/address_space.h"
#include "base/text.h"
#include "cli/cli.h"
#include "execute/cmake/launcher.h"

#include <errno.h>
#include <jansson.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

static const struct {
    const char *name, *summary;
    int (*function)(int argc, char **argv);
} commands[] = {
#define COMMAND(function, name, summary) {name, summary, function},
#include "cli/commands.def"
#undef COMMAND
    {0}};

static void print_usage(FILE *stream) {
    fputs("usage: gpurec COMMAND [OPTION...]\n\n"
          "Records a GPU course's lessons, and says what has changed.\n\n",
          stream);
    for (size_t i = 0; commands[i].name; i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`gpurec COMMAND --help` lists a command's options.\n", stream);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_INPUT;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(stdout);
        return EXIT_QUIET;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("gpurec " GPUREC_VERSION);
        return EXIT_QUIET;
    }
    if (g_str_equal(argv[1], "--launch-compiler"))
        return launcher_main(argv + 2);
    for (size_t i = 0; commands[i].name; i++)
        if (g_str_equal(argv[1], commands[i].name))
            return commands[i].function(argc - 1, argv + 1);
    say_aside("gpurec: there is no command \"%s\"; see `gpurec --help`\n", argv[1]);
    return EXIT_INPUT;
}

int main(int argc, char **argv) {
    address_space_conserve();
    /* Out of memory, jansson would leave fields out and go on. */
    json_set_alloc_funcs(g_malloc, g_free);
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGCHLD, SIG_DFL); /* were it inherited as ignored, exit codes would be lost */
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error, like a full disk */
    int code = dispatch(argc, argv);
    cli_finish(code);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say_aside("gpurec: cannot write the output: %s\n", g_strerror(errno));
        code = EXIT_MACHINE;
    }
    /* Dying of the signal tells a calling shell to stop as well. */
    if (process_interrupt()) {
        signal(process_interrupt(), SIG_DFL);
        raise(process_interrupt());
    }
    return code;
}
