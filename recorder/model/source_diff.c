#include "model/source_diff.h"

const char *const file_change_names[] = {"changed", "added", "removed", NULL};

static void line_free(void *data) {
    SourceLine *line = data;
    g_free(line->text);
    g_free(line);
}

static void file_diff_free(void *data) {
    FileDiff *file = data;
    g_free(file->path);
    g_ptr_array_unref(file->lines);
    g_free(file);
}

SourceDiff *source_diff_new(void) {
    SourceDiff *diff = g_new(SourceDiff, 1);
    *diff = (SourceDiff){.files = g_ptr_array_new_with_free_func(file_diff_free)};
    return diff;
}

void source_diff_free(SourceDiff *diff) {
    g_ptr_array_unref(diff->files);
    g_free(diff);
}

FileDiff *source_diff_add(SourceDiff *diff, const char *path, FileChange change) {
    FileDiff *file = g_new(FileDiff, 1);
    *file = (FileDiff){.path = g_strdup(path),
                       .change = change,
                       .lines = g_ptr_array_new_with_free_func(line_free)};
    g_ptr_array_add(diff->files, file);
    return file;
}
