/* Which id each of the checkout's lessons has. An id goes where the lesson's evidence goes, so it
 * outlasts a rename. Of two lessons with the same evidence, one is a copy, and gets no id here. */
#include "base/each.h"
#include "flows/checkout/state.h"
#include "flows/sections.h"
#include "lesson/header.h"

#include <string.h>

/* As for git's own renames. */
static const double least_likeness = 0.5;
enum { LARGEST_COMPARED = 1 << 20 };

typedef struct {
    Checkout *checkout;
    GHashTable *taken; /* the Lessons that have an id */
} Binding;

static Binding binding_new(Checkout *checkout) {
    Binding binding = {checkout, g_hash_table_new(NULL, NULL)};
    g_autoptr(GList) lessons = g_hash_table_get_values(checkout->bound);
    for (const GList *each = lessons; each; each = each->next)
        g_hash_table_add(binding.taken, each->data);
    return binding;
}

static void binding_clear(Binding *binding) {
    g_hash_table_unref(binding->taken);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Binding, binding_clear)

static bool can_bind(const Binding *binding, const char *id, const Lesson *lesson) {
    return lesson && !g_hash_table_contains(binding->taken, lesson) &&
           !g_hash_table_contains(binding->checkout->bound, id);
}

static void give_id(Binding *binding, const char *id, const Lesson *lesson) {
    if (!can_bind(binding, id, lesson))
        return;
    g_hash_table_insert(binding->checkout->bound, g_strdup(id), (void *)lesson);
    g_hash_table_add(binding->taken, (void *)lesson);
}

static bool has_path(const Recipe *recipe, const char *path) {
    EACH (const SourceFile, file, recipe->files)
        if (g_str_equal(file->path, path))
            return true;
    return false;
}

/* Counts the lines of the files that `other` lacks into `counts`, and returns their size. */
static size_t count_lines(const Recipe *recipe, const Recipe *other, int step, GHashTable *counts) {
    size_t total = 0;
    EACH (const SourceFile, file, recipe->files) {
        if (has_path(other, file->path) || g_str_has_suffix(file->path, "lesson.json") ||
            g_bytes_get_size(file->content) > LARGEST_COMPARED)
            continue;
        g_autoptr(GArray) lines = text_lines(file->content);
        EACH_VALUE (const TextLine, line, lines) {
            char *text = g_strndup(line->start, line->length);
            total += strlen(text);
            g_hash_table_insert(
                counts, text,
                GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, text)) + step));
        }
    }
    return total;
}

/* From 0 to 1: the share of their own text that both have. */
static double likeness(const Recipe *old, const Recipe *new) {
    if (!old || !new)
        return 0;
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t total = count_lines(old, new, 1, counts) + count_lines(new, old, -1, counts),
           unmatched = 0;
    if (!total)
        return g_strv_equal((const char *const *)old->run, (const char *const *)new->run) &&
               g_str_equal(old->folder, new->folder);
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *line, *count; g_hash_table_iter_next(&each, &line, &count);)
        unmatched += strlen(line) * (size_t)ABS(GPOINTER_TO_INT(count));
    return 1 - (double)unmatched / (double)total;
}

/* The result, with its sources; NULL where either is not to be had. */
static Result *with_sources(Store *store, const char *run, const char *id) {
    g_autoptr(Result) result = store_get_result(store, run, id, NULL);
    return result && result->recipe && result->recipe->run &&
                   store_load_sources(store, result->recipe, NULL)
               ? g_steal_pointer(&result)
               : NULL;
}

/* Where a folder was both renamed and copied, the one that is more like the baseline goes on. */
static const Lesson *likeliest_home(const Binding *binding, const FoundFile *first) {
    const char *id = first->file->lesson_id;
    const Lesson *best = first->home;
    g_autoptr(Result) baseline = NULL;
    EACH (const FoundFile, found, binding->checkout->found) {
        if (found->home == best || !g_str_equal(found->file->lesson_id, id) ||
            !can_bind(binding, id, found->home))
            continue;
        if (!baseline)
            baseline =
                with_sources(binding->checkout->store, decisions_holder(first->file->log)->run, id);
        if (baseline && likeness(baseline->recipe, found->home->recipe) >
                            likeness(baseline->recipe, best->recipe))
            best = found->home;
    }
    return best;
}

static void bind_by_files(Binding *binding) {
    const GPtrArray *files = binding->checkout->found;
    EACH (const FoundFile, found, files)
        if (found->home && !found->deleted && g_str_equal(found->file->lesson, found->home->name))
            give_id(binding, found->file->lesson_id, found->home);
    EACH (const FoundFile, found, files)
        if (!found->deleted && can_bind(binding, found->file->lesson_id, found->home))
            give_id(binding, found->file->lesson_id, likeliest_home(binding, found));
}

static Section *latest_section(const Course *course, const Lesson *lesson) {
    g_auto(GStrv) nights = transcript_nights(course->root, lesson->evidence);
    g_autoptr(GPtrArray) sections =
        *nights ? sections_read(course->root, lesson->evidence, nights[g_strv_length(nights) - 1])
                : NULL;
    return sections && sections->len ? g_ptr_array_steal_index(sections, sections->len - 1) : NULL;
}

static void bind_by_section(Binding *binding, GHashTable *ids, const Lesson *lesson,
                            const Section *section) {
    const char *id = g_hash_table_lookup(ids, section->lesson);
    g_autoptr(Result) result = NULL;
    if (id && can_bind(binding, id, lesson) &&
        store_result(binding->checkout->store, section->run->id, id, &result, NULL) && result &&
        g_str_equal(result->lesson, section->lesson))
        give_id(binding, id, lesson);
}

/* Where there are no baseline files, a transcript still says what its lesson was called. */
static void bind_by_transcripts(Binding *binding, GHashTable *ids) {
    g_autoptr(GHashTable) renamed =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)section_free);
    const GPtrArray *lessons = binding->checkout->survey.lessons;
    EACH (Lesson, lesson, lessons) {
        g_autoptr(Section) section = g_hash_table_contains(binding->taken, lesson)
                                         ? NULL
                                         : latest_section(binding->checkout->course, lesson);
        const char *id = g_hash_table_lookup(ids, lesson->name);
        if (section && !g_str_equal(section->lesson, lesson->name))
            g_hash_table_insert(renamed, lesson, g_steal_pointer(&section));
        else if (section && id)
            give_id(binding, id, lesson);
    }
    EACH (Lesson, lesson, lessons)
        if (g_hash_table_contains(renamed, lesson))
            bind_by_section(binding, ids, lesson, g_hash_table_lookup(renamed, lesson));
}

void bind_lessons(Checkout *checkout, const GPtrArray *cells) {
    g_hash_table_remove_all(checkout->bound);
    if (!checkout->survey.lessons)
        return;
    g_auto(Binding) binding = binding_new(checkout);
    bind_by_files(&binding);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Cell, cell, cells)
        if (!g_hash_table_contains(checkout->bound, cell->lesson_id))
            g_hash_table_insert(ids, cell->lesson, cell->lesson_id);
    if (g_hash_table_size(ids))
        bind_by_transcripts(&binding, ids);
    EACH (const Lesson, lesson, checkout->survey.lessons)
        if (g_hash_table_contains(ids, lesson->name))
            give_id(&binding, g_hash_table_lookup(ids, lesson->name), lesson);
}

typedef struct {
    const char *id;
    const Lesson *lesson;
    double likeness;
} Pair;

static int likeliest_first(const void *left, const void *right) {
    const Pair *a = left, *b = right;
    return (a->likeness < b->likeness) - (a->likeness > b->likeness);
}

void bind_by_likeness(Checkout *checkout, const GPtrArray *gone) {
    g_auto(Binding) binding = binding_new(checkout);
    if (g_hash_table_size(binding.taken) == checkout->survey.lessons->len)
        return;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    EACH (const Cell, cell, gone) {
        g_autoptr(Result) baseline =
            with_sources(checkout->store, cell->baseline_run, cell->lesson_id);
        EACH (const Lesson, lesson, checkout->survey.lessons) {
            Pair pair = {cell->lesson_id, lesson, 0};
            if (baseline && can_bind(&binding, pair.id, lesson) &&
                (pair.likeness = likeness(baseline->recipe, lesson->recipe)) >= least_likeness)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, likeliest_first);
    EACH_VALUE (const Pair, pair, pairs)
        give_id(&binding, pair->id, pair->lesson);
}
