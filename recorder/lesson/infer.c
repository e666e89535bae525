#include "lesson/draft.h"

#include "base/each.h"

void draft_infer_build(Draft *draft, const char *output) {
    program_add_unit(draft->program, draft->main);
    draft_note_program_spelling(draft);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "nvcc", "-std=c++17", "-O3", "-arch=native", NULL);
    EACH (Node, folder, draft->program->include_path) {
        g_autofree char *path = draft_path_to(draft, folder);
        g_autofree char *flag = g_strconcat("-I", path, NULL);
        g_strv_builder_add(command, flag);
    }
    g_autofree char *path = draft_path_to(draft, draft->main);
    g_strv_builder_add_many(command, "-o", output, path, NULL);
    g_ptr_array_add(draft->build, g_strv_builder_end(command));
}
