/* Writing baseline files, so that they say what the store does. */
#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "drift/values/slots.h"
#include "drift/values/summary.h"
#include "flows/checkout/state.h"
#include "flows/values/exhibits.h"
#include "store/baseline_json.h"
#include "store/bundle.h"
#include "store/checkout_view.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* What keeps a file small. Outputs are counted before they are deflated, and each only once. */
enum { OUTPUT_BYTES = 512 << 10, VALUE_BYTES = 24 << 10, MOST_SUMMARIES = 8 };
enum { LINES_SHOWN = 40, LINE_WIDTH = 200 };

static GStrv first_lines(const Result *result) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    const Sample *sample = result_shown_sample(result);
    g_autofree char *text = sample ? text_of_bytes(sample->outcome.output) : g_strdup("");
    const char *line = text;
    for (int count = 0; *line && count < LINES_SHOWN; count++) {
        size_t length = strcspn(line, "\n");
        g_autofree char *shown = text_excerpt_part(line, length, LINE_WIDTH);
        g_strv_builder_add(lines, shown);
        line += length + (line[length] != '\0');
    }
    if (*line)
        g_strv_builder_add(lines, "...");
    return g_strv_builder_end(lines);
}

static void omit(GHashTable *omitted, const char *hash, GBytes *summary) {
    g_hash_table_insert(omitted, g_strdup(hash), summary);
}

/* All of them or none, since some would teach too little of what varies. */
static void omit_outputs(const GPtrArray *samples, gsize room, GHashTable *omitted) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gsize total = 0;
    EACH (const Sample, sample, samples)
        if (sample->output_sha256 && g_hash_table_add(seen, sample->output_sha256))
            total += g_bytes_get_size(sample->outcome.output);
    EACH (const Sample, sample, samples)
        if (sample->output_sha256 && total > room)
            omit(omitted, sample->output_sha256, NULL);
        else if (sample->output_sha256)
            g_hash_table_remove(omitted, sample->output_sha256);
}

static GBytes *summarize(const Result *result, const KeptValues *kept, GBytes *content) {
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    ValueSource source = value_source_of(content);
    EACH (const Slot, slot, slots)
        if (g_str_equal(versions_first(slot->before)->digest, kept->digest))
            return summary_make(&source, versions_first(slot->before)->type);
    return NULL;
}

/* The smallest come first in `kept`. Values that don't fit leave a summary in their place. */
static void omit_values(Store *store, const Result *result, GHashTable *omitted) {
    gsize room = VALUE_BYTES;
    int summaries = 0;
    EACH (const KeptValues, kept, result->kept) {
        g_autoptr(GBytes) content =
            exhibits_is_preview(kept) ? NULL : store_kept_values(store, kept, NULL);
        if (!content)
            continue;
        if (!kept->is_summary && g_bytes_get_size(content) <= room) {
            room -= g_bytes_get_size(content);
            g_hash_table_remove(omitted, kept->sha256);
        } else if (summaries++ < MOST_SUMMARIES && kept->is_summary) {
            g_hash_table_remove(omitted, kept->sha256);
        } else if (summaries <= MOST_SUMMARIES) {
            omit(omitted, kept->sha256, summarize(result, kept, content));
        }
    }
}

static void summary_free(void *summary) {
    if (summary)
        g_bytes_unref(summary);
}

/* Starts by leaving out all that is stored apart, sources included: git has those. */
static bool make_record(Store *store, BaselineFile *file, Decision *holder, Decision *retiming,
                        GError **error) {
    g_autoptr(GHashTable) omitted =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, summary_free);
    g_autoptr(GPtrArray) decisions = g_ptr_array_new();
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    g_ptr_array_add(decisions, holder);
    if (retiming)
        g_ptr_array_add(decisions, retiming);
    EACH (const Decision, decision, decisions) {
        Result *result = store_get_result(store, decision->run, decision->lesson_id, error);
        if (!result)
            return false;
        g_ptr_array_add(results, result);
        g_autoptr(GPtrArray) hashes = result_content_hashes(result);
        EACH (const char, hash, hashes)
            omit(omitted, hash, NULL);
        if (!store_load_outputs(store, result, error))
            return false;
    }
    for (guint i = results->len; i-- > 0;)
        omit_outputs(((Result *)results->pdata[i])->samples, OUTPUT_BYTES, omitted);
    const Result *baseline = results->pdata[0];
    omit_values(store, baseline, omitted);
    file->night = g_strdup(baseline->run->night);
    file->status = g_strdup(status_names[baseline->status]);
    file->output = first_lines(baseline);
    g_autoptr(GBytes) bundle = bundle_of_decisions(store, decisions, omitted, error);
    if (bundle)
        baseline_file_set_record(file, bundle);
    return bundle;
}

static void log_all(Store *store, BaselineFile *file, const GPtrArray *decisions) {
    EACH (const Decision, decision, decisions)
        if (decision->kind != DECISION_RETIME && !store_is_retracted(store, decision->run))
            baseline_file_log(file, decision);
}

static BaselineFile *make_file(Store *store, const Cell *cell, const FoundFile *old,
                               Decision *holder, Decision *retiming, GError **error) {
    g_autoptr(BaselineFile) file = baseline_file_new();
    file->lesson = g_strdup(cell->lesson);
    file->lesson_id = g_strdup(cell->lesson_id);
    file->model = g_strdup(cell->model);
    g_autoptr(GPtrArray) decisions =
        store_checkout_decisions(store, cell->lesson_id, cell->model, error);
    if (!decisions)
        return NULL;
    if (old)
        log_all(store, file, old->file->log);
    log_all(store, file, decisions);
    /* The old log may name a baseline whose result is nowhere to be had. */
    for (const Decision *lost;
         (lost = decisions_holder(file->log)) && lost != decisions_find(file->log, holder);)
        g_ptr_array_remove(file->log, (void *)lost);
    baseline_file_log(file, holder);
    if (retiming)
        baseline_file_log(file, retiming);
    return make_record(store, file, holder, retiming, error) ? g_steal_pointer(&file) : NULL;
}

static bool is_writable_folder(const Course *course, const char *folder) {
    g_autofree char *whole = g_build_filename(course->root, folder, NULL);
    return g_file_test(whole, G_FILE_TEST_IS_DIR) && !g_file_test(whole, G_FILE_TEST_IS_SYMLINK) &&
           g_access(whole, W_OK) == 0;
}

static bool has_status(Store *store, const Cell *cell, const char *run, Status status) {
    g_autoptr(Result) result = store_get_result(store, run, cell->lesson_id, NULL);
    return result && result->status == status;
}

static bool keeps_evidence(const Checkout *checkout) {
    if (!checkout->survey.lessons)
        return false;
    EACH (const Lesson, lesson, checkout->survey.lessons)
        if (is_writable_folder(checkout->course, lesson->evidence))
            return true;
    return checkout->found->len;
}

/* The folder for the cell's file, or NULL where it is to have none. A lesson with no evidence/ is
 * recorded with --evidence, and its folder is left alone. The caller frees it. */
static char *choose_folder(const Checkout *checkout, const Cell *cell, const FoundFile *old) {
    const Course *course = checkout->course;
    const Lesson *lesson = checkout_lesson(checkout, cell->lesson_id);
    g_autofree char *present = old && !old->deleted ? g_path_get_dirname(old->path) : NULL;
    if (present && !is_writable_folder(course, present))
        return NULL;
    if (lesson)
        return is_writable_folder(course, lesson->evidence) ||
                       (old && is_writable_folder(course, lesson->folder))
                   ? g_strdup(lesson->evidence)
                   : NULL;
    if (keeps_evidence(checkout) && is_writable_folder(course, ".") &&
        has_status(checkout->store, cell, present ? cell->baseline_run : cell->latest_run,
                   STATUS_MISSING))
        return g_build_filename(REMOVED_LESSONS, cell->lesson_id, NULL);
    return g_steal_pointer(&present);
}

static bool remove_file(const Course *course, const FoundFile *found, GError **error) {
    g_autofree char *whole = g_build_filename(course->root, found->path, NULL),
                    *folder = g_path_get_dirname(whole);
    if (found->deleted || g_access(folder, W_OK) != 0)
        return true;
    if (g_unlink(whole) != 0 && errno != ENOENT)
        return fail_machine(error, "cannot remove %s: %s", whole, g_strerror(errno));
    g_rmdir(folder); /* where that has left it empty */
    return true;
}

static bool write_file(const Course *course, const char *path, const BaselineFile *file,
                       GError **error) {
    g_autofree char *whole = g_build_filename(course->root, path, NULL),
                    *folder = g_path_get_dirname(whole);
    g_autofree char *text = baseline_file_text(file);
    if (strlen(text) > BASELINE_MIB_LIMIT << 20)
        return fail_input(error, "%s would be over %d MiB, the limit for a baseline file", path,
                          BASELINE_MIB_LIMIT);
    return files_make_folder(folder, error) && files_replace(whole, text, -1, error);
}

static bool put_file(Checkout *checkout, const Cell *cell, const char *path, GError **error) {
    Store *store = checkout->store;
    FoundFile *old = found_for(checkout, cell->lesson_id, cell->model);
    g_autoptr(Decision) holder = NULL, retiming = NULL;
    if (!store_holding_decision(store, cell->lesson_id, cell->model, &holder, error) ||
        !store_retiming(store, cell->lesson_id, cell->model, G_MAXINT64, &retiming, error))
        return false;
    bool current = old && baseline_file_holds(old->file, holder, retiming),
         moves = old && !g_str_equal(old->path, path);
    if (current && !moves && !old->deleted && g_str_equal(old->file->lesson, cell->lesson))
        return true;
    g_autoptr(BaselineFile) made =
        current ? NULL : make_file(store, cell, old, holder, retiming, error);
    if (!current && !made)
        return false;
    BaselineFile file = current ? *old->file : *made;
    file.lesson = cell->lesson;
    return write_file(checkout->course, path, &file, error) &&
           (!moves || remove_file(checkout->course, old, error));
}

static bool file_cell(Checkout *checkout, const Cell *cell, GError **error) {
    Store *store = checkout->store;
    const FoundFile *old = found_for(checkout, cell->lesson_id, cell->model);
    g_autofree char *folder = choose_folder(checkout, cell, old);
    if (!folder)
        return true;
    g_autofree char *path = found_path(folder, cell->model);
    g_autoptr(GPtrArray) unfiled =
        store_unfiled_decisions(store, cell->lesson_id, cell->model, error);
    if (!unfiled || !put_file(checkout, cell, path, error))
        return false;
    EACH (const Decision, decision, unfiled)
        if (!store_file_decision(store, decision, error))
            return false;
    return true;
}

/* Those that came with a copied folder, that have a successor, or whose baseline no longer counts.
 */
static bool remove_obsolete_files(Checkout *checkout, GError **error) {
    EACH (const FoundFile, found, checkout->found) {
        const BaselineFile *file = found->file;
        g_autoptr(Decision) holder = NULL;
        if (!store_holding_decision(checkout->store, file->lesson_id, file->model, &holder, error))
            return false;
        bool counts = found == found_for(checkout, file->lesson_id, file->model);
        if ((!holder || (!counts && checkout->survey.lessons)) &&
            !remove_file(checkout->course, found, error))
            return false;
    }
    return true;
}

static bool file_cells(Checkout *checkout, GError **error) {
    g_autoptr(GPtrArray) cells = store_cells(checkout->store, NULL, error);
    if (!cells || !remove_obsolete_files(checkout, error))
        return false;
    EACH (const Cell, cell, cells)
        if (cell->baseline_run && !file_cell(checkout, cell, error))
            return false;
    return true;
}

bool checkout_save(Checkout *checkout, GError **error) {
    /* After an interrupt git can't be asked. The next command that saves makes up for this one. */
    if (!checkout_is_in_git(checkout) || process_interrupt())
        return true;
    g_autoptr(GError) problem = NULL;
    if (checkout_refresh(checkout, &problem) && store_begin(checkout->store, &problem)) {
        file_cells(checkout, &problem);
        store_commit(checkout->store, problem ? NULL : &problem);
    }
    if (!problem)
        return true;
    g_propagate_prefixed_error(
        error, g_steal_pointer(&problem),
        "the database has it all, but the baseline files were not brought up to date: ");
    return false;
}
