#include "store/baseline_json.h"

#include "base/each.h"
#include "base/text.h"
#include "store/bundle.h"
#include "store/checkout_view.h"
#include "store/compressor.h"
#include "store/record_json.h"
#include "store/validity.h"

#include <string.h>

#define FORMAT "gpurec-baseline"
enum { VERSION = 1, RECORD_MIB_LIMIT = 512 };

/* Without the name, so that git can merge a rename on one branch with an acceptance on another. */
static char *checksum_of(json_t *document) {
    json_auto_t *summed = json_copy(document);
    json_object_del(summed, "lesson");
    json_object_del(summed, "sha256");
    g_autofree char *text =
        json_dumps(summed, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(12));
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

static json_t *log_json(const GPtrArray *log) {
    json_t *entries = json_array();
    EACH (const Decision, decision, log) {
        g_autofree char *date = text_moment(decision->at);
        json_t *entry = json_pack("{ss}", "date", date);
        json_object_update_new(entry, record_to_json(&log_entry_layout, decision));
        json_array_append_new(entries, entry);
    }
    return entries;
}

char *baseline_file_text(const BaselineFile *file) {
    json_t *output = json_array();
    for (char **line = file->output; *line; line++)
        json_array_append_new(output, json_string(*line));
    g_autofree char *record =
        g_base64_encode(g_bytes_get_data(file->record, NULL), g_bytes_get_size(file->record));
    json_auto_t *document =
        json_pack("{ss si ss ss ss ss ss ss so so sI ss}", "format", FORMAT, "version", VERSION,
                  "lesson", file->lesson, "lesson_id", file->lesson_id, "model", file->model, "run",
                  decisions_holder(file->log)->run, "night", file->night, "status", file->status,
                  "output", output, "log", log_json(file->log), "record_bytes",
                  (json_int_t)file->record_bytes, "record", record);
    g_autofree char *sum = checksum_of(document);
    json_object_set_new(document, "sha256", json_string(sum));
    g_autofree char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    return g_strconcat(text, "\n", NULL);
}

static bool read_log(BaselineFile *file, json_t *entries, GError **error) {
    size_t index;
    json_t *entry;
    json_array_foreach (entries, index, entry) {
        g_autoptr(Decision) decision = g_new0(Decision, 1);
        json_object_del(entry, "date");
        if (!record_from_json(&log_entry_layout, entry, decision, error))
            return false;
        baseline_file_log(file, decision);
    }
    return decisions_holder(file->log) || fail_input(error, "its log names no baseline");
}

static BaselineFile *read_document(json_t *document, GError **error) {
    const char *lesson = NULL, *id = NULL, *model = NULL, *night = NULL, *status = NULL,
               *record = NULL;
    json_t *output = NULL, *log = NULL;
    json_int_t size = 0;
    json_error_t fault;
    if (json_unpack_ex(document, &fault, 0, "{ss ss ss ss ss so so sI ss}", "lesson", &lesson,
                       "lesson_id", &id, "model", &model, "night", &night, "status", &status,
                       "output", &output, "log", &log, "record_bytes", &size, "record",
                       &record) != 0) {
        fail_input(error, "%s", fault.text);
        return NULL;
    }
    if (!valid_folder(lesson) || !valid_id(id) || !valid_line(model) || !valid_night(night) ||
        size > RECORD_MIB_LIMIT << 20) {
        fail_input(error, "its lesson, id, model, night or size is not valid");
        return NULL;
    }
    g_autoptr(BaselineFile) file = baseline_file_new();
    file->lesson = g_strdup(lesson);
    file->lesson_id = g_strdup(id);
    file->model = g_strdup(model);
    file->night = g_strdup(night);
    file->status = g_strdup(status);
    file->output = g_new0(char *, json_array_size(output) + 1);
    for (size_t i = 0; json_is_string(json_array_get(output, i)); i++)
        file->output[i] = g_strdup(json_string_value(json_array_get(output, i)));
    gsize length = 0;
    guchar *deflated = g_base64_decode(record, &length);
    file->record = g_bytes_new_take(deflated, length);
    file->record_bytes = size;
    return read_log(file, log, error) ? g_steal_pointer(&file) : NULL;
}

#define HOW_TO_RESTORE "restore it with git, and change a baseline only with `gpurec accept`"

static bool refuse_text(const char *name, const char *text, size_t size, const json_error_t *fault,
                        GError **error) {
    if (g_strstr_len(text, (gssize)size, "\n=======") &&
        g_strstr_len(text, (gssize)size, "\n>>>>>>>"))
        return fail_input(error, "%s has a merge conflict; `gpurec resolve` settles it", name);
    return fail_input(error, "%s is not valid JSON (line %d: %s); " HOW_TO_RESTORE, name,
                      fault->line, fault->text);
}

bool baseline_file_parse(const char *name, GBytes *text, BaselineFile **file, GError **error) {
    gsize size = 0;
    const char *data = g_bytes_get_data(text, &size);
    size_t mark = size >= 3 && !memcmp(data, "\xef\xbb\xbf", 3) ? 3 : 0;
    json_error_t fault;
    json_auto_t *document =
        json_loadb(size ? data + mark : "", size - mark, JSON_REJECT_DUPLICATES, &fault);
    *file = NULL;
    if (!document)
        return refuse_text(name, size ? data : "", size, &fault, error);
    if (g_strcmp0(json_string_value(json_object_get(document, "format")), FORMAT) &&
        !json_object_get(document, "lesson_id"))
        return true;
    if (json_integer_value(json_object_get(document, "version")) > VERSION)
        return fail_input(error, "%s is from a newer release of gpurec; upgrade gpurec", name);
    g_autofree char *sum = checksum_of(document);
    if (g_strcmp0(sum, json_string_value(json_object_get(document, "sha256"))))
        return fail_input(error, "%s was altered: its checksum does not match; " HOW_TO_RESTORE,
                          name);
    g_autoptr(GError) problem = NULL;
    if ((*file = read_document(document, &problem)))
        return true;
    return fail_input(error, "%s%s: %s", name,
                      problem->domain == NEWER_ERROR ? " is from a newer release of gpurec" : "",
                      problem->message);
}

void baseline_file_set_record(BaselineFile *file, GBytes *bundle) {
    Compressor *compressor = compressor_new();
    file->record_bytes = (gint64)g_bytes_get_size(bundle);
    file->record = g_string_free_to_bytes(compressor_deflate(
        compressor, g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle), NULL));
    compressor_free(compressor);
}

bool baseline_file_import(Store *store, const char *name, const BaselineFile *file,
                          GError **error) {
    Compressor *compressor = compressor_new();
    g_autoptr(GBytes) bundle =
        compressor_inflate(compressor, g_bytes_get_data(file->record, NULL),
                           g_bytes_get_size(file->record), file->record_bytes, NULL);
    compressor_free(compressor);
    if (!bundle)
        return fail_input(error, "%s has an unreadable record; " HOW_TO_RESTORE, name);
    bool has = false;
    if (!bundle_import_bytes(store, name, bundle, error) ||
        !store_has_decision(store, decisions_holder(file->log), &has, error))
        return false;
    if (!has)
        return fail_input(error, "%s lacks the baseline that its log names; " HOW_TO_RESTORE, name);
    EACH (const Decision, decision, file->log)
        if (!store_file_decision(store, decision, error))
            return false;
    return true;
}
