#include "drift/text/fixed_lines.h"

static Place place_in_run(const Variants *variants, guint run) {
    return line_list_place(((const GPtrArray *)variants->source)->pdata[run], variants->index);
}

LineTemplate fixed_line_open(const FixedLines *lines, guint index) {
    LineTemplate template =
        line_template_open((Variants){lines->runs->len, place_in_run, lines->runs, index});
    template.traits = &lines->traits[index];
    template.fields = fixed_line_fields(lines, index);
    return template;
}

static void learn_line(FixedLines *lines, guint index) {
    g_auto(LineTemplate) template = fixed_line_open(lines, index);
    g_array_set_size(lines->fields, lines->fields->len + template.first->count);
    packed_list_add(lines->field_starts, lines->fields->len);
    template.fields = fixed_line_fields(lines, index); /* the array may have moved */
    line_template_learn(&template, false);
}

FixedLines *fixed_lines_learn(GPtrArray *runs) {
    guint count = runs->len ? ((const LineList *)runs->pdata[0])->count : 0;
    FixedLines *lines = g_new(FixedLines, 1);
    *lines = (FixedLines){runs, count, g_new(LineTraits, count),
                          g_array_sized_new(FALSE, FALSE, sizeof(Field), 64), packed_list_new()};
    packed_list_add(lines->field_starts, 0);
    for (guint i = 0; i < count; i++)
        learn_line(lines, i);
    return lines;
}

void fixed_lines_free(FixedLines *lines) {
    g_ptr_array_unref(lines->runs);
    g_free(lines->traits);
    g_array_unref(lines->fields);
    packed_list_free(lines->field_starts);
    g_free(lines);
}

Place fixed_line_place(const FixedLines *lines, guint index) {
    return line_list_place(lines->runs->pdata[0], index);
}

guint fixed_line_first_field(const FixedLines *lines, guint index) {
    return packed_list_get(lines->field_starts, index);
}

guint fixed_line_field_count(const FixedLines *lines, guint index) {
    return fixed_line_first_field(lines, index + 1) - fixed_line_first_field(lines, index);
}

Field *fixed_line_fields(const FixedLines *lines, guint index) {
    return &g_array_index(lines->fields, Field, fixed_line_first_field(lines, index));
}
