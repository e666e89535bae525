#include "flows/housekeeping/prune.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "flows/sections.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { MONTH_LENGTH = sizeof "YYYY-MM" - 1, NIGHT_LENGTH = sizeof "YYYY-MM-DD" - 1 };

static char *read_text(const char *root, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(root, folder, name, NULL);
    g_autoptr(GBytes) content =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? files_read(path, NULL) : NULL;
    return content ? text_of_bytes(content) : g_strdup("");
}

static void append_pages(GString *text, const char *root, const char *folder) {
    g_autofree char *whole = g_build_filename(root, folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        g_autofree char *page =
            g_str_has_suffix(lower, ".md") ? read_text(root, folder, name) : NULL;
        g_string_append(text, page ? page : "");
    }
}

/* What keeps one lesson's transcripts. */
typedef struct {
    const char *course_pages; /* the Markdown at the root */
    GString *pages;           /* its source with the stamps, and the Markdown beside it */
    GHashTable *decided;      /* the runs that a decision names */
    GHashTable *latest;       /* a model, and its Section that was read last */
    GHashTable *newest;       /* a model, and its Run that began last, whatever its night */
} Keeping;

static void add_runs(GHashTable *runs, const GPtrArray *decisions) {
    EACH (const Decision, decision, decisions)
        g_hash_table_add(runs, g_strdup(decision->run));
}

static bool add_decided(Store *store, const Checkout *checkout, const Cell *cell, GHashTable *runs,
                        GError **error) {
    const BaselineFile *file = checkout_file(checkout, cell->lesson_id, cell->model);
    g_autoptr(GPtrArray) decisions = store_decisions(store, cell->lesson_id, cell->model, error);
    if (decisions)
        add_runs(runs, decisions);
    if (file)
        add_runs(runs, file->log);
    return decisions;
}

/* The first night of a month, or with other sources, driver or toolkit, shows when that began. */
static bool begins_something(const Section *section, const Section *before) {
    return !before || strncmp(section->run->night, before->run->night, MONTH_LENGTH) != 0 ||
           g_strcmp0(section->identity, before->identity) ||
           g_strcmp0(section->run->environment.driver, before->run->environment.driver) ||
           g_strcmp0(section->run->environment.toolkit, before->run->environment.toolkit);
}

static bool is_needed(Keeping *keeping, const char *path, const char *night, GBytes *text) {
    g_autoptr(GPtrArray) sections = sections_split(text, night);
    bool needed =
        !sections->len || strstr(keeping->pages->str, night) || strstr(keeping->course_pages, path);
    while (sections->len) {
        g_autoptr(Section) section = g_ptr_array_steal_index(sections, 0);
        if (!section->run) {
            needed = true;
            continue;
        }
        const char *model = section->run->environment.model;
        needed |= !section_is_quiet(section) ||
                  g_hash_table_contains(keeping->decided, section->run->id) ||
                  begins_something(section, g_hash_table_lookup(keeping->latest, model));
        const Run *newest = g_hash_table_lookup(keeping->newest, model);
        if (!newest || newest->started <= section->run->started)
            g_hash_table_replace(keeping->newest, (char *)model, run_ref(section->run));
        g_hash_table_replace(keeping->latest, (char *)model, g_steal_pointer(&section));
    }
    return needed;
}

static gboolean is_of_night(void *model, void *run, void *night) {
    (void)model;
    return g_str_equal(((Run *)run)->night, night);
}

/* Each model's last night stays too, since the gate of a clone reads it. */
static void list_lesson(const Course *course, const Lesson *lesson, Keeping *keeping,
                        const char *oldest_kept, GPtrArray *paths) {
    g_auto(GStrv) nights = transcript_nights(course->root, lesson->evidence);
    g_autoptr(GPtrArray) spare = g_ptr_array_new();
    for (char **night = nights; *night; night++) {
        g_autofree char *path = g_strdup_printf("%s/run-%s.txt", lesson->evidence, *night);
        g_autoptr(GBytes) text = transcript_read(course->root, lesson->evidence, *night);
        if (text && !is_needed(keeping, path, *night, text) && strcmp(*night, oldest_kept) < 0)
            g_ptr_array_add(spare, *night);
    }
    EACH (char, night, spare)
        if (!g_hash_table_find(keeping->newest, is_of_night, night))
            g_ptr_array_add(paths, g_strdup_printf("%s/run-%s.txt", lesson->evidence, night));
}

GPtrArray *prune_list(const Course *course, Store *store, const Checkout *checkout,
                      const GPtrArray *lessons, int days, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) cells = store_cells(store, NULL, error);
    g_autoptr(GString) course_pages = g_string_new(NULL);
    g_autofree char *oldest_kept = text_moment(MAX(g_get_real_time() - days * G_TIME_SPAN_DAY, 0));
    if (!cells)
        return NULL;
    oldest_kept[NIGHT_LENGTH] = '\0';
    append_pages(course_pages, course->root, ".");
    EACH (const Lesson, lesson, lessons) {
        g_autofree char *source =
            lesson->main_source ? read_text(course->root, ".", lesson->main_source) : NULL;
        g_autoptr(GString) pages = g_string_new(source);
        g_autoptr(GHashTable) decided =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GHashTable) latest =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)section_free);
        g_autoptr(GHashTable) newest =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)run_unref);
        append_pages(pages, course->root, lesson->folder);
        EACH (const Cell, cell, cells)
            if (g_str_equal(cell->lesson, lesson->name) &&
                !add_decided(store, checkout, cell, decided, error))
                return NULL;
        list_lesson(course, lesson, &(Keeping){course_pages->str, pages, decided, latest, newest},
                    oldest_kept, paths);
    }
    return g_steal_pointer(&paths);
}

char *pruned_lists_merge(const char *one, const char *other) {
    static GRegex *date;
    g_autofree char *both = g_strconcat(one ? one : "", "\n", other, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GHashTable) nights = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (g_regex_match(text_regex(&date, "\\d{4}-\\d\\d-\\d\\d"), both, 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_add(nights, g_match_info_fetch(match, 0));
    GString *text = g_string_new("Quiet nights whose transcripts `gpurec prune` removed:\n");
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(nights), (GCompareFunc)strcmp);
    for (const GList *night = sorted; night; night = night->next)
        g_string_append_printf(text, "%s\n", (char *)night->data);
    return g_string_free(text, FALSE);
}

/* The list comes first, so that no transcript is gone without being on it. */
static bool prune_folder(const Course *course, const char *folder, char *const *paths, guint count,
                         GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append(names, strrchr(paths[i], '/'));
    g_autofree char *old = read_text(course->root, folder, PRUNED_LIST),
                    *new = pruned_lists_merge(old, names->str);
    g_autofree char *list = g_build_filename(course->root, folder, PRUNED_LIST, NULL);
    if (!files_replace(list, new, -1, error))
        return false;
    for (guint i = 0; i < count; i++) {
        g_autofree char *whole = g_build_filename(course->root, paths[i], NULL);
        if (g_unlink(whole) != 0 && errno != ENOENT)
            return fail_machine(error, "cannot remove %s: %s", whole, g_strerror(errno));
    }
    return true;
}

bool prune_remove(const Course *course, const GPtrArray *paths, GError **error) {
    char *const *path = (char *const *)paths->pdata;
    for (guint start = 0, end = 0; start < paths->len; start = end) {
        g_autofree char *folder = g_path_get_dirname(path[start]);
        size_t length = strlen(folder);
        while (end < paths->len && !strncmp(path[end], folder, length) &&
               strrchr(path[end], '/') == path[end] + length)
            end++;
        if (!prune_folder(course, folder, path + start, end - start, error))
            return false;
    }
    return true;
}

bool prune_covers(const char *root, const Result *result) {
    Section section = {.run = result->run,
                       .baseline_run = result->baseline_run,
                       .state = state_of(result->status, result->verdict, result->known),
                       .doubted = result->doubts->len};
    g_autofree char *folder = g_path_get_dirname(result->transcript);
    g_autofree char *list =
        section_is_quiet(&section) ? read_text(root, folder, PRUNED_LIST) : NULL;
    return list && strstr(list, result->run->night);
}
