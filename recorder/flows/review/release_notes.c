#include "flows/review/release_notes.h"

#include "base/each.h"
#include "base/git.h"
#include "store/baseline_json.h"

#include <string.h>

static void note_free(void *note) {
    g_ptr_array_unref(((Note *)note)->models);
    g_free(note);
}

void release_notes_free(ReleaseNotes *notes) {
    g_free(notes->from);
    g_free(notes->to);
    g_free(notes->from_commit);
    g_free(notes->to_commit);
    g_ptr_array_unref(notes->notes);
    g_ptr_array_unref(notes->files);
    g_free(notes);
}

static bool is_retired(const BaselineFile *file) {
    return g_str_equal(file->status, "missing");
}

/* A table of a commit's files: for each lesson's id, a table from each model to its BaselineFile.
 */
static GHashTable *lessons_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
}

static void add_file(GHashTable *lessons, const char *path, BaselineFile *file) {
    GHashTable *models = g_hash_table_lookup(lessons, file->lesson_id);
    if (!models)
        g_hash_table_insert(lessons, file->lesson_id,
                            models = g_hash_table_new(g_str_hash, g_str_equal));
    /* A copied folder has the original's files until it is recorded. */
    g_autofree char *own = g_strconcat(file->lesson, "/evidence/", NULL);
    const BaselineFile *other = g_hash_table_lookup(models, file->model);
    if (!other || is_retired(other) || strstr(path, own))
        g_hash_table_insert(models, file->model, file);
}

static bool read_commit(const Course *course, const char *commit, ReleaseNotes *notes,
                        GHashTable *lessons, GError **error) {
    g_auto(GStrv) paths =
        git_list(course->root, GIT("ls-tree", "-r", "-z", "--name-only", commit), NULL);
    for (char **path = paths; *path; path++) {
        const char *name = strrchr(*path, '/');
        if (!name || !is_baseline_file_name(name + 1) || !strstr(*path, "evidence/"))
            continue;
        g_autofree char *shown = g_strdup_printf("%s in commit %.12s", *path, commit);
        g_autoptr(GBytes) text = git_file(course->root, commit, *path);
        BaselineFile *file = NULL;
        if (!text)
            return fail_machine(error, "git cannot read %s", shown);
        if (!baseline_file_parse(shown, text, &file, error))
            return false;
        if (file) {
            g_ptr_array_add(notes->files, file);
            add_file(lessons, *path, file);
        }
    }
    return true;
}

typedef struct {
    const Course *course;
    char **lessons;
    const char *model;
    GPtrArray *notes;
} Listing;

static bool read_alike(const Decision *a, const Decision *b) {
    if (!a || !b)
        return a == b;
    return !g_strcmp0(a->by, b->by) && !g_strcmp0(a->reason, b->reason) &&
           a->speed_up == b->speed_up &&
           (a->changes && b->changes
                ? g_strv_equal((const char *const *)a->changes, (const char *const *)b->changes)
                : a->changes == b->changes);
}

/* What happened alike on several models is one note. */
static void add_note(const Listing *listing, const BaselineFile *file, Note note) {
    if (!course_covers(listing->course, listing->lessons, file->lesson) ||
        (listing->model && !model_matches(listing->model, file->model)))
        return;
    EACH (Note, known, listing->notes)
        if (known->kind == note.kind && g_str_equal(known->lesson, file->lesson) &&
            read_alike(known->decision, note.decision) &&
            !g_ptr_array_find_with_equal_func(known->models, file->model, g_str_equal, NULL)) {
            g_ptr_array_add(known->models, file->model);
            return;
        }
    note.lesson = file->lesson;
    note.models = g_ptr_array_new();
    g_ptr_array_add(note.models, file->model);
    g_ptr_array_add(listing->notes, g_memdup2(&note, sizeof note));
}

static bool stands_in(const BaselineFile *file, const Decision *acceptance) {
    return file && acceptance->kind == DECISION_ACCEPT && decisions_find(file->log, acceptance) &&
           !decisions_undoing(file->log, acceptance);
}

/* `old` may be NULL. */
static void list_decisions(const Listing *listing, const BaselineFile *old,
                           const BaselineFile *new) {
    const Decision *holder = decisions_holder(new->log), *retiming = decisions_retiming(new->log);
    EACH (const Decision, entry, new->log)
        if (stands_in(new, entry) && !stands_in(old, entry) &&
            !(entry == holder && is_retired(new)))
            add_note(listing, new, (Note){.kind = NOTE_ACCEPTED, .decision = entry});
    if (!old)
        return;
    EACH (const Decision, entry, old->log)
        if (stands_in(old, entry) && !stands_in(new, entry))
            add_note(listing, new,
                     (Note){.kind = NOTE_TAKEN_BACK,
                            .decision = entry,
                            .undoing = decisions_undoing(new->log, entry)});
    if (holder->kind == DECISION_ADOPT && !decisions_find(old->log, holder))
        add_note(listing, new, (Note){.kind = NOTE_REPLACED});
    if (retiming && retiming->speed_up > 1 && !decisions_find(old->log, retiming))
        add_note(listing, new, (Note){.kind = NOTE_FASTER, .decision = retiming});
    if (!g_str_equal(old->lesson, new->lesson) && !is_retired(new))
        add_note(listing, new, (Note){.kind = NOTE_RENAMED, .former_name = old->lesson});
}

static GList *files_of(GHashTable *models) {
    GList *names = models ? g_list_sort(g_hash_table_get_keys(models), (GCompareFunc)strcmp) : NULL;
    for (GList *each = names; each; each = each->next)
        each->data = g_hash_table_lookup(models, each->data);
    return names;
}

/* A lesson that is retired on one model has left the course. */
static bool is_in_course(const GList *files) {
    for (const GList *each = files; each; each = each->next)
        if (is_retired(each->data))
            return false;
    return files;
}

/* Either table of models may be NULL. */
static void list_lesson(const Listing *listing, GHashTable *before, GHashTable *after) {
    g_autoptr(GList) olds = files_of(before), news = files_of(after);
    bool was = is_in_course(olds), is = is_in_course(news);
    for (const GList *each = news; each; each = each->next) {
        const BaselineFile *new = each->data,
                           *old = before ? g_hash_table_lookup(before, new->model) : NULL;
        if (is && (!was || !old))
            add_note(listing, new, (Note){.kind = was ? NOTE_MODEL_ADDED : NOTE_ADDED});
        if (was && is_retired(new))
            add_note(listing, new,
                     (Note){.kind = NOTE_REMOVED, .decision = decisions_holder(new->log)});
        if (was || is)
            list_decisions(listing, was ? old : NULL, new);
    }
    for (const GList *each = olds; was && (is || !news) && each; each = each->next)
        if (!after || !g_hash_table_contains(after, ((BaselineFile *)each->data)->model))
            add_note(listing, each->data, (Note){.kind = is ? NOTE_MODEL_DROPPED : NOTE_REMOVED});
}

static int compare_notes(const void *left, const void *right) {
    const Note *a = *(Note *const *)left, *b = *(Note *const *)right;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    int by_size = a->decision && b->decision
                      ? size_weight(b->decision->size) - size_weight(a->decision->size)
                      : 0;
    return by_size && a->kind == NOTE_ACCEPTED ? by_size : strcmp(a->lesson, b->lesson);
}

ReleaseNotes *release_notes_load(const Course *course, const char *from, const char *to,
                                 char **lessons, const char *model, GError **error) {
    g_autoptr(ReleaseNotes) notes = g_new(ReleaseNotes, 1);
    *notes =
        (ReleaseNotes){.from = g_utf8_make_valid(from, -1),
                       .to = g_utf8_make_valid(to, -1),
                       .notes = g_ptr_array_new_with_free_func(note_free),
                       .files = g_ptr_array_new_with_free_func((GDestroyNotify)baseline_file_free)};
    g_autoptr(GHashTable) before = lessons_new(), after = lessons_new();
    if (!(notes->from_commit = git_commit(course->root, from, error)) ||
        !(notes->to_commit = git_commit(course->root, to, error)) ||
        !read_commit(course, notes->from_commit, notes, before, error) ||
        !read_commit(course, notes->to_commit, notes, after, error))
        return NULL;
    if (!notes->files->len) {
        fail_input(
            error,
            "neither %s nor %s has a baseline file; commit each lesson's evidence/ after `gpurec run`",
            from, to);
        return NULL;
    }
    notes->had_baselines = g_hash_table_size(before);
    Listing listing = {course, lessons, model, notes->notes};
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const BaselineFile, file, notes->files)
        if (g_hash_table_add(listed, file->lesson_id))
            list_lesson(&listing, g_hash_table_lookup(before, file->lesson_id),
                        g_hash_table_lookup(after, file->lesson_id));
    g_ptr_array_sort(notes->notes, compare_notes);
    return g_steal_pointer(&notes);
}
