#include "base/each.h"
#include "drift/rules.h"
#include "drift/values/files.h"

bool file_is_text(GBytes *content) {
    gsize size = 0;
    const char *data = g_bytes_get_data(content, &size);
    return size <= LARGEST_TEXT_FILE && (!size || g_utf8_validate_len(data, size, NULL)) &&
           !file_is_picture(content);
}

static void add_as_output(GPtrArray *samples, GBytes *content) {
    Sample *sample = sample_new();
    sample->outcome.output = g_bytes_ref(content);
    g_ptr_array_add(samples, sample);
}

Difference *texts_compare(const GPtrArray *versions, GBytes *after, const Rules *rules) {
    g_autoptr(Run) run = run_new();
    g_autoptr(Result) old = result_new(run, "old"), new = result_new(run, "new");
    EACH (GBytes, version, versions) {
        if (!file_is_text(version))
            return NULL;
        add_as_output(old->samples, version);
    }
    if (!file_is_text(after))
        return NULL;
    add_as_output(new->samples, after);
    Result tonight = *new;
    tonight.rules = (Rules *)rules;
    judge_output(&(ResultPair){.baseline = old, .tonight = &tonight, .findings = new->findings});
    Difference *difference = difference_new();
    difference->basis = BASIS_TEXT;
    difference->text_size = SIZE_ROUNDING;
    difference->beyond_tolerance = 0;
    EACH (const Finding, finding, new->findings) {
        if (finding->level == LEVEL_NOTE)
            continue;
        if (!difference->beyond_tolerance++)
            difference->detail = g_strdup(finding->summary);
        difference->text_size = size_worse(difference->text_size, finding->size);
    }
    if (difference->beyond_tolerance > 1) {
        g_autofree char *first = difference->detail;
        difference->detail = g_strconcat(first, ", and more", NULL);
    }
    return difference;
}
