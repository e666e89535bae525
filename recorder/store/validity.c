#include "store/validity.h"

#include "base/each.h"

#include <limits.h>
#include <string.h>

enum { HASH_LENGTH = 64 };

/* In `pattern`, 9 stands for a digit and f for a hexadecimal one. */
static bool fits(const char *text, const char *pattern) {
    for (; *pattern; text++, pattern++) {
        bool digit = g_ascii_isdigit(*text), letter = *text >= 'a' && *text <= 'f';
        if (*pattern == '9' ? !digit : *pattern == 'f' ? !digit && !letter : *text != *pattern)
            return false;
    }
    return !*text;
}

bool valid_hash(const void *text) {
    return strlen(text) == HASH_LENGTH && strspn(text, "0123456789abcdef") == HASH_LENGTH;
}

bool valid_id(const void *text) {
    size_t length = strlen(text);
    return length && length <= HASH_LENGTH && strspn(text, "0123456789abcdef") == length;
}

bool valid_line(const void *text) {
    for (const char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at))
            return false;
    return *(const char *)text;
}

bool valid_run_id(const void *text) {
    return fits(text, "99999999-999999-ffffffffffff");
}

bool valid_night(const void *value) {
    const char *text = value;
    return fits(text, "9999-99-99") &&
           g_date_valid_dmy(g_ascii_strtoull(text + 8, NULL, 10),
                            g_ascii_strtoull(text + 5, NULL, 10), g_ascii_strtoull(text, NULL, 10));
}

bool valid_path(const void *text) {
    if (strlen(text) >= PATH_MAX)
        return false;
    for (const char *part = text;; part++) {
        size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") == length)
            return false;
        part += length;
        if (!*part)
            return true;
    }
}

bool valid_folder(const void *text) {
    return g_str_equal(text, ".") || valid_path(text);
}

bool valid_name(const void *text) {
    return valid_path(text) && !strchr(text, '/');
}

bool valid_variables(const void *words) {
    for (char *const *word = words; *word; word++)
        if (**word == '=' || !strchr(*word, '='))
            return false;
    return true;
}

bool valid_paths(const void *words) {
    for (char *const *word = words; *word; word++)
        if (!valid_path(*word))
            return false;
    return true;
}

bool valid_command(const void *words) {
    return *(char *const *)words;
}

bool valid_facts(const void *object) {
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value)
        if (json_is_object(value))
            return false;
    return true;
}

bool valid_notes(const void *object) {
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value)
        if (!json_is_string(value))
            return false;
    return true;
}

bool valid_orders(const void *object) {
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value)
        if (!valid_id(name) || !json_is_integer(value))
            return false;
    return true;
}

bool valid_rules(const void *value) {
    const Rules *rules = value;
    return rules->timeout_seconds >= 0 && rules->tolerance >= 0 && rules->absolute_tolerance >= 0;
}

const char *run_fault(const Run *run) {
    const char *model = run->environment.model;
    RunKind kind = g_str_equal(model, "host")              ? RUN_HOST
                   : g_str_has_prefix(model, "build-only") ? RUN_BUILD
                                                           : RUN_GPU;
    return kind == run->kind ? NULL : "the run's kind does not fit its model";
}

static bool is_transcript_of(const char *path, const Run *run) {
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    g_autofree char *name = g_strdup_printf("/run-%s.txt", run->night);
    return strstr(rooted, "/evidence/") && g_str_has_suffix(rooted, name);
}

/* Whether they are sorted, and can all be laid out in one folder. */
static bool files_fit_together(const Recipe *recipe) {
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    const char *last = "";
    EACH (const SourceFile, file, recipe->files) {
        if (strcmp(last, file->path) >= 0)
            return false;
        g_autofree char *folder = g_strdup(file->path);
        for (char *slash; (slash = strrchr(folder, '/'));) {
            *slash = '\0';
            if (g_hash_table_contains(paths, folder))
                return false;
        }
        g_hash_table_add(paths, file->path);
        last = file->path;
    }
    return true;
}

const char *result_fault(const Result *result) {
    const Sample *first = result->samples->len ? result->samples->pdata[0] : NULL;
    if (result->transcript && !is_transcript_of(result->transcript, result->run))
        return "the transcript is not evidence/run-DATE.txt of the run's night";
    if (result->recipe && !files_fit_together(result->recipe))
        return "a file of the recipe is out of order, there twice, or the folder of another";
    if (first && !result->recipe)
        return "the lesson ran, but has no recipe";
    if (first && (!result->recipe->run || !result->recipe->run[0]))
        return "the lesson ran, but has no command";
    if (first && first->trace)
        return "the first sample is not a plain one";
    if (!first && (!result->halt || result->halt->status == STATUS_PASSED))
        return "the lesson passed without running";
    if (first && result->halt)
        return "the lesson both ran and did not";
    g_autoptr(GPtrArray) samples = result_all_samples(result);
    EACH (const Sample, sample, samples)
        if (sample->output_sha256 && g_bytes_get_size(sample->outcome.output))
            return "an output is given both whole and by its hash";
    if (!result->duel_key && (result->duel_old->len || result->duel_new->len))
        return "the duel has no duel_key";
    return NULL;
}

const char *verdict_fault(const Result *result) {
    if (result->halt && result->halt->status != result->status)
        return "the status is not that of a lesson which did not run";
    return result->known && !status_is_failure(result->status) ? "only a failure can be known"
                                                               : NULL;
}

const char *decision_fault(const Decision *decision, const Result *named) {
    if (!named || !g_str_equal(decision->run, named->run->id) ||
        !g_str_equal(decision->lesson_id, named->lesson_id) ||
        !g_str_equal(decision->model, named->run->environment.model))
        return "the decision does not follow the result that it names";
    if (decision->kind == DECISION_ACCEPT && (!decision->by || !decision->reason))
        return "an acceptance needs a name and a reason";
    if (decision->kind == DECISION_UNDO &&
        (!decision->by || !decision->reason || decision->undoes <= 0))
        return "an undoing needs a name, a reason and the order of an acceptance";
    if (decision->kind == DECISION_ADOPT && (decision->failure || status_is_failure(named->status)))
        return "a failure can be accepted, but never adopted";
    if (decision->kind == DECISION_RETIME &&
        (!decision->baseline_run || !(decision->speed_up >= 1) || named->status != STATUS_PASSED))
        return "a retiming needs a baseline, a speed-up of 1 or more and a result that passed";
    return NULL;
}
