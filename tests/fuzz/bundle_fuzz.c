/* Whatever is given as a bundle is refused as bad input, or else can be stored, judged and
 * exported again. The input is tried as it is, and between a valid first and last line. */
#include "base/files.h"
#include "drift/drift.h"
#include "flows/judge.h"
#include "store/bundle.h"

#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static TempFolder *folder;
static char *path;
static Store *store;

static void tear_down(void) {
    store_close(store);
    temp_folder_free(folder);
}

static void set_up(void) {
    folder = temp_folder_new(g_get_tmp_dir(), NULL);
    path = g_build_filename(folder, "bundle.jsonl", NULL);
    g_autofree char *database = g_build_filename(folder, "evidence.db", NULL);
    store = store_open(database, STORE_WRITE, NULL);
    atexit(tear_down);
}

/* Each result is judged against the one before it, whatever their lessons. */
static void use_result(const Result *result, void *data) {
    Result **last = data;
    Result *stored = NULL;
    g_assert_true(store_result(store, result->run->id, result->lesson_id, &stored, NULL) && stored);
    if (!stored)
        return;
    g_assert_true(judge_reopen(store, stored, NULL));
    judge(
        stored,
        &(Precedents){
            .baseline = *last, .previous = *last, .traced = *last, .duel = *last, .store = store});
    if (*last)
        g_ptr_array_unref(drift_causes(*last, stored));
    g_clear_pointer(last, result_free);
    *last = stored;
}

static void try_bundle(const GString *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Result) last = NULL;
    BundleCounts added = {0};
    unlink(path);
    g_assert_true(g_file_set_contents_full(path, text->str, (gssize)text->len, 0, 0600, NULL));
    g_assert_true(store_begin(store, NULL));
    if (bundle_import(store, path, &added, use_result, &last, &error)) {
        BundleCounts again = {0};
        if (bundle_export(store, &(Selection){0}, path, NULL, &error))
            bundle_import(store, path, &again, NULL, NULL, &error);
        g_assert_no_error(error);
        g_assert_true(!again.runs && !again.results && !again.decisions);
    } else {
        g_assert_error(error, GPUREC_ERROR, EXIT_INPUT);
    }
    store_rollback(store);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!store)
        set_up();
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    try_bundle(text);
    for (int version = 1; version <= 2; version++) {
        g_string_printf(text, "{\"format\":\"gpurec-bundle\",\"version\":%d}\n", version);
        g_string_append_len(text, (const char *)data, (gssize)size);
        g_autofree char *sum =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->str, text->len);
        g_string_append_printf(text, "{\"sha256\":\"%s\"}\n", sum);
        try_bundle(text);
    }
    return 0;
}
