#include "drift/values/describe.h"

#include "base/text.h"

enum { NAME_WIDTH = 60 };

static char *short_kernel_name(const char *mangled) {
    g_autofree char *name = text_kernel_name(mangled);
    return text_excerpt(name, NAME_WIDTH);
}

char *slot_name(const Slot *slot, const Copy *copy) {
    if (slot->kind == SLOT_FILE)
        return text_excerpt(copy->path ? copy->path : "a file", 2 * NAME_WIDTH);
    if (copy->path)
        return g_strdup_printf("the array %s (%" G_GINT64_FORMAT " bytes)", copy->path,
                               copy->bytes);
    g_autofree char *kernel = copy->after && *copy->after ? short_kernel_name(copy->after) : NULL;
    if (slot->kind == SLOT_COPY)
        return g_strdup_printf("copy %u of %u (%" G_GINT64_FORMAT " bytes%s%s)", slot->index + 1,
                               slot->count, copy->bytes, kernel ? ", after " : "",
                               kernel ? kernel : "");
    g_autofree char *parameter = copy->parameter < 0
                                     ? g_strdup("a parameter")
                                     : g_strdup_printf("parameter %d", copy->parameter + 1);
    return g_strdup_printf("uncopied memory (%" G_GINT64_FORMAT " bytes, %s of %s)", copy->bytes,
                           parameter, kernel ? kernel : "a kernel");
}

static void add_example(GString *text, const char *which, gint64 index, const char *old,
                        const char *new) {
    if (old && new)
        g_string_append_printf(text, "; %s [%" G_GINT64_FORMAT "] %s -> %s", which, index, old,
                               new);
}

static void add_values(GString *text, const Difference *difference) {
    const Figures *figures = difference->figures;
    bool typed = figures->type != TYPE_BYTES;
    g_autofree char *all = g_strdup_printf("%" G_GINT64_FORMAT " %s%s", figures->count,
                                           value_type_names[figures->type], typed ? " values" : "");
    if (difference->reshaped)
        g_string_append_printf(
            text, "its length changed to %s, and %" G_GINT64_FORMAT " %s in only one version", all,
            figures->changed, figures->changed == 1 ? "differs or is" : "differ or are");
    else
        g_string_append_printf(text, "%" G_GINT64_FORMAT " of %s differ%s", figures->changed, all,
                               figures->changed == 1 ? "s" : "");
    g_string_append_printf(text, "%s%s", difference->inferred ? " (type inferred)" : "",
                           difference->permuted ? ", only in their order" : "");
    if (figures->nonfinite > 0)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " by a nan or inf", figures->nonfinite);
    if (figures->max_abs > 0)
        g_string_append_printf(text, ", by up to %.3g", figures->max_abs);
    if (figures->scaled > 0)
        g_string_append_printf(text, " (%.2g times the largest)", figures->scaled);
    add_example(text, figures->changed > 1 ? "first" : "at", figures->first, figures->first_old,
                figures->first_new);
    if (typed && figures->worst != figures->first)
        add_example(text, "worst", figures->worst, figures->worst_old, figures->worst_new);
}

static void add_origin(GString *text, const Difference *difference) {
    g_autofree char *began = difference->began_in ? short_kernel_name(difference->began_in) : NULL;
    g_autofree char *grew = difference->grew_in ? short_kernel_name(difference->grew_in) : NULL;
    if (began && grew)
        g_string_append_printf(text, "; it begins as rounding in %s, and becomes large in %s",
                               began, grew);
    else if (began)
        g_string_append_printf(text, "; it begins in %s", began);
    else if (difference->inputs_differ)
        g_string_append(text, "; the host gave the kernels other data");
}

char *difference_text(const Difference *difference) {
    const Figures *figures = difference->figures;
    GString *text = g_string_new(difference->detail);
    if (difference->basis == BASIS_VALUES)
        add_values(text, difference);
    else if (difference->basis != BASIS_TEXT && figures->max_abs > 0)
        g_string_append_printf(text, ", by %s %.3g",
                               difference->basis == BASIS_SUMMARY ? "at least" : "up to",
                               figures->max_abs);
    if (difference->basis == BASIS_SUMMARY)
        g_string_append_printf(text, "%s%sonly a summary of the old values was compared",
                               figures->nonfinite > 0 ? ", some by a nan or inf" : "",
                               text->len ? "; " : "");
    add_origin(text, difference);
    return g_string_free(text, FALSE);
}
