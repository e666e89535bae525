#include "base/each.h"
#include "drift/text/mismatch.h"
#include "drift/values/files.h"

bool file_is_text(GBytes *content) {
    gsize size = 0;
    const char *data = g_bytes_get_data(content, &size);
    return size <= LARGEST_TEXT_FILE && (!size || g_utf8_validate_len(data, size, NULL)) &&
           !file_is_picture(content);
}

/* Each version is judged alone, with no repeats to confirm it, so only a far stray counts. */
static bool counts(const Mismatch *mismatch) {
    return mismatch->departs || bitset_next(mismatch->far, 0) < mismatch->far->size;
}

static char *detail_of(const Mismatch *mismatch) {
    if (mismatch->reordered)
        return g_strdup_printf("%u lines came in another order", mismatch->lines);
    return g_strconcat(mismatch->descriptions->pdata[0], mismatch->lines > 1 ? ", and more" : "",
                       NULL);
}

Difference *texts_compare(const GPtrArray *versions, GBytes *after, const Rules *rules) {
    EACH (GBytes, version, versions)
        if (!file_is_text(version))
            return NULL;
    if (!file_is_text(after))
        return NULL;
    g_autoptr(Template) template = template_learn_texts(versions, rules);
    g_autoptr(Mismatch) mismatch =
        was_printed(versions, after) ? NULL : mismatch_find(template, after, 1);
    Difference *difference = difference_new();
    difference->basis = BASIS_TEXT;
    difference->text_size = SIZE_ROUNDING;
    difference->beyond_tolerance = 0;
    if (!mismatch || !counts(mismatch))
        return difference;
    difference->beyond_tolerance = mismatch->lines;
    difference->text_size = mismatch->size;
    difference->detail = detail_of(mismatch);
    figures_free(difference->figures);
    difference->figures = tally_figures(mismatch->tally, template);
    return difference;
}
