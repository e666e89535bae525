#include "execute/runner.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "execute/pipelines.h"
#include "execute/scratch.h"
#include "execute/trace_reader.h"
#include "execute/written_files.h"
#include "sentinel/sentinel.h"

#include <elf.h>
#include <string.h>
#include <sys/statvfs.h>

enum { LEAST_FREE_BYTES = 1 << 20 };

bool runner_uses_single_queue(const Runner *runner, const Recipe *recipe) {
    static GRegex *streams, *libraries;
    if (!runner->card || !recipe->cuda || recipe->python || g_getenv(SINGLE_QUEUE_VARIABLE) ||
        g_environ_getenv(recipe->env, SINGLE_QUEUE_VARIABLE))
        return false;
    EACH (char *, command, recipe->build) {
        g_autofree char *words = g_strjoinv(" ", command);
        if (!is_nvcc(command[0]) ||
            text_matches(&libraries, " -l(?!m\\b|ineinfo)|per-thread|PER_THREAD|\\.(?:a|so)\\b",
                         words))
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

bool runner_pins(const Runner *runner, const Program *program) {
    bool can = program->recipe->python || (runner->pin && program->product->tree);
    return can && !program->rules->unpinned && !program->unpinned;
}

static bool is_dynamic_program(const char *path) {
    FILE *file = fopen(path, "re");
    Elf64_Ehdr header;
    Elf64_Phdr segment = {0};
    if (file && fread(&header, sizeof header, 1, file) == 1 &&
        !memcmp(header.e_ident, ELFMAG, SELFMAG) &&
        fseek(file, (long)header.e_phoff, SEEK_SET) == 0)
        for (int i = 0; i < header.e_phnum && segment.p_type != PT_INTERP &&
                        fread(&segment, sizeof segment, 1, file) == 1;)
            i++;
    if (file)
        fclose(file);
    return segment.p_type == PT_INTERP;
}

bool runner_moves_clock(const Runner *runner, const Program *program) {
    const Recipe *recipe = program->recipe;
    if (recipe->python || !runner_pins(runner, program) || !strchr(recipe->run[0], '/'))
        return false;
    g_autofree char *path =
        g_build_filename(program->product->tree, recipe->folder, recipe->run[0], NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && is_dynamic_program(path);
}

static GStrv set_variable(GStrv environment, const char *name, const char *value) {
    return value ? g_environ_setenv(environment, name, value, TRUE)
                 : g_environ_unsetenv(environment, name);
}

/* To a list that is separated by colons. */
static GStrv append_to_variable(GStrv environment, const char *name, const char *value) {
    const char *inherited = g_environ_getenv(environment, name);
    g_autofree char *list =
        inherited && *inherited ? g_strconcat(inherited, ":", value, NULL) : g_strdup(value);
    return set_variable(environment, name, list);
}

/* One run. All borrowed. */
typedef struct {
    const Runner *runner;
    const Program *program;
    RunMode mode;
    const char *trace; /* the file for its events, or NULL */
} Job;

static GStrv add_pinning(GStrv environment, const Job *job, const char *root) {
    if (!runner_pins(job->runner, job->program) || (!job->mode.traced && !job->mode.repeat))
        return environment;
    g_autofree char *how =
        job->mode.traced ? g_strdup("fixed") : g_strdup_printf("shift:%d", job->mode.repeat);
    environment = set_variable(environment, "GPUREC_PIN", how);
    environment = set_variable(environment, "GPUREC_PIN_ROOT", root);
    environment = append_to_variable(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return append_to_variable(environment, "LD_PRELOAD", job->runner->pin);
}

static GStrv lesson_environment(const Recipe *recipe) {
    GStrv environment = set_variable(g_get_environ(), "TERM", "dumb");
    for (char **pair = recipe->env; pair && *pair; pair++) {
        g_auto(GStrv) sides = g_strsplit(*pair, "=", 2);
        environment = set_variable(environment, sides[0], sides[1]);
    }
    return environment;
}

static GStrv run_environment(const Job *job, const char *root, const char *folder) {
    const Runner *runner = job->runner;
    const Recipe *recipe = job->program->recipe;
    const char *trace = job->trace, *steps = job->mode.steps;
    GStrv environment = set_variable(lesson_environment(recipe), "GPUREC_TRACE", trace);
    environment = set_variable(environment, "CUDA_INJECTION64_PATH", trace ? runner->tracer : NULL);
    environment = set_variable(environment, "GPUREC_STEPS", steps ? "1" : NULL);
    environment = set_variable(environment, "GPUREC_VALUES",
                               steps   ? steps
                               : trace ? runner->values
                                       : NULL);
    environment = set_variable(environment, "PWD", folder);
    if (runner->card)
        environment = set_variable(environment, "CUDA_VISIBLE_DEVICES", runner->card);
    if (runner_uses_single_queue(runner, recipe))
        environment = set_variable(environment, SINGLE_QUEUE_VARIABLE, "1");
    if (recipe->python)
        return python_run_environment(
            runner->python, environment,
            &(PythonRun){job->program->product->key, root,
                         .pinned = trace && runner_pins(runner, job->program),
                         .watched = trace && !job->program->unpinned});
    if (runner->libraries && recipe->cuda)
        environment = append_to_variable(environment, "LD_LIBRARY_PATH", runner->libraries);
    return add_pinning(environment, job, root);
}

/* Runs the process on the recipe's input. Text is kept in a dot-file, which no listing shows. */
static bool run_on_input(const Recipe *recipe, const char *top, Process process, Outcome *outcome,
                         GError **error) {
    g_autofree char *input = NULL;
    if (recipe->input_text) {
        g_autoptr(GBytes) text = g_bytes_new(recipe->input_text, strlen(recipe->input_text));
        input = g_build_filename(top, ".gpurec-stdin", NULL);
        if (!files_write(input, text, false, error))
            return false;
    } else if (recipe->input_file) {
        input = g_canonicalize_filename(recipe->input_file, process.folder);
        if (!g_file_test(input, G_FILE_TEST_IS_REGULAR)) {
            char *why = g_strdup_printf(
                "\"stdin\" names the file %s, which is not there; end text with a newline\n",
                recipe->input_file);
            *outcome = (Outcome){ENDING_UNSTARTED, .output = g_bytes_new_take(why, strlen(why))};
            return true;
        }
    }
    process.input = input;
    return process_run(&process, outcome, error);
}

/* Unless `files` is NULL, it gets those that the run wrote. */
static bool run_in_scratch(const Job *job, Process process, Outcome *outcome, GPtrArray *files,
                           GError **error) {
    const Program *program = job->program;
    const char *tree = program->product->tree;
    g_autoptr(TempFolder) root = temp_folder_new(job->runner->scratch, error);
    if (!root ||
        !(tree ? files_copy_tree(tree, root, error) : recipe_lay_out(program->recipe, root, error)))
        return false;
    g_autofree char *top = g_canonicalize_filename(root, NULL);
    if (!scratch_make_folders(program->recipe, top, error) ||
        !scratch_make_links(program->recipe, top, error))
        return false;
    g_autofree char *folder = g_canonicalize_filename(program->recipe->folder, top);
    g_auto(GStrv) environment = run_environment(job, top, folder);
    g_autoptr(GHashTable) before = files ? written_files_mark(top) : NULL;
    process.folder = folder;
    process.environment = (const char *const *)environment;
    process.output_limit = OUTPUT_LIMIT_BYTES;
    process.terminal = true;
    bool ran = run_on_input(program->recipe, top, process, outcome, error);
    if (!job->mode.side_by_side)
        process_kill_orphans();
    /* Where there are pinned runs, only their files are compared. */
    bool compared = job->mode.traced || !runner_pins(job->runner, program);
    if (ran && files)
        written_files_list(before, top, folder, compared ? job->runner->values : NULL, files);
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

static void mark_trace(Trace *trace, TraceState state, const char *reason) {
    trace->state = state;
    g_free(trace->reason);
    trace->reason = g_strdup(reason);
}

/* Why a trace with no launches or copies, and no word from the tracer, is absent; else NULL. */
static const char *explain_absence(const Runner *runner, const Recipe *recipe, const Trace *trace) {
    if (trace->reason)
        return g_str_equal(trace->reason, SENTINEL_REASON) ? runner->no_tracer_reason : NULL;
    if (runner->card && !runner->tracer) /* nothing could tell whether it started CUDA */
        return runner->no_tracer_reason;
    /* On a GPU, a CUDA program's silence never means that nothing was launched. */
    if (runner->card && recipe->cuda && !recipe->python)
        return TRACE_SILENT;
    return trace->errors->len ? NULL : TRACE_NOT_NEEDED;
}

static Trace *collect_trace(const Runner *runner, const Recipe *recipe, const Outcome *outcome,
                            const char *path) {
    FILE *stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    bool began = false;
    Trace *trace = trace_read(stream, &began);
    if (stream)
        fclose(stream);
    files_remove_tree(path);
    bool empty = !began && !trace->kernels->len && !trace->copies->len && !trace->memory->len;
    const char *absence = empty ? explain_absence(runner, recipe, trace) : NULL;
    if (outcome->ending == ENDING_TIMED_OUT)
        mark_trace(trace, TRACE_INCOMPLETE, "the traced run was stopped at its time limit");
    else if (absence)
        mark_trace(trace, TRACE_ABSENT, absence);
    return trace;
}

Sample *runner_sample(const Runner *runner, const Program *program, RunMode mode, GError **error) {
    static int traces;
    g_autoptr(Sample) sample = sample_new();
    g_autofree char *trace =
        mode.traced ? g_strdup_printf("%s/trace-%d.jsonl", runner->scratch,
                                      mode.side_by_side ? g_atomic_int_add(&traces, 1) + 1 : 0)
                    : NULL;
    g_auto(GStrv) command = command_keeping_exit_codes(program->recipe->run);
    g_auto(GStrv) argv = program->recipe->python ? python_command(command) : g_strdupv(command);
    Process process = {.argv = (const char *const *)argv,
                       .timeout_seconds = program->rules->timeout_seconds};
    sample->pinned = mode.traced && runner_pins(runner, program);
    sample->side_by_side = mode.side_by_side;
    sample->lists_files = true;
    if (!run_in_scratch(&(Job){runner, program, mode, trace}, process, &sample->outcome,
                        sample->files, error))
        return NULL;
    if (trace)
        sample->trace = collect_trace(runner, program->recipe, &sample->outcome, trace);
    return check_room(runner, error) ? g_steal_pointer(&sample) : NULL;
}

bool runner_wrap(const Runner *runner, const Program *program, const char *const *wrapper,
                 double seconds, RunMode mode, Outcome *outcome, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)wrapper);
    /* A write past a tensor's end would stay inside the caching allocator's block. */
    if (program->recipe->python)
        g_strv_builder_add_many(words, "--target-processes", "all", "env",
                                "PYTORCH_NO_CUDA_MEMORY_CACHING=1", NULL);
    g_strv_builder_addv(words, (const char **)program->recipe->run);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    Process process = {.argv = (const char *const *)argv, .timeout_seconds = seconds};
    return run_in_scratch(&(Job){runner, program, mode, NULL}, process, outcome, NULL, error);
}
