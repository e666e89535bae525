#include "base/each.h"
#include "base/files.h"
#include "base/git.h"
#include "base/text.h"
#include "cli/cli.h"
#include "drift/drift.h"
#include "execute/diagnosis.h"
#include "flows/checkout/changes.h"
#include "flows/lessons.h"
#include "flows/record/night.h"
#include "render/night_markdown.h"
#include "render/night_report.h"

enum { MOST_TIMEOUT_SECONDS = 24 * 60 * 60 };

typedef struct {
    char *device, *arch, **only, *nvcc, *night, *evidence, *required_model, *since, *summary;
    double timeout;
    gboolean build_only, no_trace, sanitize, no_sanitize, repeat, check;
} Flags;

static void flags_clear(Flags *flags) {
    g_free(flags->device);
    g_free(flags->arch);
    g_strfreev(flags->only);
    g_free(flags->nvcc);
    g_free(flags->night);
    g_free(flags->evidence);
    g_free(flags->required_model);
    g_free(flags->since);
    g_free(flags->summary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse(Call *call, Flags *flags, int argc, char **argv, GError **error) {
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
    const GOptionEntry options[] = {
        {"device", 0, 0, text, &flags->device, "gpu (default), an index, a UUID, all, host or auto",
         "DEVICE"},
        {"build-only", 0, 0, flag, &flags->build_only, "Record the builds, and run nothing", NULL},
        {"arch", 0, 0, text, &flags->arch, "With --build-only, build for this target", "sm_NN"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->only,
         "Only the lessons with these names", "GLOB"},
        {"since", 0, 0, text, &flags->since, "Only the lessons that differ from this revision's",
         "REV"},
        {"check", 0, 0, flag, &flags->check, "Judge against the baselines, and record nothing",
         NULL},
        {"summary", 0, 0, text, &flags->summary, "Write the night as Markdown too", "FILE"},
        {"nvcc", 0, 0, text, &flags->nvcc, "Use this toolkit", "PATH"},
        {"no-trace", 0, 0, flag, &flags->no_trace, "Leave the tracer out", NULL},
        {"sanitize", 0, 0, flag, &flags->sanitize,
         "Add a compute-sanitizer pass, in which any report fails", NULL},
        {"no-sanitize", 0, 0, flag, &flags->no_sanitize,
         "Leave out the pass that a new build gets on a GPU", NULL},
        {"repeat", 0, 0, flag, &flags->repeat,
         "Repeat quiet lessons too, so that they can be accepted", NULL},
        {"night", 0, 0, text, &flags->night, "The date in transcripts' names (default: UTC today)",
         "YYYY-MM-DD"},
        {"evidence", 0, 0, text, &flags->evidence, "Write transcripts there, not in the course",
         "DIR"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &flags->timeout,
         "For lessons that set none (default: 300)", "SECONDS"},
        {"require-model", 0, 0, text, &flags->required_model, "Run nothing on another GPU model",
         "GLOB"},
        {0}};
    return cli_parse(call, &(Syntax){"[PATH]", 0, 1, true, options}, argc, argv, error) &&
           cli_settle_night(&flags->night, error) &&
           ((flags->timeout > 0 && flags->timeout <= MOST_TIMEOUT_SECONDS) ||
            fail_input(error, "--timeout takes seconds, above 0 and up to a day")) &&
           (!flags->summary || *flags->summary ||
            fail_input(error, "--summary needs a file name")) &&
           (!flags->check || !flags->evidence ||
            fail_input(error, "--check writes no transcripts, so it takes no --evidence")) &&
           (!flags->evidence || *flags->evidence || fail_input(error, "--evidence needs a folder"));
}

/* With no lesson left there is still something to report, where one had a baseline. */
static bool check_found(const Call *call, const Flags *flags, const GPtrArray *lessons,
                        GError **error) {
    if (lessons->len)
        return true;
    g_autoptr(Store) store = store_open(cli_database(call), STORE_READ, error);
    g_autoptr(Checkout) checkout =
        store ? checkout_open(call->course, store, NULL, NULL, error) : NULL;
    g_autoptr(GPtrArray) cells = checkout ? store_cells(store, NULL, error) : NULL;
    if (!cells)
        return false;
    EACH (const Cell, cell, cells) {
        bool expected = false;
        if (course_covers(call->course, flags->only, cell->lesson) &&
            !cell_is_expected(store, cell, &expected, error))
            return false;
        if (expected)
            return true;
    }
    g_autofree char *globs = flags->only ? g_strjoinv("\" or \"", flags->only) : NULL;
    if (globs)
        return fail_input(error, "no lesson's name matches \"%s\"; `gpurec plan` lists them",
                          globs);
    return fail_input(error,
                      "no lessons found in %s: a lesson is a CUDA source with a main function, "
                      "or a folder whose lesson.json has \"run\"",
                      call->operands[0] ? call->operands[0] : "this folder");
}

static void announce(const Result *result, const GPtrArray *causes, void *report) {
    bool broken = result->status == STATUS_BUILD_FAILED && result->build;
    g_autoptr(Diagnosis) diagnosis = broken ? diagnose_build(result->build->log) : NULL;
    night_report_add(report, result, causes, diagnosis ? diagnosis->fix : NULL);
}

/* Only once there is a device, so that a night which can't begin leaves no database. */
static bool open_record(Call *call, const Flags *flags, GPtrArray *lessons, GError **error) {
    if (call->checkout)
        return true;
    g_clear_pointer(&call->store, store_close);
    bool whole = !flags->only && !call->course->scope;
    return (call->store =
                store_open(cli_database(call), flags->check ? STORE_READ : STORE_WRITE, error)) &&
           (!flags->check || store_go_private(call->store, error)) &&
           (call->checkout = checkout_open(call->course, call->store, whole ? lessons : NULL,
                                           flags->check ? flags->since : NULL, error));
}

static ExitCode record_device(Call *call, const Flags *flags, GPtrArray *lessons,
                              GHashTable *changed, Machine *machine, guint index,
                              json_t *documents) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Device) device = device_open(machine, index, &error);
    Run *run = device ? device->run : NULL;
    if (run && flags->required_model &&
        !model_matches(flags->required_model, run->environment.model))
        fail_machine(&error, "this is %s, and %s was asked for",
                     model_label(run->environment.model), flags->required_model);
    if (!run || error || !open_record(call, flags, lessons, &error))
        return cli_fail(error);
    run->night = g_strdup(flags->night);
    run->commit = course_commit(call->course);
    g_autofree char *root =
        flags->check
            ? NULL
            : g_canonicalize_filename(flags->evidence ? flags->evidence : call->course->root, NULL);
    g_autoptr(NightReport) report =
        night_report_new(run, call->json, flags->check, flags->evidence);
    Night night = {call->course,       lessons, flags->only, changed, call->store,   call->checkout,
                   cli_database(call), root,    announce,    report,  flags->timeout};
    night_record(&night, device, &error);
    if (!flags->check && !flags->evidence)
        checkout_save(call->checkout, error ? NULL : &error);
    night_report_summarize(report);
    json_array_append_new(documents, night_report_json(report, error ? error->message : NULL));
    return exit_code_worse(night_report_exit_code(report), error ? cli_fail(error) : EXIT_QUIET);
}

/* For --since, sets `*changed` and puts the commit in place of its name. Returns the Lessons that
 * are to run, which it borrows. */
static GPtrArray *choose_lessons(const Call *call, Flags *flags, const GPtrArray *lessons,
                                 GHashTable **changed, GError **error) {
    g_autofree char *revision = g_steal_pointer(&flags->since);
    if (revision && (!(flags->since = git_commit(call->course->root, revision, error)) ||
                     !(*changed = changed_lessons(call->course, lessons, flags->since, error))))
        return NULL;
    GPtrArray *chosen = g_ptr_array_new();
    EACH (Lesson, lesson, lessons)
        if (!*changed || g_hash_table_contains(*changed, lesson->name))
            g_ptr_array_add(chosen, lesson);
    return chosen;
}

static ExitCode write_summary(const Flags *flags, const json_t *documents) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = night_markdown(documents);
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    return files_write(flags->summary, content, false, &error) ? EXIT_QUIET : cli_fail(error);
}

int cmd_run(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(Call) call = {0};
    g_auto(Flags) flags = {.timeout = DEFAULT_TIMEOUT_SECONDS};
    if (!parse(&call, &flags, argc, argv, &error) ||
        !(call.course = course_open(call.operands[0], &error)))
        return cli_fail(error);
    MachineOptions options = {flags.device,   flags.nvcc,     flags.arch,        flags.build_only,
                              flags.no_trace, flags.sanitize, flags.no_sanitize, flags.repeat};
    g_autoptr(Machine) machine = machine_start(&options, &error);
    g_autoptr(GPtrArray) lessons = machine ? course_lessons(call.course, flags.only, &error) : NULL;
    g_autoptr(GHashTable) changed = NULL;
    g_autoptr(GPtrArray) chosen = lessons && check_found(&call, &flags, lessons, &error)
                                      ? choose_lessons(&call, &flags, lessons, &changed, &error)
                                      : NULL;
    if (!chosen || !machine_equip(machine, call.course, chosen, &error))
        return cli_fail(error);

    json_auto_t *documents = json_array();
    ExitCode code = EXIT_QUIET;
    for (guint device = 0; device < machine_device_count(machine) && !process_interrupt(); device++)
        code = exit_code_worse(
            code, record_device(&call, &flags, lessons, changed, machine, device, documents));
    if (!flags.since && !flags.only)
        cli_warn_of_short_history(&call);
    if (flags.summary && json_array_size(documents))
        code = exit_code_worse(code, write_summary(&flags, documents));
    bool as_array = flags.device && !g_ascii_strcasecmp(flags.device, "all");
    if (call.json && json_array_size(documents))
        cli_print_json(json_incref(as_array ? documents : json_array_get(documents, 0)));
    return code;
}
