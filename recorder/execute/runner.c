#include "execute/runner.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "execute/trace_reader.h"

#include <string.h>
#include <sys/statvfs.h>

enum { LEAST_FREE_BYTES = 1 << 20 };

bool runner_uses_single_queue(const Runner *runner, const Recipe *recipe) {
    static GRegex *streams, *libraries;
    if (!runner->card || !recipe->cuda || g_getenv(SINGLE_QUEUE_VARIABLE))
        return false;
    EACH (char *, command, recipe->build) {
        g_autofree char *words = g_strjoinv(" ", command);
        if (!is_nvcc(command[0]) ||
            g_regex_match(
                text_regex(&libraries, " -l(?!m\\b|ineinfo)|per-thread|PER_THREAD|\\.(?:a|so)\\b"),
                words, 0, NULL))
            return false;
    }
    EACH (const SourceFile, file, recipe->files) {
        gsize size = 0;
        const char *content = g_bytes_get_data(file->content, &size);
        if (size &&
            g_regex_match_full(
                text_regex(&streams, "StreamCreate|PerThread|PER_THREAD|cudaGraph|"
                                     "cuGraph|<cuda/stream|<cuda/experimental|thrust/async|dlopen"),
                content, (gssize)size, 0, 0, NULL, NULL))
            return false;
    }
    return true;
}

static GStrv set_variable(GStrv environment, const char *name, const char *value) {
    return value ? g_environ_setenv(environment, name, value, TRUE)
                 : g_environ_unsetenv(environment, name);
}

static GStrv run_environment(const Runner *runner, const Recipe *recipe, const char *folder,
                             const char *trace) {
    GStrv environment = set_variable(g_get_environ(), "GPUREC_TRACE", trace);
    environment = set_variable(environment, "CUDA_INJECTION64_PATH", trace ? runner->tracer : NULL);
    environment = set_variable(environment, "PWD", folder);
    environment = set_variable(environment, "TERM", "dumb");
    if (runner->card)
        environment = set_variable(environment, "CUDA_VISIBLE_DEVICES", runner->card);
    if (runner_uses_single_queue(runner, recipe))
        environment = set_variable(environment, SINGLE_QUEUE_VARIABLE, "1");
    if (runner->libraries && recipe->cuda) {
        const char *inherited = g_getenv("LD_LIBRARY_PATH");
        g_autofree char *path = inherited && *inherited
                                    ? g_strconcat(inherited, ":", runner->libraries, NULL)
                                    : g_strdup(runner->libraries);
        environment = set_variable(environment, "LD_LIBRARY_PATH", path);
    }
    return environment;
}

static bool run_in_scratch(const Runner *runner, const Program *program, Process process,
                           const char *trace, Outcome *outcome, GError **error) {
    const char *tree = program->product->tree;
    g_autoptr(TempFolder) root = temp_folder_new(runner->scratch, error);
    if (!root ||
        !(tree ? files_copy_tree(tree, root, error) : recipe_lay_out(program->recipe, root, error)))
        return false;
    g_autofree char *folder = g_canonicalize_filename(program->recipe->folder, root);
    g_auto(GStrv) environment = run_environment(runner, program->recipe, folder, trace);
    process.folder = folder;
    process.environment = (const char *const *)environment;
    process.output_limit = OUTPUT_LIMIT_BYTES;
    process.terminal = true;
    bool ran = process_run(&process, outcome, error);
    process_kill_orphans();
    return ran;
}

/* On a full disk a lesson fails, or its trace is cut, through no fault of its own. */
static bool check_room(const Runner *runner, GError **error) {
    struct statvfs disk;
    if (statvfs(runner->scratch, &disk) != 0 || !disk.f_blocks ||
        disk.f_bavail * disk.f_frsize >= LEAST_FREE_BYTES)
        return true;
    return fail_machine(error, "the disk of %s is full; free some space, or set TMPDIR",
                        runner->scratch);
}

static Trace *collect_trace(const Runner *runner, const Recipe *recipe, const char *path) {
    FILE *stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    bool began = false;
    Trace *trace = trace_read(stream, &began);
    if (stream)
        fclose(stream);
    files_remove_tree(path);
    /* On a GPU, silence never means that nothing was launched. */
    bool silent = !began && !trace->kernels->len && !trace->copies->len && !trace->reason;
    if (runner->card && recipe->cuda && silent) {
        trace->state = TRACE_ABSENT;
        trace->reason = g_strdup(runner->tracer ? TRACE_SILENT : runner->no_tracer_reason);
    }
    return trace;
}

Sample *runner_sample(const Runner *runner, const Program *program, bool traced, GError **error) {
    g_autoptr(Sample) sample = sample_new();
    g_autofree char *trace = traced ? g_build_filename(runner->scratch, "trace.jsonl", NULL) : NULL;
    Process process = {.argv = (const char *const *)program->recipe->run,
                       .timeout_seconds = program->rules->timeout_seconds};
    if (!run_in_scratch(runner, program, process, trace, &sample->outcome, error))
        return NULL;
    if (traced)
        sample->trace = collect_trace(runner, program->recipe, trace);
    return check_room(runner, error) ? g_steal_pointer(&sample) : NULL;
}

bool runner_wrap(const Runner *runner, const Program *program, const char *const *wrapper,
                 double slowdown, Outcome *outcome, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)wrapper);
    g_strv_builder_addv(words, (const char **)program->recipe->run);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    Process process = {.argv = (const char *const *)argv,
                       .timeout_seconds = program->rules->timeout_seconds * slowdown};
    return run_in_scratch(runner, program, process, NULL, outcome, error);
}
