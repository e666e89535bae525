#include "flows/housekeeping/resolve.h"

#include "base/each.h"
#include "base/files.h"
#include "base/git.h"
#include "base/text.h"
#include "flows/housekeeping/prune.h"
#include "flows/sections.h"
#include "store/baseline_json.h"

#include <string.h>

static void conflict_free(void *data) {
    Conflict *conflict = data;
    g_free(conflict->path);
    g_free(conflict->outcome);
    g_free(conflict);
}

static bool has_section(const GPtrArray *sections, const Section *wanted) {
    EACH (const Section, section, sections)
        if (g_str_equal(section->text, wanted->text) ||
            (section->whole && section->heading && !g_strcmp0(section->heading, wanted->heading)))
            return true;
    return false;
}

/* Between git's markers, the lines of both sides are mixed. */
static bool is_intact(const Section *section) {
    return section->whole && section->heading && !strstr(section->text, "\n=======");
}

/* Appends the sections of `other` that `text` lacks. */
static void add_sections(GString *text, GBytes *other, const char *night, bool only_intact) {
    g_autoptr(GBytes) so_far = g_bytes_new(text->str, text->len);
    g_autoptr(GPtrArray) known = sections_split(so_far, night),
                         others = sections_split(other, night);
    EACH (const Section, section, others) {
        if (has_section(known, section) || (only_intact && !is_intact(section)))
            continue;
        g_string_append(text, !text->len ? "" : text->str[text->len - 1] == '\n' ? "\n" : "\n\n");
        g_string_append(text, section->text);
    }
}

/* Our bytes stay as they are. The sections that only they have follow, and then those that were
 * recorded into the `present` file during the conflict. Each may be NULL, but not both sides. */
static GString *join_transcripts(GBytes *ours, GBytes *theirs, GBytes *present, const char *night,
                                 Conflict *conflict) {
    GBytes *first = ours ? ours : theirs;
    GString *text =
        g_string_new_len(g_bytes_get_data(first, NULL), (gssize)g_bytes_get_size(first));
    if (ours && theirs)
        add_sections(text, theirs, night, false);
    if (present)
        add_sections(text, present, night, true);
    g_autoptr(GBytes) joined = g_bytes_new_static(text->str, text->len);
    g_autoptr(GPtrArray) all = sections_split(joined, night);
    conflict->outcome = g_strdup_printf("it has all %u section%s", all->len, text_plural(all->len));
    return text;
}

static double speed_up_of(const BaselineFile *file) {
    const Decision *retiming = decisions_retiming(file->log);
    return retiming ? retiming->speed_up : 0;
}

static void add_log(BaselineFile *file, const BaselineFile *other) {
    EACH (const Decision, entry, other->log)
        if (entry->kind != DECISION_RETIME)
            baseline_file_log(file, entry);
}

/* As when databases merge: the latest acceptance holds, or else the earliest adoption. */
static GString *choose_baseline(BaselineFile *ours, BaselineFile *theirs, Conflict *conflict) {
    if (!g_str_equal(ours->lesson_id, theirs->lesson_id) ||
        !g_str_equal(ours->model, theirs->model)) {
        conflict->outcome = g_strdup(
            "the two sides are of different lessons; keep one with `git checkout --ours` or `--theirs`");
        return NULL;
    }
    const Decision *our_holder = decisions_holder(ours->log),
                   *their_holder = decisions_holder(theirs->log);
    add_log(ours, theirs);
    add_log(theirs, ours);
    bool ours_holds = decisions_holder(ours->log) == our_holder,
         theirs_holds = decisions_holder(theirs->log) == their_holder;
    if (!ours_holds && !theirs_holds) {
        conflict->outcome = g_strdup(
            "each side has undone the other's baseline; keep one with `git checkout --ours` or `--theirs`");
        return NULL;
    }
    const BaselineFile *winner =
        ours_holds && (!theirs_holds || speed_up_of(ours) >= speed_up_of(theirs)) ? ours : theirs;
    const Decision *holder = decisions_holder(winner->log);
    conflict->outcome =
        holder->kind == DECISION_ACCEPT
            ? g_strdup_printf("the latest acceptance holds (%s: %s)", holder->by, holder->reason)
            : g_strdup_printf("the earliest adoption holds (run %s)", holder->run);
    g_autofree char *text = baseline_file_text(winner);
    return g_string_new(text);
}

static GString *join_baselines(GBytes *ours, GBytes *theirs, Conflict *conflict) {
    g_autoptr(BaselineFile) our_file = NULL, their_file = NULL;
    g_autoptr(GError) problem = NULL;
    if (ours && theirs && baseline_file_parse("our side", ours, &our_file, &problem) &&
        baseline_file_parse("their side", theirs, &their_file, &problem) && our_file && their_file)
        return choose_baseline(our_file, their_file, conflict);
    conflict->outcome = g_strdup(
        problem
            ? problem->message
            : "only one side has this baseline; keep it with `git add`, or drop it with `git rm`");
    return NULL;
}

static GString *join_pruned_lists(GBytes *ours, GBytes *theirs, GBytes *present,
                                  Conflict *conflict) {
    GBytes *versions[] = {ours, theirs, present};
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autofree char *text = versions[i] ? text_of_bytes(versions[i]) : NULL;
        g_string_append_printf(all, "%s\n", text ? text : "");
    }
    g_autofree char *both = pruned_lists_merge(all->str, NULL);
    conflict->outcome = g_strdup("it lists the nights of both sides");
    return g_string_new(both);
}

static GString *join(const Course *course, Conflict *conflict) {
    g_autofree char *rooted = g_strconcat("/", conflict->path, NULL),
                    *name = g_path_get_basename(rooted);
    bool in_evidence = strstr(rooted, "/evidence/") && g_utf8_validate(name, -1, NULL);
    g_autoptr(GBytes) ours = in_evidence ? git_file(course->root, ":2", conflict->path) : NULL;
    g_autoptr(GBytes) theirs = in_evidence ? git_file(course->root, ":3", conflict->path) : NULL;
    g_autofree char *whole = g_build_filename(course->root, conflict->path, NULL);
    g_autoptr(GBytes) present =
        in_evidence && g_file_test(whole, G_FILE_TEST_IS_REGULAR) ? files_read(whole, NULL) : NULL;
    g_autofree char *night = in_evidence ? transcript_night(name) : NULL;
    if ((ours || theirs) && night)
        return join_transcripts(ours, theirs, present, night, conflict);
    if ((ours || theirs) && is_baseline_file_name(name))
        return join_baselines(ours, theirs, conflict);
    if ((ours || theirs) && g_str_equal(name, PRUNED_LIST))
        return join_pruned_lists(ours, theirs, present, conflict);
    conflict->outcome = g_strdup("it is yours to settle");
    return NULL;
}

static bool stage(const Course *course, const char *path, const GString *text, GError **error) {
    g_autofree char *whole = g_build_filename(course->root, path, NULL),
                    *folder = g_path_get_dirname(whole);
    g_autofree char *literal = g_strconcat(":(literal)", path, NULL);
    return files_make_folder(folder, error) &&
           files_replace(whole, text->str, (gssize)text->len, error) &&
           (git_succeeds(course->root, GIT("add", "-f", "--", literal)) ||
            fail_machine(error, "%s is settled, but `git add` failed; run it yourself", path));
}

GPtrArray *resolve_conflicts(const Course *course, GError **error) {
    if (!git_tracks(course->root)) {
        fail_input(error, "%s is not in a git repository", course->root);
        return NULL;
    }
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new_with_free_func(conflict_free);
    g_auto(GStrv) paths = git_list(
        course->root, GIT("diff", "-z", "--name-only", "--relative", "--diff-filter=U"), NULL);
    for (char **path = paths; *path; path++) {
        Conflict *conflict = g_new0(Conflict, 1);
        g_ptr_array_add(conflicts, conflict);
        conflict->path = g_strdup(*path);
        g_autoptr(GString) text = join(course, conflict);
        if (text && !stage(course, *path, text, error))
            return NULL;
        conflict->settled = text;
    }
    return g_steal_pointer(&conflicts);
}
