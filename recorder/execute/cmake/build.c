#include "execute/cmake/build.h"

#include "base/each.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/cmake/ctest.h"
#include "execute/cmake/detection.h"
#include "execute/cmake/launcher.h"
#include "execute/cmake/product.h"
#include "execute/messages.h"

#include <string.h>

/* Lessons are built side by side already. */
#define JOBS "3"

/* One project of a recipe. */
typedef struct {
    const Builder *builder;
    const Recipe *recipe;
    const CmakeWorkspace *workspace;
    Steps *steps;
    const char *project;            /* as in the recipe */
    char *source, *build, *records; /* absolute */
    GStrv flags;
} Attempt;

static void attempt_clear(Attempt *attempt) {
    g_free(attempt->source);
    g_free(attempt->build);
    g_free(attempt->records);
    g_strfreev(attempt->flags);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

bool cmake_supplies_settings(const Recipe *recipe) {
    static GRegex *commands;
    g_autofree char *text = cmake_text_of(recipe);
    return text_matches(&commands,
                        "(?i)definitions|[\\s\"]-D\\w|configure_file|add_custom_|"
                        "FetchContent|find_library|file\\s*\\(\\s*(WRITE|GENERATE)|"
                        "find_package\\s*\\(\\s*+(?!CUDA)",
                        text);
}

/* gpurec.json's folders are from the lesson's, and compilers run in the build folder. */
static GStrv absolute_flags(const CmakeRecipe *cmake, const char *folder) {
    GStrv flags = cmake->flags ? g_strdupv(cmake->flags) : g_new0(char *, 1);
    for (size_t i = 0; flags[i]; i++) {
        int lead = g_str_has_prefix(flags[i], "-I") ? 2 : 0;
        if (lead ? !flags[i][lead] : !(i && g_str_equal(flags[i - 1], "-I")))
            continue;
        g_autofree char *flag = flags[i], *path = g_canonicalize_filename(flag + lead, folder);
        flags[i] = g_strdup_printf("%.*s%s", lead, flag, path);
    }
    return flags;
}

static void set_launcher(const Attempt *attempt, const char *records) {
    char *cuts[] = {attempt->workspace->tree, attempt->workspace->folder, NULL};
    attempt->steps->environment = launcher_settings(attempt->steps->environment, attempt->builder,
                                                    attempt->flags, cuts, records);
}

static void log_text(const Attempt *attempt, const char *text) {
    g_autofree char *printable = text_printable(text, -1);
    g_autoptr(GString) local = g_string_new(printable);
    g_autofree char *folder = g_strconcat(attempt->workspace->folder, "/", NULL);
    g_string_replace(local, folder, "", 0);
    g_string_replace(local, attempt->workspace->folder, ".", 0);
    g_autofree char *publishable = messages_without_paths(local->str, attempt->workspace->tree);
    g_string_append(attempt->steps->log, publishable);
}

/* Without CMake's warnings, and the lines that only tell of progress. */
static void log_failure(const Attempt *attempt) {
    static GRegex *progress;
    g_autofree char *complaints = g_regex_replace_literal(
        text_regex(&progress,
                   "(?m)^CMake \\w* ?Warning.*\\n(( .*|Call Stack.*|This warning.*|)\\n)*+|"
                   "^(-- .*|\\[[ \\d/%]+\\] .*|FAILED: .*\\n.*|ninja: (build stopped|Entering).*|"
                   "g?make(\\[\\d+\\])?: .*(Error \\d+|not remade.*)|See also .*|)\\n"),
        outcome_text(&attempt->steps->last), -1, 0, "", 0, NULL);
    log_text(attempt, complaints);
}

static void define(GStrvBuilder *argv, const char *name, const char *value) {
    g_autofree char *option = g_strdup_printf("-D%s=%s", name, value);
    g_strv_builder_add(argv, option);
}

/* "NAME:MAJOR_VERSION;..." for what FetchContent is to get. */
static char *list_fetched(const Recipe *recipe) {
    static GRegex *declaration;
    g_autofree char *text = cmake_text_of(recipe);
    GString *list = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&declaration,
                             "(?i)FetchContent_Declare\\s*\\(\\s*([\\w-]+)"
                             "(?![^)]*\\bSOURCE_DIR)(?:[^)]*?[\\s/]v?([2-9]|\\d\\d)\\.\\d)?"),
                  text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *item = g_match_info_expand_references(match, "\\1:\\2", NULL);
        g_string_append_printf(list, "%s%s", list->len ? ";" : "", item);
    }
    /* A day may count on an earlier one to have fetched it. */
    if (!list->len && strstr(text, "gtest_main"))
        g_string_append(list, "googletest:");
    return g_string_free(list, FALSE);
}

/* CMake links with the host's compiler, which takes only some of nvcc's flags. */
static char *list_link_flags(char **flags) {
    static GRegex *linked;
    g_autofree char *text = g_strjoinv("\n", flags);
    GString *list = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&linked,
                             "(?m)^(?|(-[lL])\\n?(?!ineinfo$)(.+)|()(/.+\\.(?:a|so[.\\d]*))$|"
                             "().*(-fopenmp))"),
                  text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *flag = g_match_info_expand_references(match, "\\1\\2", NULL);
        g_string_append_printf(list, "%s%s", list->len ? ";" : "", flag);
    }
    return g_string_free(list, FALSE);
}

static GStrv configure_command(const Attempt *attempt, const char *main) {
    const Builder *builder = attempt->builder;
    g_autofree char *before =
        g_build_filename(attempt->steps->support, "before_project.cmake", NULL);
    g_autofree char *after = g_build_filename(attempt->steps->support, "after_project.cmake", NULL);
    g_autofree char *architecture = g_strdup_printf("%d", target_best(&builder->targeting));
    g_autofree char *fetched = list_fetched(attempt->recipe),
                    *links = list_link_flags(attempt->flags);
    const char *toolkit = builder->cuda_home;
    g_autofree char *libraries = g_strdup_printf("%s/lib64;%s/lib", toolkit, toolkit);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, "cmake", "-S", attempt->source, "-B", attempt->build, "-G",
                            cmake_generator(), NULL);
    define(argv, "CMAKE_PROJECT_INCLUDE_BEFORE", before);
    define(argv, "CMAKE_PROJECT_INCLUDE", after);
    define(argv, "CMAKE_CUDA_ARCHITECTURES", architecture);
    define(argv, "CUDA_TOOLKIT_ROOT_DIR", toolkit);
    define(argv, "CMAKE_LIBRARY_PATH", libraries);       /* as nvcc would find them */
    define(argv, "CMAKE_POLICY_VERSION_MINIMUM", "3.5"); /* CMake 4 refuses older projects */
    define(argv, "CMAKE_BUILD_RPATH_USE_ORIGIN", "ON");
    /* Otherwise linking a test would run it, where there may be no driver. */
    define(argv, "CMAKE_GTEST_DISCOVER_TESTS_DISCOVERY_MODE", "PRE_TEST");
    define(argv, "CMAKE_CATCH_DISCOVER_TESTS_DISCOVERY_MODE", "PRE_TEST");
    define(argv, "GPUREC_ARCHITECTURE", architecture);
    define(argv, "GPUREC_SOURCE", main);
    define(argv, "GPUREC_FETCHED", fetched);
    define(argv, "GPUREC_LINK_FLAGS", links);
    if (g_strv_contains((const char *const *)attempt->flags, "-rdc=true"))
        define(argv, "CMAKE_CUDA_SEPARABLE_COMPILATION", "ON");
    return g_strv_builder_end(argv);
}

static char *stamp_path(const Attempt *attempt) {
    return g_build_filename(attempt->records, "configured", NULL);
}

/* Next time, that is, since what the project lacks may be installed by then. */
static void configure_again(const Attempt *attempt) {
    g_autofree char *stamp = stamp_path(attempt);
    files_remove_tree(stamp);
}

/* It is done again only for another program or another set of files, and then on CMake's cache. */
static bool configure(const Attempt *attempt, const char *main, bool *configured, GError **error) {
    g_autofree char *path = stamp_path(attempt), *stamp = NULL;
    g_autofree char *wanted = g_strconcat(attempt->workspace->files, main, NULL);
    *configured = g_file_get_contents(path, &stamp, NULL, NULL) && g_str_equal(stamp, wanted);
    if (*configured)
        return true;
    g_auto(GStrv) argv = configure_command(attempt, main);
    set_launcher(attempt, NULL);
    g_autofree char *detection = detection_entry(attempt->builder, attempt->recipe, attempt->source,
                                                 attempt->steps->support);
    if (!detection_recall(detection, attempt->build, error) ||
        !file_api_query(attempt->build, error) ||
        !steps_run(attempt->steps, (const char *const *)argv, attempt->workspace->folder, error))
        return false;
    *configured = outcome_succeeded(&attempt->steps->last);
    if (!*configured) {
        files_remove_tree(attempt->build);
        return true;
    }
    return detection_keep(detection, attempt->build, error) &&
           files_make_folder(attempt->records, error) && files_replace(path, wanted, -1, error);
}

static bool is_related(const CmakeTarget *target, const char *output) {
    EACH (const char, path, target->unrelated)
        if (g_str_has_prefix(output, path) && output[strlen(path)] == '/')
            return false;
    return true;
}

/* Less the options by which CMake learns of headers. */
static void log_compilations(const Attempt *attempt, const CmakeTarget *target) {
    static GRegex *bookkeeping;
    g_autoptr(GPtrArray) compilations = launcher_compilations(attempt->records);
    EACH (const Compilation, compilation, compilations) {
        if (!is_related(target, compilation->output))
            continue;
        g_autofree char *command = g_regex_replace_literal(
            text_regex(&bookkeeping, "^/\\S*/| -MD\\b| -M[TF] ('[^']*'|\\S+)"),
            compilation->command, -1, 0, "", 0, NULL);
        g_autofree char *text = g_strconcat(command, "\n", compilation->printed, NULL);
        log_text(attempt, text);
        if (*compilation->retargeted && !attempt->steps->retargeted)
            attempt->steps->retargeted = g_strdup(compilation->retargeted);
    }
}

static bool compile(const Attempt *attempt, const CmakeTarget *target, GError **error) {
    Steps *steps = attempt->steps;
    g_autofree char *linked = g_build_filename(attempt->records, "linked", NULL);
    g_autofree char *headers = g_build_filename(attempt->records, "headers", NULL);
    g_autofree char *launchers = g_build_filename(steps->support, "bin", NULL);
    steps_observe(steps, attempt->builder, linked);
    steps_prepend_folder(steps, "PATH", launchers);
    set_launcher(attempt, attempt->records);
    /* It goes on after an error, so that the messages don't depend on which came first. */
    bool ninja = g_str_equal(cmake_generator(), "Ninja");
    const char *argv[] = {
        "cmake",      "--build", attempt->build, "--target",           target->name,
        "--parallel", JOBS,      "--",           ninja ? "-k0" : "-k", NULL};
    if (!steps_run(steps, argv, attempt->workspace->folder, error))
        return false;
    steps_read_dependencies(steps, headers, linked);
    log_compilations(attempt, target);
    if (!outcome_succeeded(&steps->last)) {
        log_failure(attempt);
        configure_again(attempt);
    }
    return true;
}

/* CTest lists no test below a folder that has not enabled testing, so it is asked in each folder on
 * the way down. Listing GoogleTest's cases starts the program, which may fail without a driver. */
static bool list_tests(const Attempt *attempt, const CmakeTarget *target, const CtestPlaces *places,
                       GError **error) {
    const char *argv[] = {"ctest", "--show-only=json-v1", NULL};
    g_autofree char *folder = g_strdup(target->folder);
    Steps *steps = attempt->steps;
    for (char *end = folder + strlen(attempt->build); end;
         end = *end ? strchrnul(end + 1, '/') : NULL) {
        g_autofree char *place = g_strndup(folder, (gsize)(end - folder));
        g_auto(Outcome) outcome = {0};
        Process process = {argv, place, (const char *const *)steps->environment,
                           .timeout_seconds = BUILD_SECONDS};
        if (!process_run(&process, &outcome, error))
            return false;
        const char *start = strstr(outcome_text(&outcome), "{\n");
        json_auto_t *listing = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
        if (ctest_command(listing, places, &steps->run))
            break;
    }
    return true;
}

static bool choose_run(const Attempt *attempt, const CmakeTarget *target, GError **error) {
    const CmakeWorkspace *workspace = attempt->workspace;
    if (!g_str_has_prefix(target->program, workspace->tree) ||
        !g_str_has_prefix(target->folder, attempt->build))
        return true;
    g_autofree char *text = cmake_text_of(attempt->recipe),
                    *beside = g_path_get_dirname(target->program);
    const char *home =
        cmake_product_looks_from(workspace, attempt->recipe, target->folder)   ? target->folder
        : cmake_product_looks_from(workspace, attempt->recipe, beside)         ? beside
        : cmake_product_looks_from(workspace, attempt->recipe, attempt->build) ? attempt->build
                                                                               : NULL;
    CtestPlaces places = {workspace->tree,
                          workspace->folder,
                          target->program,
                          home ? NULL : target->folder,
                          target->unrelated->len ? NULL : target->folder,
                          strstr(text, "_discover_tests") || strstr(text, "gtest_add_tests")};
    if (attempt->recipe->cmake->default_run && !list_tests(attempt, target, &places, error))
        return false;
    if (home && !attempt->steps->run)
        attempt->steps->run = ctest_command_in(home, &places);
    return true;
}

static bool build_target(const Attempt *attempt, const CmakeTarget *target, const char *tree,
                         GError **error) {
    Steps *steps = attempt->steps;
    EACH (const char, rival, target->rivals)
        g_string_append_printf(
            steps->log, "gpurec: the target %s has the same source, and is not built\n", rival);
    g_ptr_array_set_size(steps->commands, 0);
    cmake_recipe_commands(attempt->recipe->cmake, attempt->project, target->name, steps->commands);
    return compile(attempt, target, error) &&
           (!outcome_succeeded(&steps->last) ||
            (choose_run(attempt, target, error) &&
             cmake_product_write(attempt->workspace, attempt->recipe, target, tree, error)));
}

/* The first project that can't be configured is the one to show, unless a later one builds. */
static bool try_project(Attempt *attempt, const char *tree, Outcome *refusal, bool *built,
                        GError **error) {
    const CmakeRecipe *cmake = attempt->recipe->cmake;
    const char *folder = attempt->workspace->folder;
    Steps *steps = attempt->steps;
    attempt->source = g_canonicalize_filename(attempt->project, folder);
    attempt->build = g_build_filename(attempt->source, CMAKE_BUILD_FOLDER, NULL);
    attempt->records = g_build_filename(attempt->build, "CMakeFiles", "gpurec", NULL);
    attempt->flags = absolute_flags(cmake, folder);
    g_autofree char *main = g_canonicalize_filename(cmake->source, folder);
    g_autofree char *name =
        attempt->recipe->run && *attempt->recipe->run ? g_path_get_basename(cmake->program) : NULL;
    bool configured = false;
    if (!configure(attempt, main, &configured, error))
        return false;
    if (!configured && !refusal->output) {
        log_failure(attempt);
        cmake_recipe_commands(cmake, attempt->project, NULL, steps->commands);
        g_ptr_array_set_size(steps->commands, 1);
        *refusal = steps->last;
        steps->last = (Outcome){0};
    }
    g_autoptr(CmakeTarget) target = configured ? file_api_target(attempt->build, main, name) : NULL;
    *built = target;
    if (!target)
        configure_again(attempt);
    if (target && refusal->output)
        g_string_printf(
            steps->log,
            "gpurec: warning: the project in %s can't be configured, so that in %s builds it\n",
            ((char **)steps->commands->pdata[0])[2], attempt->project);
    return !target || build_target(attempt, target, tree, error);
}

bool cmake_build(const Builder *builder, const Recipe *recipe, const char *tree, Steps *steps,
                 GError **error) {
    g_autoptr(CmakeWorkspace) workspace = cmake_workspace_open(builder, recipe, error);
    if (!workspace)
        return false;
    g_autofree char *tools = g_path_get_dirname(builder->nvcc),
                    *program = g_find_program_in_path("cmake");
    steps_prepend_folder(steps, "PATH", tools);
    steps_set_variable(steps, "GIT_TERMINAL_PROMPT", "0");
    g_string_append(steps->dependencies, program);
    g_string_replace(steps->dependencies, " ", "\\ ", 0);
    g_string_append_c(steps->dependencies, '\n');
    g_auto(Outcome) refusal = {0};
    bool built = false;
    for (char **project = recipe->cmake->projects; *project && !built; project++) {
        g_auto(Attempt) attempt = {builder, recipe, workspace, steps, .project = *project};
        if (!try_project(&attempt, tree, &refusal, &built, error))
            return false;
    }
    if (!built && refusal.output) {
        outcome_clear(&steps->last);
        steps->last = refusal;
        refusal = (Outcome){0};
    }
    return cache_note_dependencies(workspace->root, steps->dependencies->str, error);
}
