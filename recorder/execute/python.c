#include "execute/python.h"

#include "base/each.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "execute/cache.h"

#include <string.h>
#include <utime.h>

enum { INVENTORY_SECONDS = 120, MESSAGE_WIDTH = 200 };

struct Python {
    PythonSetup setup;
    char *support; /* the folder for PYTHONPATH */
    char *bin;     /* where python, python3 and pytest all start the one interpreter */
};

/* The script sets PYTHONPATH again, since a Run line may have replaced it. */
static bool write_starter(const Python *python, const char *name, const char *arguments,
                          GError **error) {
    g_autofree char *support = g_shell_quote(python->support);
    g_autofree char *interpreter = g_shell_quote(python->setup.interpreter);
    char *text =
        g_strdup_printf("#!/bin/sh\nPYTHONPATH=%s${PYTHONPATH:+:$PYTHONPATH} exec %s%s \"$@\"\n",
                        support, interpreter, arguments);
    g_autoptr(GBytes) script = g_bytes_new_take(text, strlen(text));
    g_autofree char *path = g_build_filename(python->bin, name, NULL);
    return files_write(path, script, true, error);
}

Python *python_open(const PythonSetup *setup, GError **error) {
    g_autofree char *support =
        embedded_extract(setup->cache, (const char *[]){"recorder/python/", NULL}, error);
    if (!support)
        return NULL;
    Python *python = g_new(Python, 1);
    *python = (Python){*setup, g_build_filename(support, "recorder", "python", NULL),
                       g_build_filename(setup->scratch, "python-bin", NULL)};
    if (write_starter(python, "python", "", error) && write_starter(python, "python3", "", error) &&
        write_starter(python, "pytest", " -m pytest", error))
        return python;
    python_free(python);
    return NULL;
}

void python_free(Python *python) {
    g_free(python->support);
    g_free(python->bin);
    g_free(python);
}

GStrv python_command(char **command) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "env");
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}

static GStrv prepend(GStrv environment, const char *name, const char *folder) {
    const char *rest = g_environ_getenv(environment, name);
    g_autofree char *list = g_strjoin(":", folder, rest && *rest ? rest : NULL, NULL);
    return g_environ_setenv(environment, name, list, TRUE);
}

static GStrv prepend_folder_of(GStrv environment, const char *program) {
    g_autofree char *folder = g_path_get_dirname(program);
    return g_str_equal(folder, "/usr/bin") ? environment : prepend(environment, "PATH", folder);
}

/* PyTorch would take a wrapper's parent folder for the toolkit. A home that the user named stays,
 * since it may be the only release that PyTorch accepts. */
static GStrv with_toolkit(GStrv environment, const Toolkit *toolkit) {
    if (!g_environ_getenv(environment, "CUDA_PATH"))
        environment = g_environ_setenv(environment, "CUDA_HOME", toolkit->home, FALSE);
    return prepend_folder_of(environment, toolkit->nvcc);
}

GStrv python_environment(const Python *python, GStrv environment) {
    const PythonSetup *setup = &python->setup;
    if (setup->toolkit)
        environment = with_toolkit(environment, setup->toolkit);
    environment = prepend(prepend_folder_of(environment, setup->interpreter), "PATH", python->bin);
    /* PyTorch would ask the card which architecture to build for. */
    g_autofree char *target = g_strdup_printf("%d.%d", setup->target / 10, setup->target % 10);
    if (!setup->has_card)
        environment = g_environ_setenv(environment, "TORCH_CUDA_ARCH_LIST", target, TRUE);
    return prepend(environment, "PYTHONPATH", python->support);
}

static char *cache_folder(const Python *python, const char *key) {
    g_autofree char *inputs =
        g_strdup_printf("python\n%s\n%s\n%s\n%d %d", key, python->setup.interpreter,
                        python->setup.compilers, python->setup.target, python->setup.has_card);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    return cache_entry(python->setup.cache, name);
}

bool python_cache_is_warm(const Python *python, const char *key) {
    g_autofree char *folder = cache_folder(python, key);
    return g_file_test(folder, G_FILE_TEST_IS_DIR);
}

GStrv python_run_environment(const Python *python, GStrv environment, const PythonRun *run) {
    g_autofree char *cache = cache_folder(python, run->key);
    utime(cache, NULL); /* so that it is not pruned */
    const struct {
        bool wanted;
        const char *name, *value;
    } variables[] = {
        {true, "GPUREC_PYTHON_ROOT", run->root},
        {true, "GPUREC_PYTHON_CACHE", cache},
        {true, "MPLBACKEND", "Agg"},
        {!python->setup.has_card, "CUDA_VISIBLE_DEVICES", ""},
        {run->pinned, "GPUREC_PYTHON_PIN", "1"},
        {run->pinned, "PYTHONHASHSEED", "0"},
        {run->watched && python->setup.digests, "GPUREC_PYTHON_DIGESTS", python->setup.digests},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        if (variables[i].wanted)
            environment =
                g_environ_setenv(environment, variables[i].name, variables[i].value, TRUE);
    return python_environment(python, environment);
}

void inventory_clear(Inventory *inventory) {
    g_strfreev(inventory->versions);
    g_strfreev(inventory->absent);
    g_free(inventory->error);
    *inventory = (Inventory){0};
}

bool inventory_is_of_old_python(const Inventory *inventory) {
    return inventory->versions && !*inventory->versions;
}

static GStrv inventory_command(const Python *python, const Recipe *recipe, const char *sources) {
    static const char code[] = "import sys\n"
                               "if sys.version_info < (3, 10):\n"
                               "    print('\\ninventory {}')\n"
                               "else:\n"
                               "    from gpurec import inventory\n"
                               "    inventory.main(sys.argv[1:])";
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, python->setup.interpreter, "-c", code, NULL);
    for (int optional = 0; optional < 2; optional++)
        for (char **name = optional ? recipe->optional_imports : recipe->imports; name && *name;
             name++)
            g_strv_builder_add(words, *name);
    EACH (const SourceFile, file, recipe->files) {
        g_autofree char *path = sources ? g_canonicalize_filename(file->path, sources) : NULL;
        if (path && g_str_has_suffix(path, ".py"))
            g_strv_builder_add(words, path);
    }
    return g_strv_builder_end(words);
}

static GStrv strings_of(const json_t *array) {
    GStrv strings = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++)
        strings[i] = g_strdup(json_string_value(json_array_get(array, i)));
    return strings;
}

/* A package may print as it is imported. */
static bool read_inventory(const char *output, Inventory *inventory) {
    static const char label[] = "\ninventory ";
    const char *line = g_strrstr(output, label);
    json_auto_t *answer =
        line ? json_loads(line + strlen(label), JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    inventory->versions = strings_of(json_object_get(answer, "versions"));
    inventory->absent = strings_of(json_object_get(answer, "absent"));
    inventory->error = g_strdup(json_string_value(json_object_get(answer, "error")));
    return answer;
}

bool python_take_inventory(const Python *python, const Recipe *recipe, const char *sources,
                           Inventory *inventory, GError **error) {
    g_auto(GStrv) argv = inventory_command(python, recipe, sources);
    g_auto(GStrv) environment = python_environment(python, g_get_environ());
    const char *own_path = g_environ_getenv(recipe->env, "PYTHONPATH");
    if (own_path)
        environment = prepend(environment, "PYTHONPATH", own_path);
    Process process = {(const char *const *)argv, python->bin, (const char *const *)environment,
                       .timeout_seconds = INVENTORY_SECONDS};
    g_auto(Outcome) outcome = {0};
    if (!process_run(&process, &outcome, error))
        return false;
    if (read_inventory(outcome_text(&outcome), inventory))
        return true;
    g_autofree char *output = g_strchomp(text_of_bytes(outcome.output));
    const char *last_line = strrchr(output, '\n');
    g_autofree char *message = text_excerpt(last_line ? last_line : output, MESSAGE_WIDTH);
    return fail_machine(error, "%s does not work as Python: %s", python->setup.interpreter,
                        message);
}
