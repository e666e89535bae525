#include "execute/make.h"

#include "base/each.h"
#include "base/text.h"
#include "execute/cmake/launcher.h"

#include <string.h>

/* An -I leads from the lesson's folder, and make may compile in another. */
static GStrv flags_in(char **command, const char *folder) {
    GStrv flags = NULL;
    for (; *command && !flags; command++)
        if (g_str_has_prefix(*command, MAKE_FLAGS_VARIABLE "="))
            g_shell_parse_argv(strchr(*command, '=') + 1, NULL, &flags, NULL);
    for (size_t i = 0; flags && flags[i]; i++) {
        bool joined = g_str_has_prefix(flags[i], "-I") && flags[i][2];
        if (!joined && !(i && g_str_equal(flags[i - 1], "-I")))
            continue;
        g_autofree char *flag = flags[i];
        g_autofree char *path = g_canonicalize_filename(flag + (joined ? 2 : 0), folder);
        flags[i] = g_strconcat(joined ? "-I" : "", path, NULL);
    }
    return flags;
}

char *make_prepare(Steps *steps, const Builder *builder, const Recipe *recipe, char **command,
                   const char *tree, const char *nvcc) {
    g_autofree char *folder = g_build_filename(tree, recipe->folder, NULL);
    g_autofree char *state = g_canonicalize_filename("../make", tree);
    g_autofree char *toolkit =
        builder->host ? g_canonicalize_filename("../..", nvcc) : g_strdup(builder->cuda_home);
    g_auto(GStrv) flags = flags_in(command, folder);
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(int));
    Builder launching = {.nvcc = nvcc,
                         .targeting =
                             builder->host ? (Targeting){.supported = none} : builder->targeting};
    char *cuts[] = {builder->host ? NULL : (char *)tree, NULL};
    steps->environment = launcher_settings(steps->environment, &launching, flags, cuts, NULL);

    /* The next command may copy or move the program to the name that is run. */
    char **next = NULL;
    EACH (char *, later, recipe->build)
        next = next || g_str_equal(*later, "make") ? next : later;
    g_autofree char *run = text_command((const char *const *)recipe->run);
    g_autofree char *names = g_strdup_printf(" %s %s ", run, next && next[1] ? next[1] : "");
    steps_set_variable(steps, "GPUREC_RUN", names);
    steps_set_variable(steps, "GPUREC_MAKE", state);
    steps_set_variable(steps, "GPUREC_TREE", tree);
    steps_set_variable(steps, "GPUREC_HOST", builder->host ? "1" : "");
    steps_set_variable(steps, "CUDA_HOME", toolkit);
    steps_set_variable(steps, "CUDA_PATH", toolkit);
    return g_build_filename(steps->support, "make", "run", NULL);
}
