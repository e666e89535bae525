#include "drift/text/line_list.h"

LineList *line_list_new(Output *output) {
    LineList *list = g_new(LineList, 1);
    *list = (LineList){.output = output, .offsets = packed_list_new()};
    return list;
}

LineList *line_list_except(Output *output, const Bitset *skipped) {
    LineList *list = line_list_new(output);
    for (guint at = 0; at < output->size; at = output_next(output, at))
        if (!skipped || !bitset_has(skipped, at))
            line_list_add(list, at);
    return list;
}

void line_list_free(LineList *list) {
    packed_list_free(list->offsets);
    g_free(list);
}

GPtrArray *line_lists_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)line_list_free);
}

void line_list_add(LineList *list, guint at) {
    packed_list_add(list->offsets, at);
    list->count++;
}

Place line_list_place(const LineList *list, guint index) {
    return (Place){list->output, packed_list_get(list->offsets, index)};
}

Line *line_list_line(const LineList *list, guint index) {
    return place_line(line_list_place(list, index));
}
