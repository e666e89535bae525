#include "execute/builder.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/cmake/build.h"
#include "execute/cmake/launcher.h"
#include "execute/cmake/workspace.h"
#include "execute/diagnosis.h"
#include "execute/make.h"
#include "execute/messages.h"
#include "execute/python_build.h"
#include "execute/scratch.h"

#include <string.h>

void product_clear(Product *product) {
    g_free(product->key);
    g_free(product->reason);
    g_clear_pointer(&product->build, build_free);
    g_free(product->tree);
    inventory_clear(&product->inventory);
    g_strfreev(product->run);
    *product = (Product){0};
}

bool builder_uses_cmake(const Builder *builder, const Recipe *recipe) {
    return recipe->cmake && builder->nvcc && !builder->host;
}

/* For a CMake recipe, these are the commands in reserve. */
static Build *plan_build(const Builder *builder, const Recipe *recipe) {
    Build *build = build_new();
    EACH (char *, command, recipe->cmake ? recipe->cmake->inferred : recipe->build)
        g_ptr_array_add(build->commands,
                        builder->nvcc ? retarget(command, &builder->targeting, &build->retargeted)
                                      : g_strdupv(command));
    return build;
}

/* Two builds of one source differ in their bytes, so the key is made of the inputs. */
static char *make_key(const Builder *builder, const Recipe *recipe, const Build *build) {
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_autofree char *run = text_command((const char *const *)recipe->run);
    g_string_printf(inputs, "%s\n%s\n%s\n", recipe->identity, recipe->folder, run);
    if (build) {
        g_autofree char *commands = commands_text(build->commands);
        g_string_append_printf(inputs, "%s\n%s\n%d %d %d", commands, builder->compilers,
                               builder->targeting.target, builder->host, builder->inspected);
    }
    /* These decide how make's commands are retargeted, which its own command doesn't show. */
    if (recipe->by_make)
        g_string_append_printf(inputs, " %d%d%d", builder->targeting.has_card,
                               builder->targeting.forced, builder->targeting.compiles_ptx);
    if (builder_uses_cmake(builder, recipe)) {
        g_autofree char *surroundings = cmake_surroundings(builder);
        g_string_append_printf(inputs, "\n%s", surroundings);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs->str, (gssize)inputs->len);
}

/* A script named nvcc, so that a Makefile finds the host back end too. The caller frees its path.
 */
static char *write_host_nvcc(const Builder *builder, const char *staging, GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree char *call =
        text_command((const char *[]){self, "host-nvcc", "--cache", builder->cache,
                                      builder->inspected ? "--sanitize" : NULL, NULL});
    g_autofree char *text = g_strdup_printf("#!/bin/sh\nexec %s \"$@\"\n", call);
    g_autoptr(GBytes) script = g_bytes_new(text, strlen(text));
    g_autofree char *path = g_build_filename(staging, "bin", "nvcc", NULL);
    return files_write(path, script, true, error) ? g_steal_pointer(&path) : NULL;
}

/* Compilers indent the source that they quote, and a lesson may hold any of these words. */
static char *machine_fault(const char *log) {
    static GRegex *fault;
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(text_regex(&fault, "(?m)^(?![ \\t]|.*(?:#error|assertion failed)).*?"
                                            "(No space left on device|Disk quota exceeded|"
                                            "Cannot allocate memory|Killed signal)"),
                         log, 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

static bool judge_failure(const Builder *builder, const Steps *steps, Product *product,
                          GError **error) {
    const Outcome *outcome = &steps->last;
    g_autofree char *fault = machine_fault(steps->log->str);
    if (fault)
        return fail_machine(error, "the compiler was stopped by the machine: %s", fault);
    if (builder->lacks_host_compiler && strstr(steps->log->str, "host compiler"))
        return fail_machine(error, "nvcc has no host compiler that works; install g++, or name "
                                   "one with NVCC_CCBIN");
    product->reason = unsupported_reason(outcome);
    product->status = product->reason ? STATUS_SKIPPED : STATUS_BUILD_FAILED;
    if (outcome->ending == ENDING_TIMED_OUT)
        product->reason =
            g_strdup_printf("the build was stopped after %d minutes", BUILD_SECONDS / 60);
    return true;
}

static bool run_commands(const Builder *builder, const Recipe *recipe, const char *staging,
                         const Build *build, Steps *steps, GError **error) {
    g_autofree char *tree = g_build_filename(staging, "tree", NULL);
    g_autofree char *folder = g_build_filename(tree, recipe->folder, NULL);
    g_autofree char *nvcc = g_strdup(builder->nvcc);
    if (!recipe_lay_out(recipe, tree, error) ||
        (builder->host && !(nvcc = write_host_nvcc(builder, staging, error))))
        return false;
    g_autofree char *tools = nvcc ? g_path_get_dirname(nvcc) : NULL;
    g_autofree char *linked = g_canonicalize_filename("linked", staging);
    if (tools)
        steps_prepend_folder(steps, "PATH", tools);
    steps_observe(steps, builder, linked);
    /* gcc appends to this file every header that it reads, for all of nvcc's passes. It takes a
     * space as the end of the name, so the name is relative. Under DEPENDENCIES_OUTPUT it would
     * pass over a missing <header>. */
    steps_set_variable(steps, "SUNPRO_DEPENDENCIES", ".gpurec-headers");
    if (recipe->python)
        steps->environment = python_environment(builder->python, steps->environment);
    EACH (char *, written, build->commands) {
        g_auto(GStrv) command = recipe->python ? python_command(written) : g_strdupv(written);
        g_autofree const char **argv =
            g_memdup2(command, (g_strv_length(command) + 1) * sizeof *command);
        g_autofree char *make = nvcc && recipe->by_make && g_str_equal(argv[0], "make")
                                    ? make_prepare(steps, builder, recipe, command, tree, nvcc)
                                    : NULL;
        if (nvcc && (make || is_nvcc(argv[0])))
            argv[0] = make ? make : nvcc;
        if (!steps_run(steps, argv, folder, error))
            return false;
        g_autofree char *printed = text_of_bytes(steps->last.output);
        g_autofree char *publishable = messages_without_paths(printed, tree);
        g_string_append(steps->log, publishable);
        if (!outcome_succeeded(&steps->last))
            break;
    }
    g_autofree char *headers = g_build_filename(folder, ".gpurec-headers", NULL);
    steps_read_dependencies(steps, headers, linked);
    files_remove_tree(headers);
    files_remove_tree(linked);
    return true;
}

/* A CMake lesson gets its inferred build where no target has its source, and on the host. */
static bool run_steps(const Builder *builder, const Recipe *recipe, const char *staging,
                      const Build *build, Steps *steps, GError **error) {
    g_autofree char *tree = g_build_filename(staging, "tree", NULL);
    if (builder_uses_cmake(builder, recipe)) {
        if (!cmake_build(builder, recipe, tree, steps, error))
            return false;
        if (steps->commands->len)
            return true;
        g_autofree char *source = text_line(recipe->cmake->source);
        g_string_append_printf(
            steps->log, "gpurec: no CMake target has %s, so its build is inferred\n", source);
    } else if (recipe->cmake) {
        g_string_append(steps->log, "gpurec: CMake needs nvcc, so this build is inferred\n");
    }
    return run_commands(builder, recipe, staging, build, steps, error);
}

/* What only CMake could say is kept in the entry, as lines: why it was retargeted, the run command,
 * and the build commands. */
static char *describe_cmake_build(const Steps *steps) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, g_strdup(steps->retargeted ? steps->retargeted : ""));
    g_ptr_array_add(lines,
                    steps->run ? text_command((const char *const *)steps->run) : g_strdup(""));
    EACH (const char *, command, steps->commands)
        g_ptr_array_add(lines, text_command(command));
    GString *text = g_string_new(NULL);
    EACH (const char, line, lines) {
        g_autofree char *escaped = g_strescape(line, NULL);
        g_string_append_printf(text, "%s\n", escaped);
    }
    return g_string_free(text, FALSE);
}

static void read_cmake_build(const char *text, Product *product) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Build *build = product->build;
    g_ptr_array_set_size(build->commands, 0);
    g_clear_pointer(&build->retargeted, g_free);
    for (guint i = 0; lines[i]; i++) {
        g_autofree char *line = g_strcompress(lines[i]);
        GStrv words = NULL;
        if (i == 0 && *line)
            build->retargeted = g_steal_pointer(&line);
        else if (i == 1)
            g_shell_parse_argv(line, NULL, &product->run, NULL);
        else if (g_shell_parse_argv(line, NULL, &words, NULL))
            g_ptr_array_add(build->commands, words);
    }
}

static void skip(Product *product, char *reason) {
    product->status = STATUS_SKIPPED;
    product->reason = reason;
}

static bool build_afresh(const Builder *builder, const Recipe *recipe, const char *entry,
                         Product *product, GString *log, GError **error) {
    g_autofree char *builds = cache_entry(builder->cache, NULL);
    g_autofree char *cmake = g_find_program_in_path("cmake");
    if (builder_uses_cmake(builder, recipe) && !cmake) {
        g_ptr_array_set_size(product->build->commands, 0);
        skip(product, g_strdup("needs cmake, which is not installed"));
        return true;
    }
    g_autoptr(TempFolder) staging = temp_folder_new(builds, error);
    g_auto(Steps) steps = {0};
    if (!staging || !steps_start(&steps, builder, error) ||
        !run_steps(builder, recipe, staging, product->build, &steps, error))
        return false;
    g_string_assign(log, steps.log->str);
    g_autofree char *description = steps.commands->len ? describe_cmake_build(&steps) : NULL;
    g_autofree char *path = g_build_filename(staging, "cmake", NULL);
    if (description)
        read_cmake_build(description, product);
    if (!outcome_succeeded(&steps.last))
        return judge_failure(builder, &steps, product, error);
    return (!description || files_replace(path, description, -1, error)) &&
           cache_publish(staging, entry, log->str, steps.dependencies->str, error);
}

static bool read_entry(const char *entry, Product *product, GString *log) {
    g_autofree char *path = g_build_filename(entry, "log", NULL);
    g_autofree char *cmake = g_build_filename(entry, "cmake", NULL);
    g_autofree char *text = NULL, *description = NULL;
    if (!cache_touch(entry) || !cache_is_current(entry) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return false;
    g_string_assign(log, text);
    if (g_file_get_contents(cmake, &description, NULL, NULL))
        read_cmake_build(description, product);
    return true;
}

static bool copy_entry(const Builder *builder, const Product *twin, const char *entry,
                       GError **error) {
    g_autofree char *builds = cache_entry(builder->cache, NULL);
    g_autofree char *built = cache_entry(builder->cache, twin->key);
    g_autoptr(TempFolder) staging = temp_folder_new(builds, error);
    files_remove_tree(entry);
    return staging && files_copy_tree(built, staging, error) &&
           files_publish_folder(staging, entry, error);
}

/* An inferred build may fail for want of what CMake would have given it. */
static void excuse_on_host(const Recipe *recipe, Product *product) {
    if (product->status != STATUS_BUILD_FAILED || !recipe->cmake ||
        !cmake_supplies_settings(recipe))
        return;
    g_autoptr(Diagnosis) diagnosis = diagnose_build(product->build->log);
    g_free(product->reason);
    skip(product, g_strdup_printf("needs a GPU: CMake needs nvcc, and it does not build without "
                                  "CMake's settings (%s)",
                                  diagnosis->cause));
}

bool builder_build_like(const Builder *builder, const Recipe *recipe, const Product *twin,
                        Product *product, GError **error) {
    *product = (Product){.status = STATUS_BUILT,
                         .build = recipe->build->len ? plan_build(builder, recipe) : NULL};
    product->key = make_key(builder, recipe, product->build);
    if (recipe->python && !python_check(builder, recipe, product, error))
        return false;
    if (!product->build)
        return true;
    g_autofree char *entry = cache_entry(builder->cache, product->key);
    g_autoptr(GString) log = g_string_new(NULL);
    if (twin && twin->tree && !cache_is_current(entry) && !copy_entry(builder, twin, entry, error))
        return false;
    if (!read_entry(entry, product, log) &&
        !build_afresh(builder, recipe, entry, product, log, error))
        return false;
    if (!product->build->retargeted)
        product->build->retargeted = launcher_take_reason(log);
    messages_read_build(product->build, log->str, recipe, builder->targeting.target);
    if (product->status == STATUS_BUILT)
        product->tree = g_build_filename(entry, "tree", NULL);
    if (builder->host)
        excuse_on_host(recipe, product);
    return true;
}

bool builder_build(const Builder *builder, const Recipe *recipe, Product *product, GError **error) {
    return builder_build_like(builder, recipe, NULL, product, error);
}

void product_settle_run(const Product *product, Recipe *recipe) {
    if (!product->run || !recipe->cmake || !recipe->cmake->default_run || recipe->run[1] ||
        !g_str_has_suffix(recipe->run[0], recipe->cmake->program))
        return;
    g_strfreev(recipe->run);
    recipe->run = g_strdupv(product->run);
}

bool builder_recall(const Builder *builder, const char *key, Product *product) {
    g_autofree char *entry = cache_entry(builder->cache, key);
    if (!key || !cache_touch(entry))
        return false;
    if (product)
        *product = (Product){.key = g_strdup(key),
                             .status = STATUS_BUILT,
                             .tree = g_build_filename(entry, "tree", NULL)};
    return true;
}
