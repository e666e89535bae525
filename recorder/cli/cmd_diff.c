#include "base/each.h"
#include "base/git.h"
#include "cli/reading.h"
#include "flows/review/compare.h"
#include "flows/review/release_notes.h"
#include "render/overview_json.h"
#include "render/overview_text.h"
#include "render/release_notes.h"
#include "store/validity.h"

static int diff_across(const Call *call, const Workspace *workspace, const GPtrArray *cells,
                       bool full) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) comparisons = compare_across(workspace, cells, &error);
    if (!comparisons)
        return cli_fail(error);
    (call->json ? print_comparisons_json : print_comparisons)(comparisons, full);
    return EXIT_QUIET;
}

static GPtrArray *load(const Workspace *workspace, const GPtrArray *cells, char **ids, Depth depth,
                       GPtrArray *unpaired, GError **error) {
    if (!ids[0])
        return standings_load(workspace, cells, NULL, depth, error);
    if (ids[1] && valid_night(ids[0]) != valid_night(ids[1])) {
        fail_input(error, "give two runs, two dates (YYYY-MM-DD) or two git revisions");
        return NULL;
    }
    if (valid_night(ids[0]))
        return compare_nights(workspace, cells, ids[1] ? ids[0] : NULL, ids[1] ? ids[1] : ids[0],
                              depth, unpaired, error);
    g_autoptr(Run) first = store_find_run(workspace->store, ids[0], error);
    if (!first) {
        g_autoptr(GPtrArray) named =
            workspace_cells(workspace, (char *[]){ids[0], NULL}, NULL, NULL);
        if (named) {
            g_clear_error(error);
            fail_input(error, "\"%s\" is a lesson, not a run; choose it with --lesson", ids[0]);
        }
        return NULL;
    }
    if (!ids[1])
        return compare_run(workspace, cells, first, depth, error);
    g_autoptr(Run) second = store_find_run(workspace->store, ids[1], error);
    return second ? compare_runs(workspace, cells, first, second, unpaired, error) : NULL;
}

static bool is_commit(const Course *course, const char *name) {
    g_autofree char *commit = git_commit(course->root, name, NULL);
    return commit;
}

/* A name that is both a run's and a commit's means the run. The caller frees the course. */
static Course *course_if_revisions(const Call *call, const char *path) {
    char **names = call->operands;
    g_autoptr(Course) course = names[0] && !valid_night(names[0]) ? course_open(path, NULL) : NULL;
    if (!course || !(is_commit(course, names[0]) || (names[1] && is_commit(course, names[1]))))
        return NULL;
    g_autoptr(Store) store = store_open(call->db ? call->db : course->database, STORE_READ, NULL);
    g_autoptr(Run) run = store ? store_find_run(store, names[0], NULL) : NULL;
    return run ? NULL : g_steal_pointer(&course);
}

static int diff_releases(const Call *call, const Course *course, char **lessons, const char *model,
                         bool as_markdown) {
    g_autoptr(GError) error = NULL;
    const char *to = call->operands[1] ? call->operands[1] : "HEAD";
    g_autoptr(ReleaseNotes) notes =
        release_notes_load(course, call->operands[0], to, lessons, model, &error);
    if (!notes)
        return cli_fail(error);
    if (call->json)
        cli_print_json(release_notes_json(notes));
    else
        print_release_notes(notes, as_markdown);
    return EXIT_QUIET;
}

int cmd_diff(int argc, char **argv) {
    g_autofree char *course = NULL, *model = NULL;
    g_auto(GStrv) lessons = NULL;
    gboolean across = FALSE, full = FALSE, as_markdown = FALSE;
    const GOptionEntry options[] = {
        {"across", 0, 0, G_OPTION_ARG_NONE, &across, "Compare GPU models with each other", NULL},
        {"lesson", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &lessons,
         "Only this lesson, even if it is quiet", "LESSON"},
        MODEL_OPTION(&model),
        {"full", 0, 0, G_OPTION_ARG_NONE, &full, "Show all output and all changed source lines",
         NULL},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &as_markdown, "Give release notes as Markdown", NULL},
        COURSE_OPTION(&course),
        {0}};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &(Syntax){"[RUN [RUN] | DATE [DATE] | REV [REV]]", 0, 2, true, options},
                   argc, argv, &error) ||
        (across && call.operands[0] &&
         !fail_input(&error, "--across compares the latest results and takes no run; "
                             "--lesson chooses a lesson")))
        return cli_fail(error);
    g_autoptr(Course) released = course_if_revisions(&call, course);
    if (released)
        return diff_releases(&call, released, lessons, model, as_markdown);
    if ((as_markdown &&
         !fail_input(
             &error,
             "--markdown is for release notes; give two git revisions, as in `gpurec diff v1.0 v1.1`")) ||
        !reading_open_record(&call, course, STORE_READ, &workspace, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = workspace_cells(&workspace, lessons, model, &error);
    if (!cells)
        return cli_fail(error);
    if (across)
        return diff_across(&call, &workspace, cells, full);

    Depth depth = full || lessons ? LOAD_EVERY : LOAD_OPEN;
    g_autoptr(GPtrArray) unpaired = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) standings =
        load(&workspace, cells, call.operands, depth, unpaired, &error);
    if (!standings)
        return cli_fail(error);
    EACH (Standing, standing, standings)
        standing_load_sources(&workspace, standing, full);
    /* Scripts rely on the JSON's order, which is by name. */
    if (call.json) {
        print_standings_json(standings, unpaired, full);
    } else {
        standings_sort(standings);
        print_standings(standings, unpaired, depth == LOAD_EVERY, full);
    }
    return standings_exit_code(standings);
}
