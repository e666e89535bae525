#include "execute/builder.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/messages.h"
#include "execute/scratch.h"

#include <string.h>

enum { BUILD_SECONDS = 30 * 60, BUILD_OUTPUT_BYTES = 32 << 20 };

void product_clear(Product *product) {
    g_free(product->key);
    g_free(product->reason);
    g_clear_pointer(&product->build, build_free);
    g_free(product->tree);
    *product = (Product){0};
}

bool recipe_lay_out(const Recipe *recipe, const char *root, GError **error) {
    EACH (const SourceFile, file, recipe->files) {
        g_autofree char *path = g_build_filename(root, file->path, NULL);
        if (!files_write(path, file->content, file->executable, error))
            return false;
    }
    return scratch_make_folders(recipe, root, error);
}

static Build *plan_build(const Builder *builder, const Recipe *recipe) {
    Build *build = build_new();
    EACH (char *, command, recipe->build)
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

static GStrv build_environment(const Builder *builder, const char *nvcc) {
    GStrv environment = g_get_environ();
    if (nvcc) {
        g_autofree char *folder = g_path_get_dirname(nvcc);
        g_autofree char *path = g_strjoin(":", folder, g_getenv("PATH"), NULL);
        environment = g_environ_setenv(environment, "PATH", path, TRUE);
    }
    g_autofree char *flags =
        g_strjoin(" ", builder->inspected ? "-Xptxas -v -lineinfo" : "-Xptxas -v",
                  g_getenv("NVCC_APPEND_FLAGS"), NULL);
    environment = g_environ_setenv(environment, "NVCC_APPEND_FLAGS", flags, TRUE);
    /* Warnings are compared as text, and a make that started the recorder is none of the build's.
     */
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    return g_environ_unsetenv(g_environ_unsetenv(environment, "MAKEFLAGS"), "MAKELEVEL");
}

/* Compilers indent the source that they quote, and a lesson may hold any of these words. */
static char *machine_fault(const Outcome *outcome) {
    static GRegex *fault;
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(text_regex(&fault, "(?m)^(?![ \\t]|.*(?:#error|assertion failed)).*?"
                                            "(No space left on device|Disk quota exceeded|"
                                            "Cannot allocate memory|Killed signal)"),
                         outcome_text(outcome), 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

static bool judge_failure(const Builder *builder, const Outcome *outcome, Product *product,
                          GError **error) {
    g_autofree char *fault = machine_fault(outcome);
    if (fault)
        return fail_machine(error, "the compiler was stopped by the machine: %s", fault);
    if (builder->lacks_host_compiler && strstr(outcome_text(outcome), "host compiler"))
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
                         Product *product, GString *log, GError **error) {
    g_autofree char *tree = g_build_filename(staging, "tree", NULL);
    g_autofree char *folder = g_build_filename(tree, recipe->folder, NULL);
    g_autofree char *nvcc = g_strdup(builder->nvcc);
    if (!recipe_lay_out(recipe, tree, error) ||
        (builder->host && !(nvcc = write_host_nvcc(builder, staging, error))))
        return false;
    /* gcc appends to this file every header that it reads, for all of nvcc's passes. It takes a
     * space as the end of the name, so the name is relative. Under DEPENDENCIES_OUTPUT it would
     * pass over a missing <header>. */
    g_auto(GStrv) environment = g_environ_setenv(build_environment(builder, nvcc),
                                                 "SUNPRO_DEPENDENCIES", ".gpurec-headers", TRUE);
    EACH (char *, command, product->build->commands) {
        g_autofree const char **argv =
            g_memdup2(command, (g_strv_length(command) + 1) * sizeof *command);
        if (nvcc && is_nvcc(argv[0]))
            argv[0] = nvcc;
        Process process = {argv, folder, (const char *const *)environment, BUILD_SECONDS,
                           .output_limit = BUILD_OUTPUT_BYTES};
        g_auto(Outcome) outcome = {0};
        if (!process_run(&process, &outcome, error))
            return false;
        g_autofree char *printed = text_of_bytes(outcome.output);
        g_autofree char *publishable = messages_without_paths(printed, tree);
        g_string_append(log, publishable);
        if (!outcome_succeeded(&outcome))
            return judge_failure(builder, &outcome, product, error);
    }
    return true;
}

static bool build_afresh(const Builder *builder, const Recipe *recipe, const char *entry,
                         Product *product, GString *log, GError **error) {
    g_autofree char *builds = cache_entry(builder->cache, NULL);
    g_autoptr(TempFolder) staging = temp_folder_new(builds, error);
    if (!staging || !run_commands(builder, recipe, staging, product, log, error))
        return false;
    if (product->status != STATUS_BUILT)
        return true;
    g_autofree char *list =
        g_build_filename(staging, "tree", recipe->folder, ".gpurec-headers", NULL);
    g_autofree char *dependencies = NULL;
    g_file_get_contents(list, &dependencies, NULL, NULL);
    files_remove_tree(list);
    return cache_publish(staging, entry, log->str, dependencies ? dependencies : "", error);
}

static bool read_cached_log(const char *entry, GString *log) {
    g_autofree char *path = g_build_filename(entry, "log", NULL);
    g_autofree char *text = NULL;
    if (!cache_touch(entry) || !cache_is_current(entry) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return false;
    g_string_assign(log, text);
    return true;
}

bool builder_build(const Builder *builder, const Recipe *recipe, Product *product, GError **error) {
    *product = (Product){.status = STATUS_BUILT,
                         .build = recipe->build->len ? plan_build(builder, recipe) : NULL};
    product->key = make_key(builder, recipe, product->build);
    if (!product->build)
        return true;
    g_autofree char *entry = cache_entry(builder->cache, product->key);
    g_autoptr(GString) log = g_string_new(NULL);
    if (!read_cached_log(entry, log) && !build_afresh(builder, recipe, entry, product, log, error))
        return false;
    messages_read_build(product->build, log->str, recipe, builder->targeting.target);
    if (product->status == STATUS_BUILT)
        product->tree = g_build_filename(entry, "tree", NULL);
    return true;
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

typedef struct {
    const Builder *builder;
    const Recipe *recipe;
    Product *product;
    GError *error;
} Task;

static void run_task(void *data, void *finished) {
    Task *task = data;
    builder_build(task->builder, task->recipe, task->product, &task->error);
    g_async_queue_push(finished, task);
}

bool builder_build_all(const Builder *builder, Recipe *const *recipes, Product *products,
                       guint count, void (*progress)(guint done, guint count), GError **error) {
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    GThreadPool *pool =
        g_thread_pool_new(run_task, finished, (int)g_get_num_processors(), FALSE, NULL);
    g_autofree Task *tasks = g_new0(Task, count);
    guint started = 0;
    for (guint i = 0; i < count; i++) {
        tasks[i] = (Task){builder, recipes[i], &products[i], NULL};
        if (recipes[i] && recipes[i]->build->len)
            g_thread_pool_push(pool, &tasks[i], NULL);
        else if (recipes[i])
            run_task(&tasks[i], finished);
        started += recipes[i] != NULL;
    }
    const Task *failed = NULL;
    for (guint done = 0; done < started && !failed; done++) {
        progress(done, started);
        const Task *task = g_async_queue_pop(finished);
        failed = task->error ? task : NULL;
    }
    g_thread_pool_free(pool, TRUE, TRUE);
    if (failed)
        g_propagate_error(error, g_error_copy(failed->error));
    for (guint i = 0; i < count; i++)
        g_clear_error(&tasks[i].error);
    return !failed;
}
