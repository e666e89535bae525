#include "base/git.h"

#include "base/each.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

#include <string.h>

static GStrv command_of(const char *const *arguments, const GPtrArray *paths) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* A user's settings must not change what is printed, or what `log` walks. */
    g_strv_builder_add_many(words, "git", "--no-optional-locks", "-c", "log.follow=false", "-c",
                            "log.showSignature=false", "-c", "log.showRoot=true", "-c",
                            "color.ui=false", NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    if (paths) {
        g_strv_builder_add(words, "--");
        EACH (const char, path, paths) {
            g_autofree char *literal = g_strconcat(":(literal)", path, NULL);
            g_strv_builder_add(words, literal);
        }
    }
    return g_strv_builder_end(words);
}

static GBytes *ask(const char *folder, const char *const *arguments, const GPtrArray *paths) {
    g_auto(GStrv) command = command_of(arguments, paths);
    Process process = {
        .argv = (const char *const *)command, .folder = folder, .drops_stderr = true};
    g_auto(Outcome) outcome = {0};
    return process_run(&process, &outcome, NULL) && outcome_succeeded(&outcome)
               ? g_steal_pointer(&outcome.output)
               : NULL;
}

GBytes *git_bytes(const char *folder, const char *const *arguments) {
    return ask(folder, arguments, NULL);
}

bool git_succeeds(const char *folder, const char *const *arguments) {
    g_autoptr(GBytes) answer = ask(folder, arguments, NULL);
    return answer;
}

char *git_line(const char *folder, const char *const *arguments) {
    g_auto(GStrv) lines = git_list(folder, arguments, NULL);
    return g_strdup(*lines ? g_strstrip(*lines) : NULL);
}

GStrv git_list(const char *folder, const char *const *arguments, const GPtrArray *paths) {
    g_autoptr(GBytes) answer = ask(folder, arguments, paths);
    g_autoptr(GStrvBuilder) records = g_strv_builder_new();
    gsize size = 0;
    const char *text = answer ? g_bytes_get_data(answer, &size) : NULL;
    const char *ends = g_strv_contains(arguments, "-z") ? "" : "\n";
    for (gsize at = 0, length = 0; at < size; at += length + 1) {
        at += strspn(text + at, "\n"); /* `log` parts commits so, even with -z */
        length = strcspn(text + at, ends);
        g_autofree char *record = g_strndup(text + at, length);
        if (length)
            g_strv_builder_add(records, record);
    }
    return g_strv_builder_end(records);
}

bool git_tracks(const char *folder) {
    g_autoptr(GBytes) prefix =
        git_bytes(folder, GIT("rev-parse", "--is-inside-work-tree", "--show-prefix"));
    const char *text = prefix ? g_bytes_get_data(prefix, NULL) : NULL;
    if (!text || !g_str_has_prefix(text, "true\n"))
        return false;
    return g_str_equal(text, "true\n\n") || !git_succeeds(folder, GIT("check-ignore", "-q", "."));
}

bool git_is_shallow(const char *folder) {
    g_autofree char *answer = git_line(folder, GIT("rev-parse", "--is-shallow-repository"));
    return !g_strcmp0(answer, "true");
}

char *git_commit(const char *folder, const char *revision, GError **error) {
    g_autofree char *spelled = g_strconcat(revision, "^{commit}", NULL);
    char *commit =
        *revision == '-' ? NULL : git_line(folder, GIT("rev-parse", "--verify", "-q", spelled));
    if (commit)
        return commit;
    if (git_tracks(folder))
        fail_input(error, "git knows no commit \"%s\"; a shallow clone may have to fetch it first",
                   revision);
    else
        fail_input(error, "\"%s\" names no commit, since %s is not in a git repository", revision,
                   folder);
    return NULL;
}

GBytes *git_file(const char *folder, const char *commit, const char *path) {
    g_autofree char *object = g_strconcat(commit, ":./", path, NULL);
    return git_bytes(folder, GIT("cat-file", "blob", object));
}

/* The records are a letter and a path, newest first. A rename has the old path and the new. */
char *git_former_path(const char *folder, const char *commit, const char *path) {
    g_autofree char *range = g_strconcat(commit, "..HEAD", NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char *)path);
    g_auto(GStrv) records = git_list(
        folder, GIT("log", "--follow", "-z", "--format=", "--name-status", "--relative", range),
        paths);
    for (char **record = records; record[0] && record[1]; record += 2)
        if (**record == 'A' || **record == 'C')
            return NULL;
        else if (**record == 'R' && record[2])
            path = *++record;
    return g_strdup(path);
}

static bool run_with_index(const char *folder, const char *index, const char *const *arguments,
                           GError **error) {
    g_auto(GStrv) command = command_of(arguments, NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GIT_INDEX_FILE", index, TRUE);
    Process process = {.argv = (const char *const *)command,
                       .folder = folder,
                       .environment = (const char *const *)environment};
    g_auto(Outcome) outcome = {0};
    if (!process_run(&process, &outcome, error))
        return false;
    g_autofree char *said = text_excerpt(outcome_text(&outcome), 400);
    return outcome_succeeded(&outcome) ||
           fail_machine(error, "git cannot write out a commit: %s", said);
}

/* Through an index of its own, so that the user's stays as it is and no hook runs. */
bool git_export(const char *folder, const char *commit, const char *to, GError **error) {
    g_autofree char *here = g_strconcat(commit, ":./", NULL);
    g_autofree char *tree = git_line(folder, GIT("rev-parse", "--verify", "-q", here));
    g_autofree char *repository = git_line(folder, GIT("rev-parse", "--absolute-git-dir"));
    if (!tree || !repository)
        return files_make_folder(to, error);
    g_autofree char *index = g_strconcat(to, ".index", NULL);
#define IN_COPY(...)                                                                               \
    GIT("--git-dir", repository, "--work-tree", ".", "-c", "core.sparseCheckout=false", __VA_ARGS__)
    return files_make_folder(to, error) &&
           run_with_index(to, index, IN_COPY("read-tree", tree), error) &&
           run_with_index(to, index,
                          IN_COPY("rm", "-qf", "--cached", "--ignore-unmatch", "--",
                                  ":(glob)**/evidence/**/run-*.txt"),
                          error) &&
           run_with_index(to, index, IN_COPY("checkout-index", "-a"), error);
#undef IN_COPY
}
