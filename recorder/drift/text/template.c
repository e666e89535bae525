#include "drift/text/template.h"

#include "base/each.h"
#include "drift/text/tables.h"
#include "drift/text/unordered_lines.h"

bool sample_is_typical(const Result *result, const Sample *sample) {
    EACH (const Sample, other, result->samples)
        if (!other->trace && other->status == result->status)
            return sample->status == result->status;
    return true;
}

Bitset *ignored_lines(const Output *output) {
    Bitset *ignored = bitset_new(output->size);
    if (!line_cache_ignores(output->cache))
        return ignored;
    for (guint at = 0; at < output->size; at = output_next(output, at)) {
        g_autoptr(Line) line = output_line(output, at);
        if (line_is_ignored(line))
            bitset_add(ignored, at);
    }
    return ignored;
}

/* Traced runs teach as much as plain ones, unless tracing changes what the lesson prints. */
static GPtrArray *distinct_outputs(const Result *baseline, LineCache *cache) {
    GPtrArray *outputs = g_ptr_array_new_with_free_func((GDestroyNotify)output_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    guint fewest = G_MAXUINT, most = 0;
    for (int traced = 0; traced < 2; traced++) {
        EACH (const Sample, sample, baseline->samples) {
            if (!sample->trace != !traced || !sample_is_typical(baseline, sample) ||
                !g_hash_table_add(seen, sample->outcome.output))
                continue;
            g_autoptr(Output) output = output_new(sample->outcome.output, cache);
            if (!traced) {
                fewest = MIN(fewest, output->count);
                most = MAX(most, output->count);
            }
            if (!traced || fewest < most || output->count == most)
                g_ptr_array_add(outputs, g_steal_pointer(&output));
        }
    }
    return outputs;
}

static guint count_other_lines(const Output *output, const Bitset *skipped) {
    return output->count - bitset_count(skipped, 0, output->size);
}

static bool have_one_length(const GPtrArray *outputs, const GPtrArray *skipped) {
    for (guint run = 1; run < outputs->len; run++)
        if (count_other_lines(outputs->pdata[run], skipped->pdata[run]) !=
            count_other_lines(outputs->pdata[0], skipped->pdata[0]))
            return false;
    return true;
}

/* Sets the ignored and optional lines aside, and returns a LineList of the rest for each run. */
static GPtrArray *separate_fixed_lines(Template *template) {
    const GPtrArray *outputs = template->outputs;
    g_autoptr(GPtrArray) unfixed = g_ptr_array_new_with_free_func(g_free);
    EACH (const Output, output, outputs)
        g_ptr_array_add(unfixed, ignored_lines(output));
    if (!have_one_length(outputs, unfixed))
        template->optional = optional_lines_learn(outputs, unfixed);
    GPtrArray *runs = line_lists_new();
    for (guint run = 0; run < outputs->len; run++)
        g_ptr_array_add(runs, line_list_except(outputs->pdata[run], unfixed->pdata[run]));
    template->unfixed = outputs->len ? g_ptr_array_steal_index(unfixed, 0) : bitset_new(0);
    return runs;
}

Template *template_learn(const Result *baseline, const Result *tonight) {
    Template *template = g_new0(Template, 1);
    template->tolerance = tonight->rules->tolerance;
    template->cache = line_cache_new(tonight->rules->ignore);
    template->outputs = distinct_outputs(baseline, template->cache);
    GPtrArray *runs = separate_fixed_lines(template);
    template->unordered = unordered_formats_learn(runs);
    for (guint run = 0; run < runs->len; run++)
        runs->pdata[run] = unordered_lines_sort(runs->pdata[run], template->unordered);
    template->fixed = fixed_lines_learn(runs);
    tables_mask_neighbours(template->fixed);
    return template;
}

void template_free(Template *template) {
    fixed_lines_free(template->fixed);
    g_hash_table_unref(template->unordered);
    g_clear_pointer(&template->optional, optional_lines_free);
    g_free(template->unfixed);
    g_ptr_array_unref(template->outputs);
    line_cache_free(template->cache);
    g_free(template);
}
