#include "model/heads.h"

#include "base/each.h"

#include <string.h>

enum { REVISION_DIGITS = 32, ORIGIN_DIGITS = 12 };

void head_free(Head *head) {
    run_unref(head->run);
    g_free(head->revision);
    g_free(head);
}

static char *short_hash(const char *text, gsize digits) {
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(hash, digits);
}

static void add_words(GString *text, const char *name, char **words) {
    for (; words && *words; words++)
        g_string_append_printf(text, "\n%s %zu %s", name, strlen(*words), *words);
}

/* Revisions are stored, so a new rule may add to the text only where it is set. */
char *revision_of(const char *identity, const Rules *rules) {
    g_autoptr(GString) text = g_string_new(identity);
    g_string_append_printf(text, "\n%d %d %d %a", rules->skip != NULL, rules->min_compute,
                           rules->expect_failure, rules->tolerance);
    if (rules->absolute_tolerance > 0)
        g_string_append_printf(text, "\nabsolute %a", rules->absolute_tolerance);
    add_words(text, "ignore", rules->ignore);
    add_words(text, "text", rules->expect_text);
    EACH_VALUE (int, code, rules->expect_errors)
        g_string_append_printf(text, "\nerror %d", *code);
    return short_hash(text->str, REVISION_DIGITS);
}

char *result_revision(const Result *result) {
    if (result->halt && result->halt->status == STATUS_MISSING)
        return g_strdup(REVISION_MISSING);
    return revision_of(result->recipe ? result->recipe->identity : NULL, result->rules);
}

unsigned result_coverage(const Result *result) {
    bool ran = result->status != STATUS_SKIPPED && result->status != STATUS_MISSING;
    unsigned coverage = ran ? COVERS_RUN : 0;
    EACH (const Sample, sample, result->samples)
        if (sample->trace && !result_hung_when_traced(result, sample) &&
            (sample->trace->state != TRACE_ABSENT || trace_is_whole(sample->trace) ||
             status_is_failure(sample->status)))
            coverage |= COVERS_TRACE;
    if (result_has_complete_trace(result))
        coverage |= COVERS_RESULTS;
    bool inspected = result->inspections->len && !result->inspected_in;
    EACH (const Inspection, inspection, result->inspections)
        inspected &= inspection->findings != UNKNOWN;
    EACH (const Inspection, inspection, result->inspections)
        inspected |= inspection->findings > 0;
    return coverage | (inspected ? COVERS_SANITIZER : 0);
}

unsigned result_needs(const Result *result) {
    bool plain_failed = false, traced_failed = false;
    EACH (const Sample, sample, result->samples)
        *(sample->trace ? &traced_failed : &plain_failed) |= status_is_failure(sample->status);
    unsigned needs = COVERS_RUN;
    if (status_is_failure(result->status) && !plain_failed)
        needs |= traced_failed ? COVERS_TRACE : COVERS_SANITIZER;
    EACH (const Finding, finding, result->findings) {
        bool kernel_time = finding->subject && !g_str_has_prefix(finding->subject, "printed ");
        if (finding->level != LEVEL_DRIFT)
            continue;
        if (finding->kind == KIND_RESULT || finding->kind == KIND_LAUNCH ||
            finding->kind == KIND_FILE)
            needs |= COVERS_RESULTS;
        else if (kernel_time || finding->kind == KIND_BUILD)
            needs |= COVERS_TRACE;
    }
    return needs & result_coverage(result);
}

char *origin_for(const char *database_id, const Environment *device) {
    g_autofree char *both = g_strjoin("\n", database_id, device->model, device->card, NULL);
    return short_hash(both, ORIGIN_DIGITS);
}

char *run_origin(const Run *run) {
    return run->origin ? g_strdup(run->origin) : origin_for("format 1", &run->environment);
}

static bool came_after(const Run *later, const Run *earlier, gint64 now) {
    if (run_compare(later, earlier) <= 0)
        return false;
    /* Runs of format 1 have only their clocks, which count unless they are plainly ahead. */
    if (!later->origin)
        return !earlier->origin && (later->started <= now || earlier->started > now);
    g_autofree char *origin = run_origin(earlier);
    const json_t *seen = json_object_get(later->seen, origin);
    return g_str_equal(later->origin, origin) ||
           (seen && json_integer_value(seen) >= earlier->order);
}

/* Another card of the model will do on another night, since many users get a different card each
 * night. On the same night it says nothing about the card that failed. */
static bool closes(const Head *later, const Head *earlier, unsigned needs, gint64 now) {
    const Run *a = later->run, *b = earlier->run;
    if (later->unfinished || !g_str_equal(later->revision, earlier->revision))
        return false;
    if (earlier->unfinished)
        return !run_compare(a, b) || came_after(a, b, now);
    bool same_place =
        !g_strcmp0(a->environment.card, b->environment.card) || !g_str_equal(a->night, b->night);
    return same_place && (later->coverage & needs) == needs && came_after(a, b, now);
}

bool head_replaces(const Head *later, const Head *earlier, gint64 now) {
    return closes(later, earlier, earlier->coverage, now);
}

bool head_is_still_open(const GPtrArray *heads, const Head *head, gint64 now) {
    if (!head->open)
        return false;
    EACH (const Head, other, heads)
        if (closes(other, head, head->needs, now))
            return false;
    return true;
}

const Head *heads_deciding(const GPtrArray *heads, const char *revision, gint64 now) {
    enum { QUIET, DOUBTED, OPEN };
    const Head *newest[] = {NULL, NULL, NULL};
    EACH (const Head, head, heads) {
        if (head->unfinished || head->settled || !g_str_equal(head->revision, revision))
            continue;
        bool open = head_is_still_open(heads, head, now);
        int rank = !open ? QUIET : head->only_doubted ? DOUBTED : OPEN;
        if (open == head->open && (!newest[rank] || run_compare(head->run, newest[rank]->run) > 0))
            newest[rank] = head;
    }
    return newest[OPEN] ? newest[OPEN] : newest[DOUBTED] ? newest[DOUBTED] : newest[QUIET];
}

const Head *heads_unfinished(const GPtrArray *heads, const char *revision) {
    EACH (const Head, head, heads)
        if (head->unfinished && g_str_equal(head->revision, revision))
            return head;
    return NULL;
}
